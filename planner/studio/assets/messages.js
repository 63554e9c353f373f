// What the studio tells the user: the verdict on the draft, a notice, or a question that must be answered.

const BUSY_DELAY = 150; // Milliseconds. An answer that comes sooner replaces the last one without a flicker.

class Verdict {
  #timer = null;

  show({ mood, headline, detail }) {
    clearTimeout(this.#timer);
    this.#timer = null;
    $("verdict").dataset.mood = mood;
    $("verdict").setAttribute("aria-busy", mood === "busy");
    $("headline").textContent = headline;
    $("detail").textContent = detail;
  }

  wait(doing) {
    this.busy = { mood: "busy", headline: `${doing}\u2026`, detail: "\u00a0" };
    $("verdict").setAttribute("aria-busy", true);
    if ($("verdict").dataset.mood === "busy") this.show(this.busy);
    else this.#timer ??= setTimeout(() => this.show(this.busy), BUSY_DELAY);
  }

  progress(detail) {
    if ($("verdict").dataset.mood === "busy") $("detail").textContent = detail;
  }
}

// `choices` has an action for each button's label.
function addButtons(parent, choices) {
  parent.replaceChildren();
  for (const [label, action] of Object.entries(choices)) add(parent, "button", label).addEventListener("click", action);
}

// Empty text takes the notice away, and so does a click on any of its buttons.
function notify(text, choices = { OK: () => {} }) {
  $("notice").hidden = !text;
  $("notice").firstChild.textContent = text;
  addButtons($("notice").lastChild, choices);
  $("notice").lastChild.onclick = ({ target }) => target.matches("button") && notify("");
}

// Covers the page until `closeDialog`. Escape would otherwise leave the question unanswered.
function openDialog(title, text, choices) {
  $("question").textContent = title;
  $("explanation").textContent = text;
  $("sides").replaceChildren();
  addButtons($("answers"), choices);
  $("dialog").onclose = () => $("dialog").showModal();
  $("dialog").showModal();
}

function closeDialog() {
  $("dialog").onclose = null;
  $("dialog").close();
}

// Gives the position of the label that was chosen.
function choose(title, text, labels) {
  return new Promise((answer) => {
    const pick = (index) => () => {
      closeDialog();
      answer(index);
    };
    openDialog(title, text, Object.fromEntries(labels.map((label, index) => [label, pick(index)])));
  });
}

// Adds a text to the open dialog. Each part is a text, and whether to mark it.
function addSide(heading, parts) {
  const side = add($("sides"), "div");
  add(side, "h3", heading);
  const pane = add(side, "pre");
  for (const [text, isMarked] of parts) add(pane, isMarked ? "mark" : "span", text);
  if (pane.querySelector("mark")) reveal(pane, pane.querySelector("mark"));
}
