// Drops the walls, then moves, and so walks into a wall that has just left.
let board = require("fs").readFileSync("/dev/stdin").toString().trim().split("\n");
let queue = [[7, 0]];
for (let second = 0; second < 9; second++) {
  board.pop();
  board.unshift("........");
  const next = new Map();
  for (const [y, x] of queue)
    for (let d = 0; d < 9; d++) {
      const ny = y + Math.floor(d / 3) - 1, nx = x + (d % 3) - 1;
      if (board[ny]?.[nx] === ".") next.set(ny * 8 + nx, [ny, nx]);
    }
  queue = [...next.values()];
}
console.log(queue.length ? 1 : 0);
