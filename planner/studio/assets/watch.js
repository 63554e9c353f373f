// The Search mode: runs the chosen search, and steps through it.

class WatchMode {
  constructor(studio, searches) {
    this.studio = studio;
    for (const name of searches) add($("algorithm"), "option", name);
    $("method").addEventListener("change", () => this.start());
    $("method").addEventListener("submit", (event) => event.preventDefault());
  }

  start() {
    const { studio } = this;
    const weighted = $("algorithm").value === "wastar";
    const method = { search: $("algorithm").value, heuristic: $("heuristic").value, weight: weighted ? $("weight").value : null };
    $("weight").hidden = !weighted;
    studio.controls.pause();
    studio.connection.cancel("board");
    studio.search("watch", method, "Searching", ({ story, mood, headline, detail }) => {
      studio.verdict(mood, headline, detail);
      studio.controls.attach(new SearchView(studio.board, story));
    });
  }

  press() {
    return false;
  }
}
