// Unpacks what page.py packs.
const NEVER = 2 ** 31 - 1;

async function unpack({ bytes, width, running }) {
  const deflated = Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Int32Array(planes.length / width);
  for (let index = 0, last = 0; index < numbers.length; index++) {
    let folded = 0;
    for (let plane = 0; plane < width; plane++) {
      folded |= planes[plane * numbers.length + index] << (8 * plane);
    }
    const number = (folded >>> 1) ^ -(folded & 1);
    if (!running) numbers[index] = number;
    else numbers[index] = number === 0 ? NEVER : (last += number - (number > 0));
  }
  return numbers;
}

async function loadReplay() {
  const replay = JSON.parse(document.getElementById("replay").textContent);
  for (const [name, packed] of Object.entries(replay.arrays)) replay[name] = await unpack(packed);
  const { counts, frames, codes, scenery } = replay;
  const firsts = new Int32Array(counts.length + 1);
  const lastOfRank = new Int32Array(replay.ticks.length);
  counts.forEach((count, list) => {
    firsts[list + 1] = firsts[list] + count;
    for (let rank = 0; rank < count; rank++) {
      frames[firsts[list] + rank] = lastOfRank[rank] += frames[firsts[list] + rank];
    }
  });

  // For each cell, one bit for each layer that shows there at this frame.
  replay.codesAt = (frame) => {
    const grid = new Uint16Array(scenery.length);
    for (let cell = 0, list = (frame % 2) * grid.length; cell < grid.length; cell++, list++) {
      let low = firsts[list];
      for (let high = firsts[list + 1]; low < high; ) {
        const middle = (low + high) >> 1;
        if (frames[middle] <= frame) low = middle + 1;
        else high = middle;
      }
      grid[cell] = scenery[cell] | (low > firsts[list] ? codes[low - 1] : 0);
    }
    return grid;
  };
  return replay;
}
