# Drops the walls after every cell that it takes from the queue.
from collections import deque

maze = deque(input() for _ in range(8))
q = deque([(7, 0)])
turn = 0
while q and turn < 9:
    r, c = q.popleft()
    if maze[r][c] == "#":
        continue
    for dr, dc in [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]:
        if 0 <= r + dr < 8 and 0 <= c + dc < 8 and maze[r + dr][c + dc] == ".":
            q.append((r + dr, c + dc))
    maze.pop()
    maze.appendleft("........")
    turn += 1
print(1 if turn == 9 else 0)
