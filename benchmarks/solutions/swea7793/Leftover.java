// Returns from the search without emptying the static queues.
package swea.d5;

import java.util.*;

public class Leftover {
    static Queue<int[]> devils = new LinkedList<>(), me = new LinkedList<>();
    static int[] dr = {-1, 1, 0, 0}, dc = {0, 0, -1, 1};
    static char[][] map;
    static int N, M;

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int T = sc.nextInt();
        for (int tc = 1; tc <= T; tc++) {
            N = sc.nextInt();
            M = sc.nextInt();
            map = new char[N][];
            me.clear();
            for (int i = 0; i < N; i++) {
                map[i] = sc.next().toCharArray();
                for (int j = 0; j < M; j++) {
                    if (map[i][j] == '*') devils.add(new int[] {i, j});
                    if (map[i][j] == 'S') me.add(new int[] {i, j});
                }
            }
            int time = bfs();
            System.out.println("#" + tc + " " + (time < 0 ? "GAME OVER" : time));
        }
    }

    static int bfs() {
        for (int time = 1; !me.isEmpty(); time++) {
            for (int s = devils.size(); s > 0; s--) {
                int[] p = devils.poll();
                for (int d = 0; d < 4; d++) {
                    int r = p[0] + dr[d], c = p[1] + dc[d];
                    if (r < 0 || c < 0 || r >= N || c >= M) continue;
                    if (map[r][c] != '.' && map[r][c] != 'S') continue;
                    map[r][c] = '*';
                    devils.add(new int[] {r, c});
                }
            }
            for (int s = me.size(); s > 0; s--) {
                int[] p = me.poll();
                for (int d = 0; d < 4; d++) {
                    int r = p[0] + dr[d], c = p[1] + dc[d];
                    if (r < 0 || c < 0 || r >= N || c >= M) continue;
                    if (map[r][c] == 'D') return time;
                    if (map[r][c] != '.') continue;
                    map[r][c] = 'S';
                    me.add(new int[] {r, c});
                }
            }
        }
        return -1;
    }
}
