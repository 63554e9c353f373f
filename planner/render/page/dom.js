"use strict";

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const grouped = (number) => number.toLocaleString("en", { maximumFractionDigits: 3 });

// Text goes in through textContent only, so that names from a user's files stay text.
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function addShape(parent, tag, attributes = {}, text = "") {
  const child = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return child;
}

// Unlike scrollIntoView, this leaves the panes around the list where they are.
function reveal(list, item) {
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}

// After a choice from a menu, the keys go back to the board.
document.addEventListener("change", ({ target }) => target.matches("select, input[type=text]") && target.blur());

// Runs the action that `keys(event.key)` gives, unless the key belongs to the browser or to what has the focus.
function onKeys(keys) {
  document.addEventListener("keydown", (event) => {
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const typing = event.target.matches("textarea, input[type=text], dialog, dialog *");
    const pressing = (event.key === " " || event.key === "Enter") && event.target.matches("button, a, select");
    const action = keys(event.key);
    if (shortcut || typing || pressing || !action || event.defaultPrevented) return;
    event.preventDefault();
    if (event.target.matches("select")) event.target.blur(); // Its menu was closed without a new choice.
    action(event.shiftKey);
  });
}
