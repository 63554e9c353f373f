// The timeline of a plan or a game: the board, what was played, the events and the variables.

const MOST_ROWS = 2000; // Of a list. A browser lays out a longer one too slowly to play.

class Replay {
  constructor(board, story, jump) {
    Object.assign(this, { board, story, jump });
    this.last = story.summaries.length - 1;
    this.stops = story.events.map(([at]) => at);
    board.load(story);
    board.onHover = board.onView = () => {};
    document.body.dataset.timeline = "replay";
    $("happenings").hidden = !story.events.length;
    this.#listEvents(0);
    this.scalars = this.#listVariables($("scalars"), story.scalars);
    this.entries = this.#listVariables($("entries"), story.entries.slice(0, MOST_ROWS));
  }

  show(step) {
    const { board, story } = this;
    const ending = step === this.last ? story.ending : null;
    board.show(step, story.focus[step]);
    const marks = board.layer("marks");
    if (story.tried[step]) board.cross(marks, story.tried[step]);
    board.outline(marks, ending?.cells ?? [], "missing");
    $("position").textContent = `${story.noun} ${step} of ${this.last}`;
    $("summary").textContent = story.summaries[step];
    $("note").textContent = story.notes[step] ?? "";
    $("ending").textContent = ending?.text ?? "";
    $("ending").className = ending?.reached ? "good" : "bad";
    this.#showEvents(step);
    this.#showVariables($("scalars"), this.scalars, step);
    this.#showVariables($("entries"), this.entries, step);
  }

  #listEvents(from) {
    $("events").replaceChildren();
    this.from = from;
    this.events = this.story.events.slice(from, from + MOST_ROWS).map(([at, when, text, failed], index) => {
      const item = add($("events"), "li");
      const button = add(item, "button");
      add(button, "b", from + index + 1);
      add(button, "span", text);
      add(button, "small", when);
      item.classList.toggle("failed", failed);
      button.addEventListener("click", () => this.jump(at));
      return { item, at };
    });
  }

  #showEvents(step) {
    const latest = Math.max(0, this.stops.findLastIndex((at) => at <= step));
    const from = latest - (latest % MOST_ROWS);
    if (from !== this.from) this.#listEvents(from);
    for (const { item, at } of this.events) {
      item.classList.toggle("ahead", at > step);
      item.classList.toggle("now", at === step);
      item.classList.toggle("latest", at <= step && at === this.stops[latest]);
    }
    if (this.events.length) reveal($("events"), this.events[latest - from].item);
  }

  #listVariables(list, variables) {
    list.replaceChildren();
    return variables.map(([name, history]) => {
      const row = add(list, "div");
      add(row, "dt", name);
      return { row, value: add(row, "dd"), history };
    });
  }

  // The list scrolls to what changed last.
  #showVariables(list, variables, step) {
    let newest = { since: -1 };
    for (const { row, value, history } of variables) {
      const [since, text] = history.findLast(([from]) => from <= step);
      if (value.textContent !== text) value.textContent = text;
      row.classList.toggle("changed", step > 0 && since === step);
      if (since > newest.since) newest = { since, row };
    }
    if (newest.row) reveal(list, newest.row);
  }
}
