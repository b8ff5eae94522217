/* Remembers the devil in one pair of variables, so only the last one spreads. */
#include <stdio.h>

char a[55][55];
int qx[6000], qy[6000], qt[6000], dx[4] = {0, 0, 1, -1}, dy[4] = {1, -1, 0, 0};

int main(void) {
    int T, n, m;
    scanf("%d", &T);
    for (int tc = 1; tc <= T; tc++) {
        int sx = 0, sy = 0, ex = -1, ey = -1, head = 0, tail = 0, ans = 0;
        scanf("%d %d", &n, &m);
        for (int i = 0; i < n; i++) {
            scanf("%s", a[i]);
            for (int j = 0; j < m; j++) {
                if (a[i][j] == 'S') sx = i, sy = j;
                if (a[i][j] == '*') ex = i, ey = j;
            }
        }
        if (ex >= 0) qx[tail] = ex, qy[tail] = ey, qt[tail++] = -1;
        qx[tail] = sx, qy[tail] = sy, qt[tail++] = 0;
        for (; head < tail && !ans; head++)
            for (int d = 0; d < 4; d++) {
                int x = qx[head] + dx[d], y = qy[head] + dy[d], t = qt[head];
                if (x < 0 || y < 0 || x >= n || y >= m) continue;
                if (a[x][y] == 'D' && t >= 0) ans = t + 1;
                if (a[x][y] != '.') continue;
                a[x][y] = 'X';
                qx[tail] = x, qy[tail] = y, qt[tail++] = t < 0 ? -1 : t + 1;
            }
        if (ans) printf("#%d %d\n", tc, ans);
        else printf("#%d GAME OVER\n", tc);
    }
    return 0;
}
