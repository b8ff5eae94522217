from collections import deque

for tc in range(1, int(input()) + 1):
    n, m = map(int, input().split())
    a = [list(input().strip()) for _ in range(n)]
    q = deque((i, j, -1) for i in range(n) for j in range(m) if a[i][j] == "*")
    q.extend((i, j, 0) for i in range(n) for j in range(m) if a[i][j] == "S")
    ans = "GAME OVER"
    while q and ans == "GAME OVER":
        x, y, d = q.popleft()
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= nx < n and 0 <= ny < m:
                if a[nx][ny] == "D" and d >= 0:
                    ans = d + 1
                elif a[nx][ny] == ".":
                    a[nx][ny] = "X"
                    q.append((nx, ny, d + 1 if d >= 0 else -1))
    print(f"#{tc} {ans}")
