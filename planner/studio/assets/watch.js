// The Search mode: runs the chosen search, and steps through it.

class WatchMode {
  constructor(studio, { searches, informed, heuristics }) {
    Object.assign(this, { studio, informed });
    for (const name of heuristics) add($("heuristics"), "option").value = name;
    $("heuristic").value = heuristics[0];
    for (const name of searches) add($("algorithm"), "option", name);
    $("method").addEventListener("change", () => this.start());
    $("method").addEventListener("submit", (event) => event.preventDefault());
    // A datalist offers only the options that match the text, so the text becomes a placeholder while it has the focus.
    $("heuristic").addEventListener("focus", ({ target }) => {
      if (heuristics.includes(target.value)) [target.placeholder, target.value] = [target.value, ""];
    });
    $("heuristic").addEventListener("blur", ({ target }) => (target.value ||= target.placeholder));
  }

  start() {
    const { studio } = this;
    const [search, heuristic, weight] = ["algorithm", "heuristic", "weight"].map((id) => $(id).value || $(id).placeholder);
    $("heuristic").hidden = !this.informed.includes(search);
    $("weight").hidden = search !== "wastar";
    studio.controls.attach(new Replay(studio.board, studio.drawing.story, () => {})); // Until the search is done.
    studio.search("watch", { search, heuristic, weight }, "Searching", ({ story }) => {
      studio.controls.attach(new SearchView(studio.board, story));
    });
  }

  press() {
    return false;
  }
}
