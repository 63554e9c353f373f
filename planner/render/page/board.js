// Shows a scene at any step, and turns the pointer into cells. It knows no rules.

const SMALL_CELL = 16; // Pixels. Below this, a ring points out where the action is, and places keep their size.
const LANDMARK = 24; // Pixels.
const HEXAGON_RADIUS = 1 / Math.sqrt(3); // A hexagon is one cell wide, from side to side.

class Board {
  camera = new Camera();
  // An object with `press(point)`, which says whether it takes the gesture, `drag(point)` and `release(point)`.
  tool = null;
  keysTaken = false; // Whether letters mean moves, and so do not zoom.
  onHover = () => {};
  onView = () => {};
  #pointers = new Map();
  #held = null; // The tool that has the present gesture.

  constructor() {
    const picture = $("picture");
    this.camera.onChange = () => {
      this.#ring();
      this.onView();
    };
    picture.addEventListener("pointerdown", (event) => this.#press(event));
    picture.addEventListener("pointermove", (event) => this.#move(event));
    picture.addEventListener("pointerup", (event) => this.#release(event));
    picture.addEventListener("pointercancel", (event) => this.#release(event));
    picture.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#hover(null));
    picture.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    const keys = { z: () => this.camera.zoomIn(), x: () => $("zoom-out").click(), f: () => $("follow").click() };
    onKeys((key) => !this.keysTaken && Object.hasOwn(keys, key) && keys[key]);
  }

  // The picture and the icons are markup that the planner wrote, with the user's text escaped.
  load({ picture, grid, tracks, legend, landmarks, lettered }) {
    if (picture) $("picture").innerHTML = picture;
    this.svg = $("picture").querySelector("svg");
    this.svg.querySelector("title").remove(); // Or it would pop up over every cell.
    Object.assign(this, { grid, tracks, landmarks, lettered });
    this.step = this.focus = null;
    this.timed = [...this.svg.querySelectorAll("[data-first], [data-last]")].map((node) => ({
      node,
      first: Number(node.dataset.first ?? 0),
      last: Number(node.dataset.last ?? Infinity),
    }));
    this.tracked = [...this.svg.querySelectorAll("[data-track]")];
    this.layers = new Map();
    $("legend").replaceChildren();
    for (const [name, icon] of legend) {
      const entry = add($("legend"), "li");
      entry.innerHTML = icon;
      add(entry, "span", name);
    }
    this.camera.attach(this.svg, grid, this.centreOf(grid.rows * grid.columns - 1).map((at, axis) => at + this.centreOf(0)[axis]));
  }

  clear() {
    this.svg = this.camera.svg = null;
    for (const id of ["picture", "legend"]) $(id).replaceChildren();
  }

  show(step, focus) {
    $("picture").classList.toggle("gliding", this.step !== null && Math.abs(step - this.step) === 1);
    this.step = step;
    for (const entry of this.timed) {
      const shown = entry.first <= step && step <= entry.last;
      if (shown !== entry.shown) entry.node.style.display = shown ? "" : "none";
      entry.shown = shown;
    }
    for (const node of this.tracked) {
      const [x, y, degrees] = this.tracks[node.dataset.track][step];
      node.style.transform = `translate(${x}px, ${y}px) rotate(${degrees}deg) scale(var(--shrink))`;
    }
    this.focus = focus;
    this.camera.track(focus === null ? null : this.centreOf(focus));
  }

  // Shows the lasting parts of some kind whose step has not come yet, until the next `show`.
  showAhead(selector) {
    for (const entry of this.timed.filter(({ last, node }) => last === Infinity && node.matches(selector))) {
      entry.shown = true;
      entry.node.style.display = "";
    }
  }

  // An emptied group to draw in, whose unit is a cell. It lies on top, or else just under `below`.
  layer(name, below = null) {
    if (!this.layers.has(name)) {
      const { corner, size } = this.grid;
      const group = addShape(this.svg, "g", { id: name, transform: `translate(${corner}) scale(${size})` });
      this.layers.set(name, this.svg.insertBefore(group, below));
    }
    this.layers.get(name).replaceChildren();
    return this.layers.get(name);
  }

  outline(layer, cells, kind) {
    if (!cells.length) return null;
    const shape = this.isHexagonal ? "m0,-.51l.44,.255v.51l-.44,.255l-.44,-.255v-.51z" : "m-.44,-.44h.88v.88h-.88z";
    return addShape(layer, "path", { d: cells.map((cell) => `M${this.centreOf(cell)}${shape}`).join(""), class: kind });
  }

  // One line round all of some cells.
  surround(layer, cells, kind) {
    if (this.isHexagonal) return this.outline(layer, cells, kind);
    const taken = new Set(cells.map((cell) => String(this.cornerOf(cell))));
    const sides = [[0, -1, "h1"], [0, 1, "m0,1h1"], [-1, 0, "v1"], [1, 0, "m1,0v1"]];
    const edges = cells.map((cell) => this.cornerOf(cell)).flatMap(([x, y]) =>
      sides.filter(([across, down]) => !taken.has(String([x + across, y + down]))).map((side) => `M${x},${y}${side[2]}`),
    );
    if (edges.length) addShape(layer, "path", { d: edges.join(""), class: kind });
  }

  // Draws an icon over a cell, `size` cells wide.
  stamp(layer, cell, icon, size = 1) {
    const [x, y] = this.centreOf(cell).map((at) => at - size / 2);
    addShape(layer, "svg", { x, y, width: size, height: size }).innerHTML = icon;
  }

  // A copy of what stands on a cell, for the pointer to carry: a mover, a marker, or the shapes that lie within the cell.
  lift(cell) {
    const [x, y] = this.centreOf(cell).map((at, axis) => this.grid.corner[axis] + at * this.grid.size);
    const onScreen = new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM());
    this.svg.style.pointerEvents = "all";
    const hits = document.elementsFromPoint(onScreen.x, onScreen.y);
    this.svg.style.pointerEvents = "";
    const shapes = hits.filter((node) => node.matches("#picture > svg > g:not([id], .route, .badge) *"));
    const figure = shapes.map((shape) => shape.closest("[data-track], .marker")).find(Boolean);
    const fits = (shape) => shape.getBoundingClientRect().width < 0.95 * this.camera.cellPixels;
    return (figure ? [figure] : shapes.filter(fits).reverse()).map((node) => node.cloneNode(true));
  }

  // Shows what `lift` gave, moved by as much as the pointer has.
  carry(layer, copies, from, to) {
    const { corner, size } = this.grid;
    const shift = corner.map((at, axis) => to[axis] - from[axis] - at / size);
    addShape(layer, "g", { class: "carried", transform: `translate(${shift}) scale(${1 / size})` }).append(...copies);
  }

  // `place` is in columns and rows.
  cross(layer, place) {
    const [x, y] = this.pointAt(place);
    addShape(layer, "circle", { cx: x, cy: y, r: 0.3, class: "refused" });
    addShape(layer, "path", { d: `M${x - 0.13},${y - 0.13}l.26,.26m0,-.26l-.26,.26`, class: "refused" });
  }

  cornerOf(cell) {
    return [cell % this.grid.columns, Math.floor(cell / this.grid.columns)];
  }

  centreOf(cell) {
    return this.pointAt(this.cornerOf(cell).map((at) => at + 0.5));
  }

  get isHexagonal() {
    return this.grid.stagger !== null;
  }

  // From columns and rows to cells' widths. The two are the same for squares.
  pointAt([x, y]) {
    return this.isHexagonal ? [x / 2 + 0.25, HEXAGON_RADIUS * (1.5 * y + 0.25)] : [x, y];
  }

  placeOf([x, y]) {
    return this.isHexagonal ? [2 * x - 0.5, (y / HEXAGON_RADIUS - 0.25) / 1.5] : [x, y];
  }

  cellAt(point) {
    const { rows, columns, stagger } = this.grid;
    const [x, y] = this.placeOf(point);
    let places = [[Math.floor(x), Math.floor(y)]];
    if (this.isHexagonal) {
      const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => [places[0][0] + across, places[0][1] + down]));
      const away = (place) => Math.hypot(...this.pointAt(place.map((at) => at + 0.5)).map((at, axis) => at - point[axis]));
      places = around.filter(([column, row]) => ((column + row) & 1) === stagger).sort((a, b) => away(a) - away(b));
    }
    const [column, row] = places[0];
    return column < 0 || row < 0 || column >= columns || row >= rows ? null : row * columns + column;
  }

  // As the rulers have it: `d2` if the moves name cells so, and else the row and the column.
  nameOf(cell, lettered = this.lettered) {
    const [column, row] = this.cornerOf(cell);
    const letters = (n) => (n < 0 ? "" : letters(Math.floor(n / 26) - 1) + String.fromCharCode(97 + (n % 26)));
    return lettered ? `${letters(column)}${row + 1}` : `(${row}, ${column})`;
  }

  #ring() {
    const layer = this.layer("ring");
    if (this.camera.cellPixels >= SMALL_CELL) return;
    for (const [cell, icon] of this.landmarks) {
      if (cell !== this.focus) this.stamp(layer, cell, icon, LANDMARK / this.camera.cellPixels);
    }
    if (this.focus === null) return;
    const [cx, cy] = this.centreOf(this.focus);
    for (const kind of ["edge", "ring"]) addShape(layer, "circle", { cx, cy, r: 14 / this.camera.cellPixels, class: kind });
  }

