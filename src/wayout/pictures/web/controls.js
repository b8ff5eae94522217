// The buttons, slider, keys, layer switches and pointer.
const element = (id) => document.getElementById(id);

function describeCell(replay, row, col) {
  const cell = row * replay.shape[1] + col;
  const [left, floor] = replay.floors.findLast(([first]) => first <= col) ?? [0, ""];
  if (col - left >= replay.panel) return "Between two floors.";
  const place = `${floor} (${row * replay.scale}, ${(col - left) * replay.scale})`.trim();
  const wall = 1 << replay.layers.findIndex((layer) => layer.key === "wall");
  if (replay.scenery[cell] & wall) return `${place}: a wall.`;
  const first = replay.earliest?.[cell], last = replay.latest?.[cell];
  const reach = first === undefined ? "the first arrival took too long to find"
    : first === NEVER ? "never reachable" : `first reachable at tick ${first}`;
  const leave = last === undefined ? "the last departure took too long to find"
    : last === NEVER ? "no last tick to set out from here"
    : last < 0 ? "no way out from here" : `the last tick to set out from here is ${last}`;
  return `${place}: ${reach}; ${leave}.`;
}

function run(replay) {
  const canvas = element("board"), slider = element("slider");
  const board = new Board(canvas, replay);
  const lastFrame = replay.ticks.length - 1;
  let frame = 0, timer = null;

  function show(wanted) {
    slider.value = frame = Math.min(Math.max(wanted, 0), lastFrame);
    element("tick").textContent = `tick ${replay.ticks[frame]} of ${replay.ticks[lastFrame]}`;
    slider.setAttribute("aria-valuetext", element("tick").textContent);
    board.draw(frame);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    element("play").textContent = "Play";
  }

  function seek(wanted) {
    pause();
    show(wanted);
  }

  function toggle() {
    if (timer) return pause();
    if (frame === lastFrame) show(0);
    const beat = Math.min(Math.max(12000 / lastFrame, 30), 550);
    const stride = Math.ceil((lastFrame * beat) / 30000);
    element("play").textContent = "Pause";
    timer = setInterval(() => (frame + stride < lastFrame ? show : seek)(frame + stride), beat);
  }

  const swatches = replay.legend.map((layer) => {
    const label = element("legend").appendChild(document.createElement("label"));
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    const swatch = document.createElement("canvas");
    box.name = layer.key;
    box.onchange = () => {
      board.hidden[box.checked ? "delete" : "add"](layer.key);
      show(frame);
    };
    label.append(box, swatch, layer.label);
    return [swatch, layer];
  });

  function fit() {
    const width = board.fit(element("controls").clientWidth, Math.max(innerHeight - 270, 260));
    element("stage").style.width = `${width}px`;
    for (const [swatch, layer] of swatches) board.drawSwatch(swatch, layer);
    show(frame);
  }

  for (const [col, name] of replay.floors) {
    const label = element("floors").appendChild(document.createElement("span"));
    label.textContent = name;
    label.style.left = `${(100 * col) / board.cols}%`;
    label.style.width = `${(100 * replay.panel) / board.cols}%`;
  }
  slider.max = lastFrame;
  slider.oninput = () => seek(Number(slider.value));
  element("tick").style.minWidth = `${2 * String(replay.ticks[lastFrame]).length + 7}ch`;
  element("play").onclick = toggle;
  element("back").onclick = () => seek(frame - 1);
  element("step").onclick = () => seek(frame + 1);
  canvas.onpointermove = canvas.onpointerdown = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const index = (share, count) => Math.min(Math.max(Math.floor(share * count), 0), count - 1);
    const row = index((clientY - box.top) / box.height, board.rows);
    const col = index((clientX - box.left) / box.width, board.cols);
    element("cell").textContent = describeCell(replay, row, col);
  };
  document.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const wanted = { ArrowLeft: frame - 1, ArrowRight: frame + 1, Home: 0, End: lastFrame }[event.key];
    if (wanted !== undefined) seek(wanted);
    else if (event.key === " " && !event.target.matches("button, [type=checkbox]")) toggle();
    else return;
    event.preventDefault();
  };
  addEventListener("resize", fit);
  matchMedia("(prefers-color-scheme: dark)").onchange = fit;
  fit();
  document.body.dataset.ready = "true";
}

loadReplay().then(run);
