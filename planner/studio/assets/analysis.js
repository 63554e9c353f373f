// The panel that counts a draft's optimal plans and dead ends. While it is open, it also says which rules matter.

const ANALYSIS_DELAY = 250; // Milliseconds, so that the answer comes first and a stroke is not analysed half way.

class AnalysisPanel {
  #draft = null;
  #timer = null;

  constructor(connection) {
    this.connection = connection;
    $("analysis").addEventListener("toggle", () => $("analysis").open && this.start(this.#draft));
  }

  // Null for a draft that has a mistake, or that has not been read yet.
  start(draft) {
    this.#draft = draft;
    clearTimeout(this.#timer);
    this.connection.cancel("analysis");
    this.#show({ facts: [draft ? "counting\u2026" : "no analysis yet"] });
    if (draft) this.#timer = setTimeout(() => this.#ask(), ANALYSIS_DELAY);
  }

  #ask() {
    this.connection.ask("analysis", "analyse", { draft: this.#draft, mutants: $("analysis").open }, (reply) => {
      if (reply.error) this.#show({ facts: [reply.error.message] });
      else if (reply.facts) this.#show(reply);
    });
  }

  #show({ facts, groups = {} }) {
    $("facts").textContent = $("facts").title = facts.join("; ");
    $("mutants").replaceChildren();
    for (const [heading, lines] of Object.entries(groups)) {
      add($("mutants"), "h3", heading);
      for (const line of lines) {
        const item = add($("mutants"), "p");
        line.split("`").forEach((part, index) => add(item, index % 2 ? "code" : "span", part));
      }
    }
  }
}
