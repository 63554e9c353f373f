"use strict";

const $ = (id) => document.getElementById(id);
const story = JSON.parse($("story").textContent);
const lastStep = story.moves.length - 1;
const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 128, 256]; // Steps a second.
const LONGEST_PLAY = 40; // Seconds, at the speed that the page starts with.

let step = 0;
let timer = null;

// Text goes in through textContent only, so that names from a user's files stay text.
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

const timed = [...$("picture").querySelectorAll("[data-first], [data-last]")].map((node) => ({
  node,
  first: Number(node.dataset.first ?? 0),
  last: Number(node.dataset.last ?? lastStep),
}));
const tracked = [...$("picture").querySelectorAll("[data-track]")];

const variables = story.variables.map(([name, history]) => {
  const row = add($("variables"), "tr");
  add(row, "th", name);
  return { row, cell: add(row, "td"), history };
});

const events = story.events.map(([at, when, text, failed], index) => {
  const item = add($("events"), "li");
  const button = add(item, "button");
  add(button, "b", index + 1);
  add(button, "span", text);
  add(button, "small", when);
  item.classList.toggle("failed", failed);
  button.addEventListener("click", () => jump(at));
  return { item, at };
});

function show(wanted) {
  const next = Math.max(0, Math.min(lastStep, wanted));
  $("picture").classList.toggle("gliding", Math.abs(next - step) === 1);
  step = next;
  for (const entry of timed) {
    const shown = entry.first <= step && step <= entry.last;
    if (shown !== entry.shown) entry.node.style.display = (entry.shown = shown) ? "" : "none";
  }
  for (const node of tracked) {
    const [x, y, degrees] = story.tracks[node.dataset.track][step];
    node.style.transform = `translate(${x}px, ${y}px) rotate(${degrees}deg)`;
  }
  for (const { row, cell, history } of variables) {
    const latest = history.findLast(([from]) => from <= step);
    row.hidden = !latest;
    cell.textContent = latest?.[1] ?? "";
    row.classList.toggle("changed", step > 0 && latest?.[0] === step);
  }
  for (const { item, at } of events) {
    item.classList.toggle("ahead", at > step);
    item.classList.toggle("now", at === step);
    if (at === step) $("happenings").scrollTop = item.offsetTop - $("happenings").clientHeight / 2;
  }
  const noun = story.noun[0].toUpperCase() + story.noun.slice(1);
  $("position").textContent = `${noun} ${step} of ${lastStep}`;
  $("summary").textContent = `${step ? `Played ${story.moves[step]}` : "At the start"}, cost ${story.costs[step]}`;
  $("note").textContent = story.notes[step];
  $("scrubber").value = step;
  $("first").disabled = $("back").disabled = step === 0;
  $("last").disabled = $("next").disabled = step === lastStep;
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function play() {
  pause();
  if (step === lastStep) show(0);
  const speed = Number($("speed").value);
  const stride = Math.ceil(speed / 32);
  $("play").textContent = "Pause";
  timer = setInterval(() => {
    show(step + stride);
    if (step === lastStep) pause();
  }, (1000 * stride) / speed);
}

function toggle() {
  if (timer === null && lastStep > 0) play();
  else pause();
}

function jump(wanted) {
  pause();
  show(wanted);
}

function changeSpeed(by) {
  $("speed").selectedIndex = Math.max(0, Math.min(SPEEDS.length - 1, $("speed").selectedIndex + by));
  $("picture").style.setProperty("--glide", `${Math.min(250, 1000 / $("speed").value)}ms`);
  if (timer !== null) play();
}

const KEYS = {
  " ": toggle,
  ArrowLeft: (shift) => jump(step - (shift ? 10 : 1)),
  ArrowRight: (shift) => jump(step + (shift ? 10 : 1)),
  Home: () => jump(0),
  End: () => jump(lastStep),
  "[": () => jump(events.findLast(({ at }) => at < step)?.at ?? 0),
  "]": () => jump(events.find(({ at }) => at > step)?.at ?? lastStep),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

document.addEventListener("keydown", (event) => {
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (shortcut || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault(); // Or the control that has the focus would act on the key too.
  KEYS[event.key](event.shiftKey);
});
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

$("first").addEventListener("click", () => jump(0));
$("back").addEventListener("click", () => jump(step - 1));
$("play").addEventListener("click", toggle);
$("next").addEventListener("click", () => jump(step + 1));
$("last").addEventListener("click", () => jump(lastStep));
$("scrubber").addEventListener("input", () => jump(Number($("scrubber").value)));
$("speed").addEventListener("change", () => changeSpeed(0));

for (const speed of SPEEDS) add($("speed"), "option", `${speed} a second`).value = speed;
$("speed").value = SPEEDS.find((speed) => speed >= 4 && speed * LONGEST_PLAY >= lastStep) ?? SPEEDS.at(-1);
$("scrubber").max = lastStep;
$("play").disabled = lastStep === 0;
$("happenings").hidden = events.length === 0;
changeSpeed(0);
show(0);
