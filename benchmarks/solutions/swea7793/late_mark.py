# Marks a cell when it leaves the queue.
from collections import deque


def solve(n, m, grid):
    devils = [(i, j) for i in range(n) for j in range(m) if grid[i][j] == "*"]
    q = deque((i, j) for i in range(n) for j in range(m) if grid[i][j] == "S")
    visited = [[False] * m for _ in range(n)]

    def near(x, y):
        for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if 0 <= a < n and 0 <= b < m and grid[a][b] not in "X*":
                yield a, b

    time = 0
    while q:
        time += 1
        devils = {(a, b) for x, y in devils for a, b in near(x, y) if grid[a][b] != "D"}
        for a, b in devils:
            grid[a][b] = "*"
        for _ in range(len(q)):
            x, y = q.popleft()
            visited[x][y] = True
            for a, b in near(x, y):
                if grid[a][b] == "D":
                    return time
                if not visited[a][b]:
                    q.append((a, b))
    return "GAME OVER"


for t in range(1, int(input()) + 1):
    n, m = map(int, input().split())
    print(f"#{t}", solve(n, m, [list(input()) for _ in range(n)]))
