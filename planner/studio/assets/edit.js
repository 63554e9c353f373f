// The Edit mode: paints and drags on the board, and shows the answer to each draft.

const POINTER_ICON = '<svg viewBox="-3 -3 22 22" aria-hidden="true"><path d="M8 0l3 3H9v4h4V5l3 3-3 3V9H9v4h2l-3 3-3-3h2V9H3v2L0 8l3-3v2h4V3H5z"/></svg>';
const WALL_ICON = '<svg viewBox="0 0 22 22" aria-hidden="true"><path d="M9.5 2h3v18h-3z"/></svg>';
const WALLS = "walls";

class EditMode {
  brush = null; // A character of the legend, `WALLS`, or null to drag.
  #stroke = null;

  constructor(studio) {
    this.studio = studio;
  }

  // The draft is on the board, or has just been put there.
  start() {
    const { studio } = this;
    studio.connection.cancel("board");
    this.#fillPalette();
    this.#show(studio.drawing.story);
    $("plan").textContent = "";
    if (studio.mistake) return this.showPending();
    studio.search("answer", {}, "Searching", ({ story, headline, detail, mood, plan }) => {
      if (story) return this.#show(story);
      studio.verdict(mood, headline, detail);
      $("plan").textContent = plan;
    });
  }

  // Cells that were painted but cannot be drawn yet, since the map has a mistake.
  showPending() {
    const layer = this.studio.board.layer("pending");
    for (const [cell, character] of this.studio.pending) this.#stamp(layer, cell, character);
  }

  press(point) {
    const cell = this.studio.board.cellAt(point);
    if (cell === null || (this.brush === null && !this.#holdsSomething(cell))) return false;
    this.#stroke = { from: cell, point, cells: new Set() };
    this.drag(point);
    return true;
  }

  drag(point) {
    const { board } = this.studio;
    const stroke = this.#stroke;
    if (this.brush === WALLS) return this.#flipWall(point);
    if (this.brush === null) {
      const layer = board.layer("stroke");
      const cell = board.cellAt(point) ?? stroke.from;
      this.#stamp(layer, cell, this.#characterAt(stroke.from));
      return board.outline(layer, [stroke.from, cell], "chosen");
    }
    // A quick pointer skips cells, so the line from its last point is followed.
    const [from, fresh] = [stroke.point, []];
    const parts = Math.ceil(2 * Math.hypot(point[0] - from[0], point[1] - from[1])) || 1;
    for (let part = 1; part <= parts; part++) {
      const cell = board.cellAt(from.map((at, axis) => at + ((point[axis] - at) * part) / parts));
      if (cell !== null && !stroke.cells.has(cell)) fresh.push(cell);
      stroke.cells.add(cell);
    }
    stroke.point = point;
    if (fresh.length) this.studio.edit({ paint: this.brush, cells: fresh }, stroke);
  }

  release(point) {
    const { board } = this.studio;
    const { from } = this.#stroke;
    const cell = point && board.cellAt(point);
    board.layer("stroke");
    if (this.brush === null && cell !== null && cell !== from) this.studio.edit({ drag: [from, cell] }, this.#stroke);
  }

  // The edge between two cells that is nearest to a point. The map's own edge is always a wall.
  #edgeAt([x, y]) {
    const { board } = this.studio;
    const [across, down] = [x, y].map((at) => Math.abs(at - Math.round(at)));
    const [side, before, after] =
      across < down
        ? ["east", [Math.round(x) - 0.5, y], [Math.round(x) + 0.5, y]]
        : ["south", [x, Math.round(y) - 0.5], [x, Math.round(y) + 0.5]];
    const inside = board.cellAt(before) !== null && board.cellAt(after) !== null;
    return inside ? { cell: board.cellAt(before), side, clearly: Math.abs(across - down) > 0.2 } : null;
  }

  // A stroke that passes a corner must not catch the walls that cross it.
  #flipWall(point) {
    const { cells: flipped } = this.#stroke;
    const { cell, side, clearly } = this.#edgeAt(point) ?? {};
    if (!side || flipped.has(side + cell) || (flipped.size && !clearly)) return;
    flipped.add(side + cell);
    this.studio.edit({ edges: [[cell, side]] }, this.#stroke);
  }

  #show(story) {
    const { board, controls } = this.studio;
    const replay = new Replay(board, story, (at) => controls.jump(at));
    // At the start the whole route is shown, since that is the answer.
    const show = (step) => {
      replay.show(step);
      if (step === 0) for (const entry of board.timed) this.#showRoute(entry);
    };
    document.body.classList.toggle("unplanned", !replay.last);
    controls.attach({ last: replay.last, stops: replay.stops, show });
    board.onHover = (cell, point) => {
      if (this.brush === WALLS) {
        const [layer, edge] = [board.layer("hover"), point && this.#edgeAt(point)];
        const line = edge?.side === "east" ? "m1,0v1" : "m0,1h1";
        if (edge) addShape(layer, "path", { d: `M${board.cornerOf(edge.cell)}${line}`, class: "chosen" });
        return;
      }
      const active = cell !== null && (this.brush !== null || this.#holdsSomething(cell));
      $("picture").dataset.cursor = !active ? "none" : this.brush === null ? "grab" : "paint";
      board.outline(board.layer("hover"), active ? [cell] : [], "pointed");
    };
  }

  #showRoute(entry) {
    if (entry.last !== Infinity || !entry.node.matches(".route, .badge")) return;
    entry.shown = true;
    entry.node.style.display = "";
  }

  #characterAt(cell) {
    const [column, row] = this.studio.board.cornerOf(cell);
    const painted = this.studio.pending.find(([at]) => at === cell);
    return painted?.[1] ?? [...(this.studio.drawing.tools.rows[row] ?? "")][column];
  }

  #holdsSomething(cell) {
    const { given, floors } = this.studio.drawing.tools;
    const character = this.#characterAt(cell);
    return given.includes(cell) || (character !== undefined && !floors.includes(character));
  }

