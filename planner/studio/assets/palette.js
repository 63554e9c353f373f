// The buttons that choose what a gesture on the board does. A tool has an `action`, a `name` and an `icon`.

const toolIcon = (path) => `<svg viewBox="0 0 22 22" aria-hidden="true"><path d="${path}"/></svg>`;
const DRAG = { action: "drag", name: "Drag", icon: toolIcon("M11 3l3 3h-2v4h4V8l3 3-3 3v-2h-4v4h2l-3 3-3-3h2v-4H6v2l-3-3 3-3v2h4V6H8z") };
const WALLS = { action: "walls", name: "Walls", icon: toolIcon("M9.5 2h3v18h-3z") };
const REMOVE = { action: "remove", name: "Remove", icon: toolIcon("M6 4l5 5 5-5 2 2-5 5 5 5-2 2-5-5-5 5-2-2 5-5-5-5z") };
const RESIZERS = [
  { axis: 0, by: 1, name: "Add row", icon: toolIcon("M2 15h18v4H2zM10 3h2v3.5h3.5v2H12V12h-2V8.5H6.5v-2H10z") },
  { axis: 0, by: -1, name: "Remove row", icon: toolIcon("M2 15h18v4H2zM6.5 6.5h9v2h-9z") },
  { axis: 1, by: 1, name: "Add column", icon: toolIcon("M15 2h4v18h-4zM6.5 6.5h2V10H12v2H8.5v3.5h-2V12H3v-2h3.5z") },
  { axis: 1, by: -1, name: "Remove column", icon: toolIcon("M15 2h4v18h-4zM3 10h9v2H3z") },
].map((tool) => ({ action: "resize", ...tool }));

class Palette {
  tool = DRAG;
  #buttons = new Map(); // By tool.
  #listed = "";

  // With no board there are no tools. The chosen tool stays chosen if the new board has it too.
  fill(offered, onRewrite) {
    const tools = offered ? this.#toolsOf(offered) : [];
    const listed = JSON.stringify([tools, offered?.rewritable]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    $("palette").replaceChildren();
    this.#buttons = new Map(tools.map((tool, index) => [tool, this.#addButton(tool, tools[index - 1])]));
    if (offered?.rewritable) add($("palette"), "button", "Paint\u2026").addEventListener("click", onRewrite);
    this.#pick(tools.find(({ name, character }) => name === this.tool.name && character === this.tool.character) ?? DRAG);
  }

  #toolsOf({ palette, things, walls, removable, resizable }) {
    const tools = walls ? [DRAG, WALLS] : [DRAG];
    tools.push(...palette.map((swatch) => ({ action: "paint", ...swatch })));
    tools.push(...things.map((thing) => ({ action: "add", ...thing })));
    if (removable) tools.push(REMOVE);
    if (resizable) tools.push(...RESIZERS);
    return tools;
  }

  #addButton(tool, previous) {
    const button = add($("palette"), "button");
    button.innerHTML = tool.icon;
    button.title = tool.name;
    // A run of letters, such as the cars A to Z, is named once.
    if (tool.name !== previous?.name) add(button, "span", tool.name);
    if (tool.character?.trim()) add(button, "code", tool.character);
    button.addEventListener("click", () => this.#pick(tool));
    return button;
  }

  #pick(chosen) {
    this.tool = chosen;
    for (const [tool, button] of this.#buttons) button.setAttribute("aria-pressed", tool === chosen);
  }
}
