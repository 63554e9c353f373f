// The timeline of a search. Step n is the moment after its n-th expansion.
// Each node of the search tree has a cell, g, h, f, a parent, the step that generated it, and the step that closed it.

const SHADES = 12; // Of expanded cells, from the first to the latest.
const MOST_LISTED = 40;
const MOST_FIGURES = 1200; // Cells with their numbers written in.
const LONGEST_BRANCH = 30; // Moves that are spelled out.

class SearchView {
  #pointed = null;

  constructor(board, story) {
    Object.assign(this, { board, story }, story.search);
    this.last = this.order.length;
    // Iterative deepening has a root for each round.
    this.roots = this.nodes.parent.flatMap((parent, node) => (parent === null ? [node] : []));
    this.stops = this.roots.map((root) => this.nodes.born[root]);
    this.rank = new Map(this.order.map((node, index) => [node, index + 1]));
    board.load(story);
    board.onView = () => this.#writeFigures();
    board.onHover = (cell) => {
      this.#pointed = cell;
      this.#inspect();
    };
    this.floor = board.svg.querySelector(".explored");
    document.body.dataset.timeline = "search";
    document.body.classList.toggle("uninformed", !this.informed);
  }

  show(step) {
    const { board, nodes } = this;
    const ended = step === this.last;
    this.step = step;
    this.current = this.order[step - 1] ?? 0;
    this.#sortNodes();
    if (this.hasAgent || !this.showsStates) this.#shade(); // Among moving pieces, shaded cells would say little.
    const layer = board.layer("branch", this.floor);
    const branch = this.#branch(this.current);
    const lines = branch.slice(this.hasAgent ? 1 : -1).filter((node) => nodes.origin[node] !== null && nodes.cell[node] !== null);
    const d = lines.map((node) => `M${board.centreOf(nodes.origin[node])}L${board.centreOf(nodes.cell[node])}`);
    if (d.length) addShape(layer, "path", { d: d.join(""), class: "branch" });
    const cell = nodes.cell[this.current] ?? null;
    board.outline(board.layer("current"), step && cell !== null ? [cell] : [], "current");
    // Without a picture of each state, there is one of the start and one of the goal.
    this.drawn = this.showsStates || (ended && this.goal !== null) ? this.current : 0;
    board.show(this.showsStates ? step : Math.min(this.drawn, 1), cell);
    const way = this.#wayTo(this.current, LONGEST_BRANCH);
    $("position").textContent = `Step ${step} of ${this.last}`;
    const caveat = this.caveat && this.current !== this.drawn ? `. ${this.caveat}` : "";
    if (way) $("summary").textContent = `By ${way}${caveat}`;
    else $("summary").textContent = step ? "The start" : "Only the start is known";
    $("note").textContent = "";
    $("ending").textContent = ended ? this.ending : "";
    $("ending").className = this.goal === null ? "bad" : "good";
    $("frontier-size").textContent = `Frontier: ${grouped(this.open.length)}`;
    this.#list($("frontier"), this.open, (node) => this.#placeOf(node));
    this.#inspect();
  }

