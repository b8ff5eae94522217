// Lets the devil into every cell but rock.
const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
let at = 1;
for (let tc = 1; tc <= Number(lines[0]); tc++) {
  const [n] = lines[at++].split(" ").map(Number);
  let map = lines.slice(at, (at += n)).map((line) => [...line]);
  const beside = (grid, r, c, mark) =>
    [grid[r - 1]?.[c], grid[r + 1]?.[c], grid[r][c - 1], grid[r][c + 1]].includes(mark);
  let answer = "GAME OVER";
  for (let time = 1, moved = true; moved && answer === "GAME OVER"; time++) {
    moved = false;
    const old = map;
    map = old.map((row, r) => row.map((cell, c) => {
      if (cell !== "X" && beside(old, r, c, "*")) return "*";
      if ((cell !== "." && cell !== "D") || !beside(old, r, c, "S")) return cell;
      if (cell === "D") answer = time;
      moved = true;
      return "S";
    }));
  }
  console.log(`#${tc} ${answer}`);
}
