// How the draft stands to its files: what is unsaved, saving, and merging in what another editor has written.

class Files {
  // `disk` has each file's latest text and version. Bundled rules have no file, and so no version.
  // `base` has those that the draft was last merged with. A file that is gone has the text null.
  constructor({ draft, names, files }, drafts, connection) {
    Object.assign(this, { names, drafts, connection });
    const contents = (field) => files[field] ?? { text: draft[field] };
    this.disk = Object.fromEntries(Object.keys(names).map((field) => [field, contents(field)]));
    this.base = structuredClone(this.disk);
    for (const [field, base] of Object.entries(this.base)) base.text ??= draft[field];
  }

  get unsaved() {
    return Object.keys(this.names).filter((field) => this.drafts.now[field] !== this.disk[field].text);
  }

  // If a file has changed again, the planner writes nothing and reports the change, which `catchUp` then merges.
  async save() {
    const fields = this.unsaved.filter((field) => this.disk[field].version);
    const texts = Object.fromEntries(fields.map((field) => [field, this.drafts.now[field]]));
    const versions = Object.fromEntries(fields.map((field) => [field, this.base[field].version]));
    const { saved, error } = await this.connection.ask("text", "save", { texts, versions });
    for (const field of saved) this.base[field].text = texts[field];
    if (error) notify(`Not saved. ${error.message}`);
    else if (saved.length < fields.length) notify("Not saved, since the file had changed on disk. Look, and save again.");
    else if (this.unsaved.includes("rules") && !this.disk.rules.version) this.#offerBundledRules();
    else notify("");
    await this.catchUp();
  }

  async catchUp() {
    for (const field of Object.keys(this.names)) {
      const { text, version } = this.disk[field];
      while (text !== null && text !== this.base[field].text) {
        const mine = this.drafts.now[field];
        const merged = await this.#merged(field, mine, text);
        if (mine !== this.drafts.now[field]) continue; // The user typed while the planner merged.
        this.base[field].text = text;
        this.drafts.change({ [field]: merged });
      }
      this.base[field].version = version;
    }
  }

  // A button's action for each text that is unsaved.
  downloads(fields = this.unsaved) {
    const download = (field) => () => {
      const href = URL.createObjectURL(new Blob([this.drafts.now[field]], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: this.names[field] }).click();
    };
    return Object.fromEntries(fields.map((field) => [`Download ${this.names[field]}`, download(field)]));
  }

  async #merged(field, mine, theirs) {
    const [base, name] = [this.base[field].text, this.names[field]];
    if (mine === base || mine === theirs) return theirs;
    // If the merge is stopped at a limit, the two texts conflict as a whole.
    const { stretches = [[[mine], [theirs]]] } = await this.connection.ask("text", "merge", { base, mine, theirs });
    const textOf = (side) => stretches.flatMap((stretch) => stretch[side]).join("\n");
    if (textOf(0) === textOf(1)) {
      notify(`${name} changed on disk. That change is merged with yours, and yours is not saved yet.`);
      return textOf(0);
    }
    const explanation = "Both changed the marked lines. Each side has all the other changes of both.";
    const choice = choose(`${name} changed on disk while you were editing`, explanation, ["Keep mine", "Take the file's"]);
    ["Mine", "The file's"].forEach((heading, side) => {
      const lines = (stretch) => stretch[side].map((line) => `${line}\n`).join("");
      addSide(heading, stretches.map((stretch) => [lines(stretch), stretch[0].join("\n") !== stretch[1].join("\n")]));
    });
    return textOf(await choice);
  }

  #offerBundledRules() {
    const text = `Bundled rules are never overwritten. Download your copy, and open the map with --domain ${this.names.rules}.`;
    notify(text, { ...this.downloads(["rules"]), "Not now": () => {} });
  }
}
