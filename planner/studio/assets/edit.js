// The Edit mode: turns gestures on the board into edits, and shows the answer to each draft.

class EditMode {
  palette = new Palette();
  #stroke = null; // The present gesture.

  constructor(studio) {
    Object.assign(this, { studio, board: studio.board });
  }

  start() {
    const { studio } = this;
    this.palette.fill(studio.drawing?.tools, () => this.#offerRewrite());
    $("plan").textContent = "";
    if (!studio.drawing) return;
    this.#show(studio.drawing.story);
    if (studio.shown !== studio.drafts.now) return;
    studio.search("answer", {}, "Searching", ({ story, plan }) => {
      if (story) this.#show(story);
      else $("plan").textContent = plan;
    });
  }

  press(point) {
    const { tool } = this.palette;
    const cell = this.board.cellAt(point);
    if (tool.action === "resize" ? this.#lineAt(point) === null : cell === null) return false;
    if (tool === DRAG && !this.#holdsSomething(cell)) return false;
    this.#stroke = { tool, cell, from: point, last: point, done: new Set(), copies: tool === DRAG ? this.board.lift(cell) : [] };
    this.drag(point);
    return true;
  }

  // Brushes and walls act along the way. Every other tool acts where it is let go.
  drag(point) {
    const { board } = this;
    const { tool, cell, from, copies } = this.#stroke;
    if (tool === WALLS) return this.#flipWall(point);
    if (tool.action === "paint" && !tool.single) return this.#paint(point);
    const [layer, target] = [board.layer("stroke"), board.cellAt(point)];
    if (target === null || tool.action === "resize") return;
    board.outline(layer, tool === DRAG ? [cell, target] : [target], "chosen");
    if (copies.length) return board.carry(layer, copies, from, point);
    const { icon } = tool === DRAG ? (this.#swatchAt(cell) ?? {}) : tool;
    if (icon) board.stamp(layer, target, icon);
  }

  release(point) {
    this.board.layer("stroke");
    const edit = point && this.#editOnRelease(point);
    if (edit) this.studio.edit(edit, this.#stroke);
  }

  #editOnRelease(point) {
    const { tool, cell: source } = this.#stroke;
    const [cell, line] = [this.board.cellAt(point), this.#lineAt(point)];
    if (tool.action === "resize") return line !== null && { resize: [tool.axis, line, tool.by] };
    if (cell === null) return null;
    if (tool === DRAG) return cell !== source && { drag: [source, cell] };
    if (tool === REMOVE) return { remove: cell };
    if (tool.action === "add") return { add: tool.kind, cell };
    return tool.single && { paint: tool.character, cells: [cell] };
  }

  // A quick pointer skips cells, so the line from its last point is followed.
  #paint(point) {
    const stroke = this.#stroke;
    const { last, done } = stroke;
    const parts = Math.ceil(2 * Math.hypot(point[0] - last[0], point[1] - last[1])) || 1;
    const cells = [];
    for (let part = 1; part <= parts; part++) {
      const cell = this.board.cellAt(last.map((at, axis) => at + ((point[axis] - at) * part) / parts));
      if (cell !== null && !done.has(cell)) cells.push(cell);
      done.add(cell);
    }
    stroke.last = point;
    if (cells.length) this.studio.edit({ paint: stroke.tool.character, cells }, stroke);
  }

  // A stroke that passes a corner must not catch the walls that cross it.
  #flipWall(point) {
    const { done } = this.#stroke;
    const { cell, side, clearly } = this.#edgeAt(point) ?? {};
    if (!side || done.has(side + cell) || (done.size && !clearly)) return;
    done.add(side + cell);
    this.studio.edit({ edges: [[cell, side]] }, this.#stroke);
  }

  // The edge between two cells that is nearest to a point. The map's own edge is always a wall.
  #edgeAt([x, y]) {
    const { board } = this;
    const [across, down] = [x, y].map((at) => Math.abs(at - Math.round(at)));
    const [side, before, after] =
      across < down
        ? ["east", [Math.round(x) - 0.5, y], [Math.round(x) + 0.5, y]]
        : ["south", [x, Math.round(y) - 0.5], [x, Math.round(y) + 0.5]];
    const inside = board.cellAt(before) !== null && board.cellAt(after) !== null;
    return inside ? { cell: board.cellAt(before), side, clearly: Math.abs(across - down) > 0.2 } : null;
  }

  // The row or column to remove at a point, or the number that a new one would get there. Null if it is too far out.
  #lineAt(point) {
    const [x, y] = this.board.placeOf(point);
    const { axis, by } = this.palette.tool;
    const [at, count] = axis ? [x, this.board.grid.columns] : [y, this.board.grid.rows];
    const line = by > 0 ? Math.round(at) : Math.floor(at);
    return line < 0 || line > count || (line === count && by < 0) ? null : line;
  }

  #show(story) {
    const { board, controls } = this.studio;
    const replay = new Replay(board, story, (at) => controls.jump(at));
    const show = (step) => {
      replay.show(step);
      if (step === 0) board.showAhead(".route, .badge"); // The whole route is the answer.
    };
    document.body.classList.toggle("unplanned", !replay.last);
    controls.attach({ last: replay.last, stops: replay.stops, show });
    board.onHover = (cell, point) => this.#preview(board.layer("hover"), cell, point);
  }

  // Shows what a click would act on.
  #preview(layer, cell, point) {
    const { board } = this;
    const { tool } = this.palette;
    const isIdle = tool === DRAG && (cell === null || !this.#holdsSomething(cell));
    $("picture").dataset.cursor = isIdle ? "none" : tool.action;
    if (!point || isIdle) return;
    if (tool === WALLS) {
      const edge = this.#edgeAt(point);
      if (edge) addShape(layer, "path", { d: `M${board.cornerOf(edge.cell)}${edge.side === "east" ? "m1,0v1" : "m0,1h1"}`, class: "chosen" });
    } else if (tool.action === "resize") {
      const [line, width, { rows, columns }] = [this.#lineAt(point), tool.by < 0 ? 1 : 0, board.grid];
      const corners = tool.axis ? [[line, 0], [line + width, rows]] : [[0, line], [columns, line + width]];
      const [from, to] = corners.map((place) => board.pointAt(place));
      const d = `M${from}H${to[0]}V${to[1]}H${from[0]}z`;
      if (line !== null) addShape(layer, "path", { d, class: "chosen" });
    } else if (cell !== null) board.outline(layer, [cell], "pointed");
  }

  #characterAt(cell) {
    const [column, row] = this.board.cornerOf(cell);
    return [...(this.studio.drawing.tools.rows[row] ?? "")][column];
  }

  #swatchAt(cell) {
    const character = this.#characterAt(cell);
    return this.studio.drawing.tools.palette.find((swatch) => swatch.character === character);
  }

  #holdsSomething(cell) {
    const { given, floors } = this.studio.drawing.tools;
    const character = this.#characterAt(cell);
    return given.includes(cell) || (character !== undefined && !floors.includes(character));
  }

  #offerRewrite() {
    const text = "To be painted, this map must be rewritten as a grid in the planner's own syntax. Save would then write that.";
    notify(text, { "Rewrite it": () => this.studio.edit({ rewrite: true }, {}), Cancel: () => {} });
  }
}
