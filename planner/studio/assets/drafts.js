// The texts that are being edited, their history, and how they stand to the files.

const MOST_REMEMBERED = 50e6; // Characters, over the whole history.

class Drafts {
  #past = [];
  #future = [];
  #run = null;

  constructor({ draft, names, versions }, connection, notice, onChange) {
    Object.assign(this, { now: draft, names, versions, connection, notice, onChange });
    this.saved = { map: draft.map, rules: draft.rules };
  }

  get unsaved() {
    return Object.keys(this.names).filter((field) => this.now[field] !== this.saved[field]);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  // Changes in a row with the same `run`, such as those of one stroke, are undone together.
  change(fields, run = null) {
    if (Object.entries(fields).every(([name, value]) => String(value) === String(this.now[name]))) return;
    if (run === null || run !== this.#run) this.#past.push(this.now);
    while (this.#past.length > 1 && this.#past.length * this.now.map.length > MOST_REMEMBERED) this.#past.shift();
    this.#run = run;
    this.#future = [];
    this.now = { ...this.now, ...fields };
    this.onChange(run);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.now);
    this.now = from.pop();
    this.#run = null;
    this.onChange(null);
  }

  save(versions = this.versions) {
    const fields = this.unsaved.filter((field) => field in this.versions);
    if (fields.length) {
      this.connection.send({ save: Object.fromEntries(fields.map((field) => [field, this.now[field]])), versions });
    } else this.#offerDownload();
  }

  hear({ changed, saved, conflict, failure }) {
    for (const [field, file] of Object.entries(changed ?? {})) {
      if (file.version === this.versions[field]) continue;
      if (!this.unsaved.includes(field) || file.text === this.now[field]) this.#load({ [field]: file });
      else this.#ask({ [field]: file }, { "Keep mine": () => {} });
    }
    if (conflict) {
      const versions = Object.fromEntries(Object.entries(conflict).map(([field, file]) => [field, file.version]));
      this.#ask(conflict, { "Overwrite it": () => this.save({ ...this.versions, ...versions }), Cancel: () => {} });
    }
    if (saved) {
      this.#adopt(saved);
      this.notice(failure ? `Not saved. ${failure}` : null);
      if (!failure) this.#offerDownload();
    }
  }

  #ask(files, choices) {
    const names = Object.keys(files).map((field) => this.names[field]).join(" and ");
    if (Object.values(files).some(({ text }) => text === null)) this.notice(`${names} is gone, or cannot be read.`, choices);
    else this.notice(`${names} changed on disk while you were editing.`, { "Load it": () => this.#load(files), ...choices });
  }

  #adopt(files) {
    for (const [field, { text, version }] of Object.entries(files)) {
      this.saved[field] = text;
      this.versions[field] = version;
    }
  }

  #load(files) {
    this.#adopt(files);
    this.change(Object.fromEntries(Object.entries(files).map(([field, { text }]) => [field, text])));
  }

  #offerDownload() {
    if (!this.unsaved.includes("rules") || "rules" in this.versions) return;
    const name = this.names.rules;
    const download = () => {
      const href = URL.createObjectURL(new Blob([this.now.rules], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      this.saved.rules = this.now.rules;
    };
    const text = `Bundled rules are never overwritten. Download your copy, and open the map with --domain ${name}.`;
    this.notice(text, { [`Download ${name}`]: download, "Not now": () => {} });
  }
}
