board = [input() for _ in range(8)]
here = {(7, 0)}
for _ in range(8):
    fallen = ["." * 8, *board[:7]]
    here = {
        (r, c)
        for y, x in here
        for r in range(max(y - 1, 0), min(y + 2, 8))
        for c in range(max(x - 1, 0), min(x + 2, 8))
        if board[r][c] == "." and fallen[r][c] == "."
    }
    board = fallen
print(1 if here else 0)
