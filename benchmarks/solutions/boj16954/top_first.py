# Moves the listed walls from the top down, so a lower one wipes out the one above.
board = [list(input()) for _ in range(8)]
walls = [(i, j) for i in range(8) for j in range(8) if board[i][j] == "#"]
now = [(7, 0)]
while now and walls:
    nxt = set()
    for x, y in now:
        for i in (x - 1, x, x + 1):
            for j in (y - 1, y, y + 1):
                if 0 <= i < 8 and 0 <= j < 8 and board[i][j] == ".":
                    nxt.add((i, j))
    moved = []
    for i, j in walls:
        board[i][j] = "."
        if i < 7:
            board[i + 1][j] = "#"
            moved.append((i + 1, j))
    walls = moved
    now = [(i, j) for i, j in nxt if board[i][j] == "."]
print(int(len(now) > 0))
