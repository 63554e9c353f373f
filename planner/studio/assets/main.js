// Joins the parts: a changed draft is kept and drawn, and then the present mode works on it.

const TYPING_DELAY = 40; // Milliseconds, so that a burst of keys is one request.

class Studio {
  board = new Board();
  controls = new Controls();
  verdict = new Verdict();
  connection = new Connection((news) => this.#hear(news), () => this.#stop());
  analysis = new AnalysisPanel(this.connection);
  drawing = null; // The board on show: its level, its story and its tools.
  shown = null; // The draft that was drawn last, if it has no mistake.
  #queue = new Queue(); // So that Save, for one, comes after the stroke before it.
  #waiting = null; // The latest edit in the queue, until it is sent.
  #declined = false; // Whether the notice is about an edit, and so goes away with the next change.
  #isKept = true; // Whether the planner has been able to write each backup of the draft.
  #typing = null; // The timer that draws what was typed.

  get #history() {
    return this.mode === this.modes.play ? this.mode : this.drafts;
  }

  #hear({ opened, files, unkept }) {
    if (opened) this.#begin(opened);
    if (unkept && this.#isKept) {
      this.#isKept = false;
      notify(`Your edits will not outlast the studio unless you save them. ${unkept}`);
    }
    if (files) {
      Object.assign(this.files.disk, files);
      this.#inTurn(() => this.files.catchUp());
    }
  }

  #begin(opened) {
    this.drafts = new Drafts(opened.draft, (run) => this.#changed(run));
    this.files = new Files(opened, this.drafts, this.connection);
    this.editor = new Editor(this.drafts, this.files, opened.keywords);
    this.modes = { edit: new EditMode(this), play: new PlayMode(this), watch: new WatchMode(this, opened) };
    this.#listen();
    $("title").textContent = document.title = opened.names.map;
    this.#select("edit");
    if (opened.resumed) this.#restore(opened.resumed);
    else this.#draw();
    if (opened.abandoned && !this.drafts.canUndo) this.#inTurn(() => this.#offer(...opened.abandoned));
    this.refresh();
  }

  #listen() {
    for (const name of Object.keys(this.modes)) $(`mode-${name}`).addEventListener("click", () => this.#enter(name));
    const actions = { undo: () => this.#history.undo(), redo: () => this.#history.redo(), save: () => this.files.save() };
    for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", () => this.#inTurn(action));
    document.addEventListener("keydown", (event) => {
      const name = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[event.key.toLowerCase()];
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !name) return;
      if (name !== "save" && event.target.matches("input[type=text]")) return;
      event.preventDefault();
      if (!$("dialog").open) this.#inTurn(actions[name]);
    });
    $("level").addEventListener("change", ({ target: { value } }) => this.#inTurn(() => this.drafts.change({ level: Number(value) })));
    addEventListener("beforeunload", (event) => (this.#queue.length || this.files.unsaved.length) && event.preventDefault());
  }

  #inTurn(action) {
    this.#waiting = null;
    this.#queue.add(async () => {
      await action();
      this.#keep();
    });
  }

  // The planner holds on to the draft, for a reload or for its next run.
  #keep() {
    const { now, past, future, canUndo, canRedo } = this.drafts;
    const unsaved = (canUndo || canRedo) && this.files.unsaved.length > 0;
    this.connection.send({ keep: { now, past, future, base: this.files.base }, unsaved });
    this.refresh();
  }

  #restore(backup) {
    this.files.base = backup.base;
    this.drafts.restore(backup);
    this.#inTurn(() => this.files.catchUp());
  }

  async #offer(tab, backup) {
    const choice = choose("There is an unsaved draft", "It was left when the studio or its tab was closed.", ["Restore it", "Discard it"]);
    for (const [field, name] of Object.entries(this.files.names)) {
      const [draft, text] = [backup.now[field], this.drafts.now[field]];
      const { start, text: changed } = stretchBetween(text, draft);
      if (draft !== text) addSide(name, [[draft.slice(0, start)], [changed, true], [draft.slice(start + changed.length)]]);
    }
    if ((await choice) === 0) this.#restore(backup);
    this.#keep();
    this.connection.send({ discard: tab });
  }

  // The page does not look for the studio again by itself: whatever next listens on the port may be a stranger.
  #stop() {
    const text = this.#isKept
      ? "Run the same command again. If you have unsaved edits, the page that it opens will offer them."
      : "Your edits could not be kept for its next run. Download any that are unsaved before you close this tab.";
    openDialog("The studio has stopped", text, { ...this.files?.downloads(), Reload: () => location.reload() });
  }

  #select(name) {
    this.mode = this.board.tool = this.modes[name];
    this.board.keysTaken = name === "play";
    document.body.dataset.mode = name;
    for (const other of Object.keys(this.modes)) $(`mode-${other}`).setAttribute("aria-pressed", other === name);
  }

  #enter(name) {
    $(`mode-${name}`).blur(); // Space and Enter now belong to the mode.
    this.#select(name);
    if (this.shown === this.drafts.now) {
      this.connection.cancel("board");
      this.mode.start();
    } else this.#draw();
    this.refresh();
  }

  #changed(run) {
    this.analysis.start(null);
    this.connection.cancel("search");
    this.verdict.wait("Reading");
    if (this.#declined) notify("");
    this.#declined = false;
    if (run?.typing) {
      this.#keep();
      this.connection.cancel("board");
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#draw(), TYPING_DELAY);
    } else if (!run || !this.connection.isBusy("board")) this.#draw(); // A stroke lets the last drawing finish.
  }

  // The cells that one stroke paints while the planner is busy are sent together.
  edit(edit, run) {
    if (this.#waiting?.run === run && edit.cells) {
      this.#waiting.edit.cells.push(...edit.cells);
      return;
    }
    const { level, story: { grid } } = this.drawing;
    this.#inTurn(() => this.#apply(edit, run, [level, grid.rows, grid.columns]));
    this.#waiting = { edit, run };
  }

  async #apply(edit, run, board) {
    if (this.#waiting?.edit === edit) this.#waiting = null;
    const before = this.drafts.now;
    const { draft, error } = await this.connection.ask("text", "edit", { draft: before, edit, board });
    if (before !== this.drafts.now) return this.#apply(edit, run, board); // The user typed meanwhile.
    if (draft) return this.drafts.change(draft, run);
    notify(`Not changed: ${[error.message, error.hint].filter(Boolean).join("; ")}.`);
    this.#declined = true;
  }

  async #draw() {
    const draft = this.drafts.now;
    this.verdict.wait("Reading");
    this.connection.cancel("search");
    const reply = await this.connection.ask("board", "draw", { draft });
    if (!reply) return;
    const { error = null, levels, story, title, caption } = reply;
    this.shown = error ? null : draft;
    if (levels) this.#listLevels(levels, draft.level);
    if (story) {
      this.drawing = { ...reply, level: draft.level };
      $("title").textContent = document.title = title;
      $("caption").textContent = caption;
    } else if (this.drawing?.level !== draft.level) this.#clearBoard();
    $("picture").classList.toggle("stale", !story);
    this.editor.mark(error);
    if (error) this.#select("edit"); // There is nothing to play or to search.
    this.mode.start();
    this.analysis.start(this.shown);
    if (draft !== this.drafts.now) this.#draw();
    else if (error) this.fail(error);
  }

  // A text that cannot be read leaves its last board on show, but never that of another level.
  #clearBoard() {
    this.drawing = null;
    this.controls.attach(null);
    this.board.clear();
    document.body.classList.add("unplanned");
    $("title").textContent = document.title = this.files.names.map;
    $("caption").textContent = "";
  }

  #listLevels(count, chosen) {
    if ($("level").length !== count) {
      $("level").replaceChildren();
      for (let level = 1; level <= count; level++) add($("level"), "option", `Level ${level}`).value = level;
    }
    $("level").hidden = count === 1 && chosen === 1;
    $("level").value = chosen;
  }

  // Runs a job on the draft that is shown, and reports its progress and its verdict.
  search(job, fields, doing, onResult) {
    const began = performance.now();
    this.verdict.wait(doing);
    this.connection.ask("search", job, { draft: this.shown, ...fields }, (reply) => {
      if (reply.error) return this.fail(reply.error);
      if (reply.verdict) this.verdict.show(reply.verdict);
      if (!("progress" in reply)) return onResult(reply);
      const seconds = `${((performance.now() - began) / 1000).toFixed(0)} s`;
      this.verdict.progress([seconds, reply.progress].filter(Boolean).join(", "));
    });
  }

  fail({ field, line, message, hint }) {
    const [headline, detail] = line
      ? [`A mistake in ${this.files.names[field]}, line ${line}`, message]
      : [message[0].toUpperCase() + message.slice(1), hint ?? ""];
    this.verdict.show({ mood: "bad", headline, detail });
  }

  refresh() {
    $("undo").setAttribute("aria-disabled", !this.#history.canUndo);
    $("redo").setAttribute("aria-disabled", !this.#history.canRedo);
    $("save").setAttribute("aria-disabled", !this.files.unsaved.length);
    this.editor.refresh();
  }
}

new Studio();
