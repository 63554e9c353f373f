// The draft that is being edited, and its history. Each step of the history is a patch that leads back to another draft.

const MOST_REMEMBERED = 2e6; // Characters, over the patches for undo.

// For each field that differs, its value. For a text, only the stretch that differs: `{ start, stop, text }`.
function patchBetween(from, to) {
  const patch = {};
  for (const [field, wanted] of Object.entries(to)) {
    const given = from[field];
    if (String(given) === String(wanted)) continue;
    patch[field] = typeof wanted === "string" ? stretchBetween(given, wanted) : wanted;
  }
  return patch;
}

function stretchBetween(from, to) {
  const shorter = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (start + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { start, stop: from.length - tail, text: to.slice(start, to.length - tail) };
}

function patched(draft, patch) {
  const result = { ...draft, ...patch };
  for (const [field, change] of Object.entries(patch)) {
    if (typeof draft[field] === "string") result[field] = draft[field].slice(0, change.start) + change.text + draft[field].slice(change.stop);
  }
  return result;
}

class Drafts {
  past = [];
  future = [];
  #run = null;

  constructor(draft, onChange) {
    Object.assign(this, { now: draft, onChange });
  }

  get canUndo() {
    return this.past.length > 0;
  }

  get canRedo() {
    return this.future.length > 0;
  }

  // Changes in a row with the same `run`, such as those of one stroke, are undone together.
  change(fields, run = null) {
    if (!Object.keys(patchBetween(this.now, fields)).length) return;
    const before = run && run === this.#run ? patched(this.now, this.past.pop()) : this.now;
    this.now = { ...this.now, ...fields };
    this.past.push(patchBetween(this.now, before));
    this.future = [];
    this.#run = run;
    this.#forgetOldest();
    this.onChange(run);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  restore({ now, past, future }) {
    Object.assign(this, { now, past, future });
    this.onChange(null);
  }

  #travel(from, to) {
    if (!from.length) return;
    const left = this.now;
    this.now = patched(left, from.pop());
    to.push(patchBetween(this.now, left));
    this.#run = null;
    this.onChange(null);
  }

  #forgetOldest() {
    let size = 0;
    const oldest = this.past.findLastIndex((patch) => (size += JSON.stringify(patch).length) > MOST_REMEMBERED);
    if (oldest > 0) this.past.splice(0, oldest);
  }
}
