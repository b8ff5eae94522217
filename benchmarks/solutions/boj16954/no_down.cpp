// Reasons that going down never helps.
#include <cstdio>

char a[8][9];
bool seen[10][8][8];

bool go(int t, int y, int x) {
    if (y - t < 0) return true;
    if (a[y - t][x] == '#' || seen[t][y][x]) return false;
    seen[t][y][x] = true;
    for (int ny = y - 1; ny <= y; ny++)
        for (int nx = x - 1; nx <= x + 1; nx++) {
            if (ny < 0 || nx < 0 || nx > 7) continue;
            if (ny - t >= 0 && a[ny - t][nx] == '#') continue;
            if (go(t + 1, ny, nx)) return true;
        }
    return false;
}

int main() {
    for (auto& row : a) scanf("%s", row);
    printf("%d", go(0, 7, 0));
}