  #stamp(layer, cell, character) {
    const swatch = this.studio.drawing.tools.palette.find((entry) => entry.character === character);
    if (!swatch) return;
    const [x, y] = this.studio.board.cornerOf(cell);
    addShape(layer, "svg", { x, y, width: 1, height: 1 }).innerHTML = swatch.icon;
  }

  #fillPalette() {
    const { palette, walls, rewritable } = this.studio.drawing.tools;
    const key = JSON.stringify([palette, walls, rewritable]);
    if (key === this.filled) return;
    this.filled = key;
    $("palette").replaceChildren();
    const buttons = new Map();
    const pick = (brush) => {
      this.brush = buttons.has(brush) ? brush : null;
      for (const [character, button] of buttons) button.setAttribute("aria-pressed", character === this.brush);
    };
    let previous = null;
    const tools = [{ character: null, name: "Drag", icon: POINTER_ICON }];
    if (walls) tools.push({ character: WALLS, name: "Walls", icon: WALL_ICON });
    for (const { character, name, icon } of [...tools, ...palette]) {
      const button = add($("palette"), "button");
      button.innerHTML = icon;
      // A run of letters, such as the cars A to Z, is named once.
      if (name !== previous) add(button, "span", name);
      if (character?.trim() && character !== WALLS) add(button, "code", character);
      button.title = previous = name;
      button.addEventListener("click", () => pick(character));
      buttons.set(character, button);
    }
    pick(this.brush);
    if (rewritable) add($("palette"), "button", "Paint\u2026").addEventListener("click", () => this.#offerRewrite());
  }

  #offerRewrite() {
    const text = "To be painted, this map must be rewritten as a grid in the planner's own syntax. Save would then write that.";
    this.studio.notice(text, { "Rewrite it": () => this.studio.edit({ rewrite: true }, {}), Cancel: () => {} });
  }
}
