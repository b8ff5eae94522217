// Leaves -1 where the devil never comes, and compares with it.
#include <cstring>
#include <iostream>
#include <queue>
using namespace std;

int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1}, devil[50][50], dist[50][50];
string s[50];

int main() {
    int T, n, m;
    cin >> T;
    for (int tc = 1; tc <= T; tc++) {
        cin >> n >> m;
        memset(devil, -1, sizeof devil);
        memset(dist, -1, sizeof dist);
        queue<pair<int, int>> q1, q2;
        for (int i = 0; i < n; i++) {
            cin >> s[i];
            for (int j = 0; j < m; j++) {
                if (s[i][j] == '*') devil[i][j] = 0, q1.push({i, j});
                if (s[i][j] == 'S') dist[i][j] = 0, q2.push({i, j});
            }
        }
        for (; !q1.empty(); q1.pop())
            for (int d = 0; d < 4; d++) {
                int x = q1.front().first + dx[d], y = q1.front().second + dy[d];
                if (x < 0 || y < 0 || x >= n || y >= m || devil[x][y] >= 0) continue;
                if (s[x][y] == 'X' || s[x][y] == 'D') continue;
                devil[x][y] = devil[x - dx[d]][y - dy[d]] + 1;
                q1.push({x, y});
            }
        int ans = -1;
        for (; !q2.empty() && ans < 0; q2.pop())
            for (int d = 0; d < 4; d++) {
                int x = q2.front().first + dx[d], y = q2.front().second + dy[d];
                if (x < 0 || y < 0 || x >= n || y >= m || dist[x][y] >= 0 || s[x][y] == 'X') continue;
                int t = dist[x - dx[d]][y - dy[d]] + 1;
                if (s[x][y] == 'D') ans = t;
                if (devil[x][y] <= t) continue;
                dist[x][y] = t;
                q2.push({x, y});
            }
        if (ans < 0) cout << "#" << tc << " GAME OVER\n";
        else cout << "#" << tc << " " << ans << "\n";
    }
}
