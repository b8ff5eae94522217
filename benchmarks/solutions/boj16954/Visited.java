// Keeps one visited table for the whole search.
import java.io.*;
import java.util.*;

class 미로탈출 {
    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        char[][] map = new char[8][];
        for (int i = 0; i < 8; i++) map[i] = br.readLine().toCharArray();
        boolean[][] visited = new boolean[8][8];
        ArrayDeque<int[]> q = new ArrayDeque<>();
        q.add(new int[] {7, 0});
        while (!q.isEmpty()) {
            for (int size = q.size(); size > 0; size--) {
                int[] cur = q.poll();
                if (map[cur[0]][cur[1]] == '#') continue;
                if (cur[0] == 0 && cur[1] == 7) {
                    System.out.println(1);
                    return;
                }
                for (int r = cur[0] - 1; r <= cur[0] + 1; r++)
                    for (int c = cur[1] - 1; c <= cur[1] + 1; c++) {
                        if (r < 0 || c < 0 || r > 7 || c > 7 || visited[r][c] || map[r][c] == '#') continue;
                        visited[r][c] = true;
                        q.add(new int[] {r, c});
                    }
            }
            for (int i = 7; i > 0; i--) map[i] = map[i - 1];
            map[0] = "........".toCharArray();
        }
        System.out.println(0);
    }
}
