# Compares with <= where the devil wins a tie.
import sys
from collections import deque

sys.stdin = open("input.txt")
dx, dy = [0, 0, 1, -1], [1, -1, 0, 0]


def bfs(mark, devil):
    dist = [[9999] * m for _ in range(n)]
    q = deque()
    for i in range(n):
        for j in range(m):
            if board[i][j] == mark:
                dist[i][j] = 0
                q.append((i, j))
    while q:
        x, y = q.popleft()
        for k in range(4):
            nx, ny = x + dx[k], y + dy[k]
            if nx < 0 or ny < 0 or nx >= n or ny >= m or dist[nx][ny] != 9999:
                continue
            if board[nx][ny] == "X" or (board[nx][ny] == "D" and devil is None):
                continue
            if devil is None or dist[x][y] + 1 <= devil[nx][ny]:
                dist[nx][ny] = dist[x][y] + 1
                q.append((nx, ny))
    return dist


for tc in range(int(input())):
    n, m = map(int, input().split())
    board = [input() for _ in range(n)]
    me = bfs("S", bfs("*", None))
    best = min(me[i][j] for i in range(n) for j in range(m) if board[i][j] == "D")
    print("#" + str(tc + 1), best if best < 9999 else "GAME OVER", end=" \n")
