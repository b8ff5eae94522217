# Has eight moves where there are nine.
from collections import deque

graph = [input().rstrip() for _ in range(8)]
moves = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]


def wall(x, y, t):
    return x - t >= 0 and graph[x - t][y] == "#"


q = deque([(7, 0, 0)])
seen = set()
answer = 0
while q:
    x, y, t = q.popleft()
    if t == 8:
        answer = 1
        break
    for dx, dy in moves:
        nx, ny = x + dx, y + dy
        if not (0 <= nx < 8 and 0 <= ny < 8) or (nx, ny, t) in seen:
            continue
        if not wall(nx, ny, t) and not wall(nx, ny, t + 1):
            seen.add((nx, ny, t))
            q.append((nx, ny, t + 1))
print(answer)