  #hover(point) {
    if (!this.svg) return;
    const cell = point && this.cellAt(point);
    const names = cell === null ? [] : new Set([this.nameOf(cell), this.nameOf(cell, false)]);
    $("pointed").textContent = [...names].join(" = ");
    this.onHover(cell, point);
  }

  #press(event) {
    if (!this.svg || event.button === 2) return;
    $("picture").setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const point = this.camera.pointOf(event);
    this.#held?.release(null); // A second finger turns the gesture into a pinch.
    const alone = this.#pointers.size === 1 && event.button === 0 && !event.shiftKey;
    this.#held = alone && this.tool?.press(point) ? this.tool : null;
    this.#hover(point);
  }

  #move(event) {
    if (!this.svg) return;
    const [before, now] = [this.#pointers.get(event.pointerId), [event.clientX, event.clientY]];
    const point = this.camera.pointOf(event);
    if (!before || this.#held) this.#hover(point);
    if (!before) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    if (this.#held) return this.#held.drag(point);
    this.camera.panBy(now.map((at, axis) => (at - before[axis]) / this.#pointers.size));
    if (other) {
      const [from, to] = [before, now].map(([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1])));
      const between = { clientX: (now[0] + other[0]) / 2, clientY: (now[1] + other[1]) / 2 };
      this.camera.zoomBy(to / from, this.camera.pointOf(between));
    }
  }

  #release(event) {
    this.#pointers.delete(event.pointerId);
    if (this.svg) this.#held?.release(event.type === "pointerup" ? this.camera.pointOf(event) : null);
    this.#held = null;
  }

  #wheel(event) {
    if (!this.svg) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    this.camera.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), this.camera.pointOf(event));
  }
}
