// Joins the parts: a changed draft is drawn, and then the present mode works on it.

const TYPING_DELAY = 40; // Milliseconds, so that a burst of keys is one request.
const BUSY_DELAY = 150; // An answer that comes sooner replaces the last one without a flicker.

class Studio {
  board = new Board();
  controls = new Controls();
  shown = null; // The last draft with no mistake.
  drawing = null; // Its board and its tools.
  mistake = null;
  pending = [];
  #edits = []; // Made on the board while the one before was being applied.
  #editing = null;
  #typing = null;
  #busy = null;

  constructor() {
    this.connection = new Connection(
      (news) => this.#hear(news),
      () => this.notice("The studio has stopped. Your edits stay here, to be copied."),
    );
  }

  #hear({ opened, ...news }) {
    if (opened && !this.drafts) this.#begin(opened);
    else if (opened && JSON.stringify(opened.names) !== JSON.stringify(this.drafts.names)) location.reload();
    else if (opened) {
      this.notice(null);
      const files = Object.entries(opened.versions).map(([field, version]) => [field, { text: opened.draft[field], version }]);
      this.drafts.hear({ changed: Object.fromEntries(files) });
      this.#redraw();
    } else this.drafts.hear(news);
    this.updateButtons();
  }

  #begin(opened) {
    this.drafts = new Drafts(opened, this.connection, this.notice.bind(this), (run) => this.#changed(run));
    this.editor = new Editor(this.drafts, opened.keywords);
    this.modes = { edit: new EditMode(this), play: new PlayMode(this), watch: new WatchMode(this, opened) };
    for (const name of Object.keys(this.modes)) $(`mode-${name}`).addEventListener("click", () => this.#enter(name));
    const history = () => (this.mode === this.modes.play ? this.mode : this.drafts);
    const actions = { undo: () => history().undo(), redo: () => history().redo(), save: () => this.drafts.save() };
    for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      const name = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[event.key.toLowerCase()];
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !name) return;
      if (name !== "save" && event.target.matches("input[type=text]")) return;
      event.preventDefault();
      actions[name]();
    });
    $("level").addEventListener("change", () => this.drafts.change({ level: Number($("level").value) }));
    addEventListener("beforeunload", (event) => this.drafts.unsaved.length && event.preventDefault());
    $("title").textContent = document.title = opened.names.map;
    this.#enter("edit");
  }

  #select(name) {
    this.mode = this.board.tool = this.modes[name];
    this.board.keysTaken = name === "play";
    document.body.dataset.mode = name;
    for (const other of Object.keys(this.modes)) $(`mode-${other}`).setAttribute("aria-pressed", other === name);
  }

  #enter(name) {
    this.#select(name);
    $(`mode-${name}`).blur(); // Space and Enter now belong to the mode.
    if (this.shown === this.drafts.now && !this.mistake) this.mode.start();
    else this.#redraw();
    this.updateButtons();
  }

  #changed(run) {
    this.connection.cancel("search");
    this.updateButtons();
    if (run && run === this.#editing?.run) return; // The job that made this change goes on to draw it.
    if (run?.typing) {
      this.connection.cancel("board");
      this.#editing = null;
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#redraw(), TYPING_DELAY);
    } else this.#redraw();
  }

  #redraw() {
    this.#edits = [];
    this.#draw(null);
  }

  // Edits are applied in order, each to the draft that the one before gave.
  edit(edit, run) {
    const last = this.#edits.at(-1);
    if (last?.run === run && edit.cells) last.edit.cells.push(...edit.cells);
    else if (this.#editing) this.#edits.push({ edit, run });
    else this.#draw({ edit, run });
  }

  #draw(editing) {
    this.#editing = editing;
    this.#wait("Reading");
    const fields = { draft: this.drafts.now, shown: this.shown, edit: editing?.edit };
    this.connection.cancel("search");
    this.connection.start("board", "draw", fields, (reply) => {
      if (reply.draft) this.drafts.change(reply.draft, editing.run);
      if (reply.declined) this.notice(`Not changed: ${[reply.declined.message, reply.declined.hint].filter(Boolean).join("; ")}.`, { OK: () => {} }, true);
      if (reply.levels) this.#listLevels(reply.levels);
      if (reply.story || reply.error) this.#drawn(reply);
      if (!reply.done) return;
      this.#editing = null;
      if (this.#edits.length) return this.#draw(this.#edits.shift());
      if (this.mistake) this.fail(this.mistake);
      if (this.drawing) this.mode.start();
    });
  }

  #drawn(reply) {
    this.mistake = reply.error ?? null;
    this.pending = reply.pending ?? [];
    this.editor.mark(this.mistake);
    $("picture").classList.toggle("stale", Boolean(this.mistake));
    if (this.passing) this.notice(null);
    if (this.mistake) return this.#select("edit"); // There is nothing to play or to search.
    [this.shown, this.drawing] = [this.drafts.now, reply];
    $("title").textContent = document.title = reply.title;
    $("caption").textContent = reply.caption;
    if (!this.#edits.length) return;
    this.controls.attach(new Replay(this.board, reply.story, () => {})); // The stroke goes on, so no search starts.
  }

  #listLevels(count) {
    if ($("level").length !== count) {
      $("level").replaceChildren();
      for (let level = 1; level <= count; level++) add($("level"), "option", `Level ${level}`).value = level;
    }
    $("level").hidden = count === 1 && this.drafts.now.level === 1;
    $("level").value = this.drafts.now.level;
  }

  // Runs a job on the draft that is shown, and reports its progress.
  search(job, fields, doing, onResult) {
    const began = performance.now();
    this.#wait(doing);
    this.connection.start("search", job, { draft: this.shown, ...fields }, (reply) => {
      if (reply.error) this.fail(reply.error);
      else if (!("progress" in reply)) reply.done || onResult(reply);
      else if ($("verdict").dataset.mood === "busy") {
        const seconds = `${((performance.now() - began) / 1000).toFixed(0)} s`;
        $("detail").textContent = [seconds, reply.progress].filter(Boolean).join(", ");
      }
    });
  }

  #wait(doing) {
    $("verdict").setAttribute("aria-busy", true);
    this.doing = doing;
    if ($("verdict").dataset.mood === "busy") $("headline").textContent = `${doing}\u2026`;
    else this.#busy ??= setTimeout(() => this.verdict("busy", `${this.doing}\u2026`, "\u00a0"), BUSY_DELAY);
  }

  verdict(mood, headline, detail) {
    clearTimeout(this.#busy);
    this.#busy = null;
    $("verdict").dataset.mood = mood;
    $("verdict").setAttribute("aria-busy", mood === "busy");
    $("headline").textContent = headline;
    $("detail").textContent = detail;
  }

  fail({ field, line, message, hint }) {
    if (line) this.verdict("bad", `A mistake in ${this.drafts.names[field]}, line ${line}`, message);
    else this.verdict("bad", message[0].toUpperCase() + message.slice(1), hint ?? "");
  }

  // A `passing` notice goes away with the next drawing.
  notice(text, choices = {}, passing = false) {
    this.passing = passing;
    $("notice").hidden = text === null;
    $("notice").firstChild.textContent = text;
    $("notice").lastChild.replaceChildren();
    for (const [label, action] of Object.entries(choices)) {
      add($("notice").lastChild, "button", label).addEventListener("click", () => {
        this.notice(null);
        action();
        this.updateButtons();
      });
    }
  }

  updateButtons() {
    const history = this.mode === this.modes.play ? this.mode : this.drafts;
    $("undo").setAttribute("aria-disabled", !history.canUndo);
    $("redo").setAttribute("aria-disabled", !history.canRedo);
    $("save").setAttribute("aria-disabled", !this.drafts.unsaved.length);
    this.editor.refresh();
  }
}

new Studio();
