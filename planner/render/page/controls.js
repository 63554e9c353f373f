// The buttons, the scrubber and the keys that step through a timeline.
// A timeline has `last`, `show(step)` and `stops`, the steps that `[` and `]` go to.

const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 1024]; // Steps a second.
const LONGEST_PLAY = 40; // Seconds, at the speed that a timeline starts with.

class Controls {
  timeline = null;
  step = 0;
  onRest = () => {};
  #timer = null;

  constructor() {
    for (const speed of SPEEDS) add($("speed"), "option", `${speed} a second`).value = speed;
    $("first").addEventListener("click", () => this.jump(0));
    $("back").addEventListener("click", () => this.jump(this.step - 1));
    $("play").addEventListener("click", () => this.toggle());
    $("next").addEventListener("click", () => this.jump(this.step + 1));
    $("last").addEventListener("click", () => this.jump(Infinity));
    $("scrubber").addEventListener("input", () => this.jump(Number($("scrubber").value)));
    $("speed").addEventListener("change", () => this.changeSpeed(0));
    const keys = {
      " ": () => this.toggle(),
      ArrowLeft: (shift) => this.jump(this.step - (shift ? 10 : 1)),
      ArrowRight: (shift) => this.jump(this.step + (shift ? 10 : 1)),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      "[": () => this.jump(this.timeline.stops.findLast((at) => at < this.step) ?? 0),
      "]": () => this.jump(this.timeline.stops.find((at) => at > this.step) ?? Infinity),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    };
    onKeys((key) => this.timeline && Object.hasOwn(keys, key) && keys[key]);
  }

  attach(timeline, step = 0) {
    this.pause();
    this.timeline = timeline;
    if (!timeline) return;
    $("scrubber").max = timeline.last;
    $("speed").value = SPEEDS.find((speed) => speed >= 4 && speed * LONGEST_PLAY >= timeline.last) ?? SPEEDS.at(-1);
    this.changeSpeed(0);
    this.show(step);
  }

  show(wanted) {
    if (!this.timeline) return;
    const { last } = this.timeline;
    this.step = $("scrubber").value = clamp(wanted, 0, last);
    // A button that is really disabled would lose the focus, and the next space would start playing.
    const idle = { first: !this.step, back: !this.step, play: !last, next: this.step === last, last: this.step === last };
    for (const [id, value] of Object.entries(idle)) $(id).setAttribute("aria-disabled", value);
    this.timeline.show(this.step);
  }

  jump(wanted) {
    this.show(wanted);
    this.pause();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    $("play").textContent = "Play";
    this.onRest();
  }

  play() {
    clearInterval(this.#timer);
    if (this.step === this.timeline.last) this.show(0);
    const speed = Number($("speed").value);
    const stride = Math.ceil(speed / 32);
    $("play").textContent = "Pause";
    this.#timer = setInterval(
      () => {
        this.show(this.step + stride);
        if (this.step === this.timeline.last) this.pause();
      },
      (1000 * stride) / speed,
    );
  }

  toggle() {
    if (this.#timer === null && this.timeline?.last > 0) this.play();
    else this.pause();
  }

  changeSpeed(by) {
    $("speed").selectedIndex = clamp($("speed").selectedIndex + by, 0, SPEEDS.length - 1);
    $("picture").style.setProperty("--glide", `${Math.min(160, 1000 / $("speed").value)}ms`);
    if (this.#timer !== null) this.play();
  }
}
