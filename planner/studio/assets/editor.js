// The text pane: a tab for each file, line numbers, colours, and the mistake at its line.

const LONGEST_COLOURED = 40_000; // Characters. A browser slows down on more.
const LONGEST_EDITED = 400_000;
const PAUSE = 800; // Milliseconds without typing that end a step of undo.
const TOKEN = /("[^"\n]*")|(#.*)|([A-Za-z_]\w*)/g;

class Editor {
  #mistake = null;
  #typed = { at: -Infinity, run: null };

  constructor(drafts, files, keywords) {
    Object.assign(this, { drafts, files, keywords: new Set(keywords) });
    this.tabs = new Map();
    for (const [field, name] of [...Object.entries(files.names).reverse(), ["plan", "Plan"]]) {
      this.tabs.set(field, add($("tabs"), "button", name));
      this.tabs.get(field).addEventListener("click", () => this.open(field));
    }
    $("text").addEventListener("input", () => this.#input());
    $("text").addEventListener("scroll", () => this.#align());
    $("text").addEventListener("keydown", (event) => this.#indent(event));
    $("mistake").addEventListener("click", () => this.#goToMistake());
    this.open("rules" in files.names ? "rules" : "map");
  }

  open(field) {
    document.body.dataset.tab = field;
    for (const [name, tab] of this.tabs) tab.setAttribute("aria-pressed", name === field);
    if (field !== "plan" && field !== this.field) {
      this.field = field;
      $("text").value = "";
      $("text").setAttribute("aria-label", this.files.names[field]);
    }
    this.refresh();
  }

  refresh() {
    for (const [field, tab] of this.tabs) tab.classList.toggle("unsaved", this.files.unsaved.includes(field));
    const oversize = this.drafts.now[this.field].length > LONGEST_EDITED;
    const text = oversize ? "" : this.drafts.now[this.field];
    $("editor").hidden = oversize;
    $("oversize").hidden = !oversize;
    if ($("text").value !== text) this.#replace(text);
    if (text !== this.drawn) this.#colour(text);
    this.drawn = text;
    this.#align();
  }

  mark(mistake) {
    this.#mistake = mistake;
    $("mistake").hidden = !mistake?.line;
    if (mistake?.line) {
      const { field, line, message, hint } = mistake;
      $("mistake").textContent = [`${this.files.names[field]}, line ${line}: ${message}`, hint].join("\n").trim();
      if (document.activeElement !== $("text") && field === this.field) this.#scrollTo(line);
    }
    this.#align();
  }

  #input() {
    const now = performance.now();
    const run = now - this.#typed.at < PAUSE ? this.#typed.run : { typing: true };
    this.#typed = { at: now, run };
    this.drafts.change({ [this.field]: $("text").value }, run);
  }

  // The caret goes to the end of what changed.
  #replace(text) {
    const { value, scrollTop, scrollLeft } = $("text");
    const { start, text: changed } = stretchBetween(value, text);
    $("text").value = text;
    $("text").selectionStart = $("text").selectionEnd = value ? start + changed.length : 0;
    $("text").scrollTo(value ? scrollLeft : 0, value ? scrollTop : 0);
  }

  // Enter keeps the indentation. Tab is left alone, so that the keyboard can leave the pane.
  #indent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const { value, selectionStart, selectionEnd } = $("text");
    const line = value.slice(0, selectionStart).split("\n").at(-1);
    const indentation = /^ */.exec(line)[0];
    if (!indentation) return;
    event.preventDefault();
    $("text").setRangeText(`\n${indentation}`, selectionStart, selectionEnd, "end");
    this.#input();
  }

  #colour(text) {
    const plain = text.length > LONGEST_COLOURED;
    const lines = text.split("\n");
    $("numbers").textContent = `${lines.map((_, index) => index + 1).join("\n")}\n\n\n`;
    $("text").classList.toggle("plain", plain);
    $("coloured").replaceChildren();
    if (plain) return;
    // In a map, `#` and quotes are cells.
    const holdsRules = this.field === "rules" || !("rules" in this.files.names);
    const rules = holdsRules ? text.split(/^map\b/m)[0] : "";
    let done = 0;
    for (const { 0: token, 1: string, 2: comment, index } of rules.matchAll(TOKEN)) {
      const kind = string ? "string" : comment ? "comment" : this.keywords.has(token) && "keyword";
      if (!kind) continue;
      $("coloured").append(text.slice(done, index));
      add($("coloured"), "span", token).className = kind;
      done = index + token.length;
    }
    $("coloured").append(text.slice(done));
  }

  #align() {
    const { scrollTop, scrollLeft } = $("text");
    const { field, line, column, length } = this.#mistake ?? {};
    $("coloured").style.translate = `${-scrollLeft}px ${-scrollTop}px`;
    $("numbers").scrollTop = scrollTop;
    $("faulty").hidden = !line || field !== this.field;
    if ($("faulty").hidden) return;
    $("faulty").style.top = `calc(${line - 1} * var(--row) + ${6 - scrollTop}px)`;
    Object.assign($("faulty").firstChild.style, { left: `calc(${column - 1}ch + ${8 - scrollLeft}px)`, width: `${length}ch` });
  }

  #scrollTo(line) {
    const row = parseFloat(getComputedStyle($("text")).lineHeight);
    $("text").scrollTop = (line - 0.5) * row - $("text").clientHeight / 2;
  }

  #goToMistake() {
    const { field, line, column, length } = this.#mistake;
    this.open(field);
    const at = $("text").value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    $("text").focus();
    $("text").setSelectionRange(at, at + length);
    this.#scrollTo(line);
    this.#align(); // The scroll event comes only with the next frame.
  }
}
