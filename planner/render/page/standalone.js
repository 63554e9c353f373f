// Starts a page that was written to a file. Its address keeps the step, for links and for the Back button.

const story = JSON.parse($("story").textContent);
const board = new Board();
const controls = new Controls();
const stepInAddress = () => Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0);
const timeline = story.search ? new SearchView(board, story) : new Replay(board, story, (at) => controls.jump(at));
let pending = null;

function remember() {
  clearTimeout(pending);
  if (controls.step !== stepInAddress()) history.replaceState(null, "", `#step=${controls.step}`);
}

controls.attach(timeline, stepInAddress());
// Browsers limit how often an address may change.
controls.onRest = () => {
  clearTimeout(pending);
  pending = setTimeout(remember, 150);
};
addEventListener("beforeunload", remember);
addEventListener("hashchange", () => controls.jump(stepInAddress()));
addEventListener("pageshow", () => controls.jump(controls.step));
