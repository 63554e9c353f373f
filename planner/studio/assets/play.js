// The Play mode. It only reports keys, taps and drags: the planner says which move they mean.

const PLAYING_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft", "Enter", "Escape"];

class PlayMode {
  moves = [];
  #undone = [];
  #waiting = []; // What the player did while the last move was being played.
  #selected = null;
  #least = null; // The optimal cost, once it is known.
  #hint = null;
  #hintWanted = false;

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
      [this.moves, this.#undone, this.#selected, this.#least] = [[], [], null, null];
    }
    this.#waiting = [];
    this.studio.controls.attach(null);
    this.studio.connection.cancel("search");
    this.#send(null);
  }

  undo() {
    this.#rewind(() => this.moves.length && this.#undone.push(this.moves.pop()));
  }

  redo() {
    this.#rewind(() => this.#undone.length && this.moves.push(this.#undone.pop()));
  }

  restart() {
    this.#rewind(() => this.#undone.push(...this.moves.splice(0).reverse()));
  }

  showHint() {
    const { board } = this.studio;
    this.#hintWanted = true;
    if (!this.#hint) return;
    const { label, cells, travel } = this.#hint;
    const layer = board.layer("hinted");
    if (travel) {
      const [[x, y], [toX, toY]] = travel.map((cell) => board.centreOf(cell));
      const turn = `translate(${toX} ${toY}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      const length = Math.hypot(toX - x, toY - y) - 0.4;
      addShape(layer, "path", { d: `M${-length},0H.1m-.24,-.22l.24,.22l-.24,.22`, transform: turn, class: "hinted" });
    } else board.outline(layer, cells, "hinted");
    $("ending").className = "good";
    $("ending").textContent = `Hint: ${label}`;
    for (const button of $("moves").children) button.classList.toggle("hinted", button.textContent === label);
  }

  press(point) {
    this.from = this.studio.board.cellAt(point);
    return this.from !== null;
  }

  drag(point) {
    const { board } = this.studio;
    board.outline(board.layer("stroke"), [board.cellAt(point) ?? this.from], "pointed");
  }

  release(point) {
    const { board } = this.studio;
    board.layer("stroke");
    if (!point) return;
    const cell = board.cellAt([clamp(point[0], 0, board.grid.columns - 0.5), clamp(point[1], 0, board.grid.rows - 0.5)]);
    this.#act(cell === this.from ? { tap: cell } : { drag: [this.from, cell] });
  }

  #rewind(change) {
    this.#queue(() => {
      change();
      this.#selected = null;
      this.#send(null);
    });
  }

  #act(gesture) {
    this.#queue(() => this.#send(gesture));
  }

  #queue(action) {
    if (this.studio.connection.isBusy("board")) this.#waiting.push(action);
    else action();
  }

  #send(gesture) {
    const fields = { draft: this.draft, moves: this.moves, selected: this.#selected, gesture };
    this.studio.connection.start("board", "play", fields, (reply) => {
      if (reply.error) this.studio.fail(reply.error);
      else if (reply.moves) this.#show(reply, gesture);
      else if (reply.done) this.#waiting.shift()?.();
    });
  }

  #show({ moves, selected, story, refusal, buttons, selection, landings }, gesture) {
    const { board } = this.studio;
    [this.moves, this.#selected] = [moves, selected];
    if (story) {
      if (gesture) this.#undone = [];
      const replay = new Replay(board, story, () => {});
      if (gesture) {
        replay.show(replay.last - 1);
        board.svg.getBoundingClientRect(); // So that the move glides from there.
      }
      replay.show(replay.last);
      $("position").textContent = `Move ${replay.last}`;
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
    this.studio.updateButtons();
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
      this.studio.verdict(advice.mood, advice.headline, advice.detail);
      this.#least = advice.least ?? this.#least;
      this.#hint = advice.hint;
      if (this.#hintWanted) this.showHint();
    });
  }
}
