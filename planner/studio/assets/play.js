// The Play mode. It only reports keys, taps and drags: the planner says which move they mean.

const PLAYING_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft", "Enter", "Escape"];

class PlayMode {
  moves = [];
  movable = []; // The cells of all that a move can take elsewhere.
  #undone = [];
  #queue = new Queue(); // The player may be quicker than the planner.
  #selected = null;
  #least = null; // The optimal cost, once it is known.
  #hint = null;
  #hintWanted = false;
  #grip = null; // Where the present gesture began, and a copy of what stands there.

  constructor(studio) {
    this.studio = studio;
    $("hint").addEventListener("click", () => this.showHint());
    $("restart").addEventListener("click", () => this.restart());
    const own = { Backspace: () => this.undo(), Home: () => this.restart(), "?": () => this.showHint() };
    onKeys((key) => {
      if (studio.mode !== this) return null;
      if (Object.hasOwn(own, key)) return own[key];
      return (PLAYING_KEYS.includes(key) || key.length === 1) && (() => this.#act({ key }));
    });
  }

  get canUndo() {
    return this.moves.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  start() {
    if (this.draft !== this.studio.shown) {
      this.draft = this.studio.shown;
      this.moves = [];
      this.#undone = [];
      this.#selected = this.#least = null;
    }
    $("goal").querySelector("span").textContent = this.studio.drawing.summary;
    $("goal").querySelector("code").textContent = this.studio.drawing.goal;
    this.studio.controls.attach(null);
    this.studio.connection.cancel("search");
    this.#act(null);
  }

  undo() {
    this.#rewind(() => this.#undone.push(...this.moves.splice(-1)));
  }

  redo() {
    this.#rewind(() => this.moves.push(...this.#undone.splice(-1)));
  }

  restart() {
    this.#rewind(() => this.#undone.push(...this.moves.splice(0).reverse()));
  }

  showHint() {
    const { board } = this.studio;
    this.#hintWanted = true;
    if (!this.#hint) return;
    const { text, label, cells = [], arrow } = this.#hint;
    const layer = board.layer("hinted");
    if (arrow) {
      const [[x, y], [toX, toY]] = arrow.map((cell) => board.centreOf(cell));
      const turn = `translate(${toX} ${toY}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      const length = Math.hypot(toX - x, toY - y) - 0.4;
      addShape(layer, "path", { d: `M${-length},0H.1m-.24,-.22l.24,.22l-.24,.22`, transform: turn, class: "hinted" });
    } else board.outline(layer, cells, "hinted");
    $("ending").className = label ? "good" : "";
    $("ending").textContent = text;
    for (const button of $("moves").children) button.classList.toggle("hinted", button.textContent === label);
  }

  press(point) {
    const { board } = this.studio;
    const cell = board.cellAt(point);
    this.#grip = cell === null ? null : { cell, point, copies: this.movable.includes(cell) ? board.lift(cell) : [] };
    return this.#grip !== null;
  }

  drag(point) {
    const { board } = this.studio;
    const layer = board.layer("stroke");
    board.outline(layer, [board.cellAt(point) ?? this.#grip.cell], "pointed");
    board.carry(layer, this.#grip.copies, this.#grip.point, point);
  }

  release(point) {
    const { board } = this.studio;
    board.layer("stroke");
    if (!point) return;
    const cell = board.cellAt(point.map((at, axis) => clamp(at, 0.5, board.camera.cells[axis] - 0.5))) ?? this.#grip.cell;
    if (cell !== this.#grip.cell) this.#act({ drag: [this.#grip.cell, cell] });
    else if (this.#hintWanted && cell === this.#hint?.arrow?.[1]) this.#act({ label: this.#hint.label });
    else this.#act({ tap: cell });
  }

  #rewind(change) {
    this.#act(null, () => {
      change();
      this.#selected = null;
    });
  }

  // What is still in the queue when the mode or the draft changes is dropped.
  #act(gesture, prepare = () => {}) {
    const { studio, draft } = this;
    this.#queue.add(async () => {
      if (studio.mode !== this || draft !== studio.drafts.now) return;
      prepare();
      const reply = await studio.connection.ask("board", "play", { draft, moves: this.moves, selected: this.#selected, gesture });
      if (reply?.error) studio.fail(reply.error);
      else if (reply) this.#show(reply, gesture);
    });
  }

  #show({ moves, selected, story, turn, refusal, buttons, selection, landings, movable }, gesture) {
    const { board } = this.studio;
    Object.assign(this, { moves, movable });
    this.#selected = selected;
    if (story) {
      if (gesture) this.#undone = [];
      const replay = new Replay(board, story, () => {});
      if (gesture) {
        replay.show(replay.last - 1);
        board.svg.getBoundingClientRect(); // Forces a layout, so that the move glides from there.
      }
      replay.show(replay.last);
      $("position").textContent = turn ?? `Move ${replay.last}`;
      this.#advise();
    }
    const layer = board.layer("choices");
    board.surround(layer, selection, "chosen");
    for (const [cx, cy] of landings.map((cell) => board.centreOf(cell))) {
      addShape(layer, "circle", { cx, cy, r: 0.13, class: "landing" });
    }
    if (refusal?.point) board.cross(layer, refusal.point);
    $("note").textContent = refusal?.text ?? "";
    this.#listMoves(buttons);
    this.studio.refresh();
  }

  // A button that stays in the list keeps the focus.
  #listMoves(buttons) {
    const focused = $("moves").contains(document.activeElement) && document.activeElement.textContent;
    $("moves").replaceChildren();
    for (const [label, applies] of buttons) {
      const button = add($("moves"), "button", label);
      button.classList.toggle("refused", !applies);
      button.addEventListener("click", () => this.#act({ label }));
      if (label === focused) button.focus();
    }
  }

  #advise() {
    this.#hint = null;
    this.#hintWanted = false;
    this.studio.search("advise", { moves: this.moves, least: this.#least }, "Thinking", (advice) => {
      this.#least = advice.least ?? this.#least;
      this.#hint = advice.hint;
      if (this.#hintWanted) this.showHint();
    });
  }
}