  // The frontier is listed in the order in which the search went on to take it, whatever its priority was.
  #sortNodes() {
    const { cell, born, closed, f, g } = this.nodes;
    const turn = (node) => this.rank.get(node) ?? Infinity; // The step that expands it.
    this.open = [];
    this.onCell = new Map();
    const root = this.roots.findLast((node) => born[node] <= this.step) ?? 0;
    for (let node = root; node < cell.length && born[node] <= this.step; node++) {
      const isOpen = closed[node] === null || closed[node] > this.step;
      if (isOpen) this.open.push(node);
      if (cell[node] === null || !(isOpen || turn(node) <= this.step)) continue;
      if (!this.onCell.has(cell[node])) this.onCell.set(cell[node], { open: [], expanded: [] });
      this.onCell.get(cell[node])[isOpen ? "open" : "expanded"].push(node);
    }
    this.open.sort((a, b) => turn(a) - turn(b) || f[a] - f[b] || g[b] - g[a]);
    for (const { open, expanded } of this.onCell.values()) {
      open.sort((a, b) => f[a] - f[b]);
      expanded.sort((a, b) => turn(b) - turn(a));
    }
  }

  #shade() {
    const { board } = this;
    const layer = board.layer("shading", this.floor);
    const shades = Array.from({ length: SHADES }, () => []);
    const frontier = [];
    for (const [cell, { open, expanded }] of this.onCell) {
      if (expanded.length) shades[Math.floor((SHADES * (this.rank.get(expanded[0]) - 1)) / this.step)].push(cell);
      if (open.length) frontier.push(cell);
    }
    shades.forEach((cells, shade) => {
      board.outline(layer, cells, "expanded")?.style.setProperty("--late", `${(100 * shade) / (SHADES - 1)}%`);
    });
    board.outline(layer, frontier.filter((cell) => !this.onCell.get(cell).expanded.length), "frontier");
    board.outline(layer, frontier.filter((cell) => this.onCell.get(cell).expanded.length), "frontier again");
  }

  // Each cell shows its latest expanded state, or else the best that waits there.
  #writeFigures() {
    if (!this.onCell) return;
    const { board, nodes } = this;
    const { cellPixels, from, to } = board.camera;
    const layer = board.layer("figures");
    board.svg.style.setProperty("--pixel", `${1 / cellPixels}px`);
    const inView = (cell) => board.centreOf(cell).every((at, axis) => from[axis] - 1 < at && at < to[axis] + 1);
    const cells = cellPixels < 20 || !this.hasAgent ? [] : [...this.onCell.keys()].filter(inView);
    const covered = nodes.cell[this.drawn]; // By the agent.
    for (const cell of cells.length > MOST_FIGURES ? [] : cells.filter((other) => other !== covered)) {
      const { open, expanded } = this.onCell.get(cell);
      const node = expanded[0] ?? open[0];
      const [x, y] = board.centreOf(cell);
      const write = (text, across, down, size, room) =>
        addShape(layer, "text", { x: x + across, y: y + down, "font-size": Math.min(size, room / text.length) }, text);
      const [g, h, f] = [nodes.g, nodes.h, nodes.f].map((values) => this.#figure(values[node], 1));
      if (cellPixels < 38 || !this.informed) write(f, 0, 0.14, 0.42, 1.4).classList.add("total");
      else {
        write(f, 0, -0.02, 0.32, 1.4).classList.add("total");
        write(g, -0.22, 0.34, 0.22, 0.72);
        write(h, 0.22, 0.34, 0.22, 0.72);
      }
    }
  }

  #inspect() {
    if (!this.onCell) return;
    const cell = this.#pointed ?? this.nodes.cell[this.current] ?? null;
    const { open, expanded } = this.onCell.get(cell) ?? { open: [], expanded: [] };
    const taken = (node) => `${node === this.goal ? "the goal," : "expanded"} at step ${this.rank.get(node)}`;
    const status = (node) => (this.rank.get(node) <= this.step ? taken(node) : "on the frontier");
    this.board.outline(this.board.layer("hover"), this.#pointed === null ? [] : [cell], "pointed");
    $("inspected").textContent = cell === null ? "This state" : `Cell ${this.board.nameOf(cell)}`;
    this.#list($("visits"), cell === null ? this.#branch(this.current).slice(-1) : [...expanded, ...open], status);
    if (!$("visits").rows.length) add(add($("visits"), "tr"), "td", "not reached");
  }

  #list(body, listed, name) {
    const { g, h, f } = this.nodes;
    body.replaceChildren();
    for (const node of listed.slice(0, MOST_LISTED)) {
      const row = add(body, "tr");
      for (const text of [name(node), ...[g, h, f].map((values) => this.#figure(values[node], 3))]) add(row, "td", text);
      row.classList.toggle("changed", this.step > 0 && this.nodes.born[node] === this.step);
    }
    if (listed.length > MOST_LISTED) add(add(body, "tr"), "td", `and ${grouped(listed.length - MOST_LISTED)} more`);
  }

  #figure(value, decimals) {
    return value === null ? "\u221e" : String(Number(value.toFixed(decimals)));
  }

  #placeOf(node) {
    const { cell, move, parent } = this.nodes;
    if (!this.hasAgent && parent[node] !== null) return this.#wayTo(node, 4);
    const by = parent[node] === null ? "start" : `by ${this.labels[move[node]]}`;
    return cell[node] === null ? by : `${this.board.nameOf(cell[node])} ${by}`;
  }

  // The last few moves that lead to a node.
  #wayTo(node, most) {
    const moves = this.#branch(node).slice(1).map((at) => this.labels[this.nodes.move[at]]);
    return (moves.length > most ? ["\u2026", ...moves.slice(-most)] : moves).join(" ");
  }

  #branch(node) {
    const branch = [];
    for (let at = node; at !== null && at < this.nodes.cell.length; at = this.nodes.parent[at]) branch.push(at);
    return branch.reverse();
  }
}
