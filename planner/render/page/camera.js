// Zooms and pans the board. Positions are in cells, with (0, 0) at the top left corner of the map.

const LARGEST_CELL = 120; // Pixels.
const FOLLOWING_CELL = 30; // Pixels, at least, while the camera follows the moves.
const DRAWN_TO_SCALE = 20; // The smallest cell, in the picture's units, whose markers fit inside it.
const ZOOM_STEP = 1.6;

class Camera {
  zoom = 1; // 1 shows the whole map.
  centre = [0, 0];
  subject = null; // What the camera follows.
  following = false;
  onChange = () => {};

  constructor() {
    new ResizeObserver(() => this.apply()).observe($("picture"));
    $("zoom-in").addEventListener("click", () => this.zoomIn());
    $("zoom-out").addEventListener("click", () => this.zoomBy(1 / ZOOM_STEP));
    $("fit").addEventListener("click", () => this.fit());
    $("follow").addEventListener("click", () => this.follow(!this.following));
  }

  // `cells` is the map's width and height.
  attach(svg, grid, cells) {
    const resized = grid.rows !== this.grid?.rows || grid.columns !== this.grid?.columns;
    this.svg = svg;
    this.grid = grid;
    this.cells = cells;
    this.extent = ["width", "height"].map((side) => svg.getAttribute(side) / grid.size);
    if (resized) this.fit();
    else this.apply();
  }

  get room() {
    return [$("picture").clientWidth || 1, $("picture").clientHeight || 1];
  }

  get fittingCell() {
    return Math.min(...this.room.map((pixels, axis) => pixels / this.extent[axis]), LARGEST_CELL * 0.8);
  }

  get cellPixels() {
    return this.fittingCell * this.zoom;
  }

  fit() {
    this.zoom = 1;
    this.following = false;
    this.apply();
  }

  follow(wanted) {
    this.following = wanted;
    if (wanted && this.svg) this.zoom = Math.max(this.zoom, FOLLOWING_CELL / this.fittingCell);
    if (wanted && this.subject) this.centre = this.subject;
    this.apply();
  }

  zoomIn() {
    if (this.zoom === 1 && this.subject) {
      this.following = true;
      this.centre = this.subject;
    }
    this.zoomBy(ZOOM_STEP);
  }

  // The point `around` stays where it is on the screen.
  zoomBy(factor, around = this.centre) {
    if (!this.svg) return;
    const zoom = clamp(this.zoom * factor, 1, LARGEST_CELL / this.fittingCell);
    this.centre = around.map((fixed, axis) => fixed + ((this.centre[axis] - fixed) * this.zoom) / zoom);
    this.zoom = zoom;
    this.apply();
  }

  panBy(pixels) {
    if (!this.svg) return;
    this.following = false;
    this.centre = this.centre.map((at, axis) => at - pixels[axis] / this.cellPixels);
    this.apply();
  }

  // The view holds still until the subject nears its edge.
  track(subject) {
    this.subject = subject;
    if (this.following && subject) {
      this.centre = this.centre.map((at, axis) => {
        const slack = (0.25 * this.room[axis]) / this.cellPixels;
        return clamp(at, subject[axis] - slack, subject[axis] + slack);
      });
    }
    this.apply();
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y].map((at, axis) => (at - this.grid.corner[axis]) / this.grid.size);
  }

  apply() {
    if (!this.svg) return;
    const { corner, size } = this.grid;
    // A huge map's markers and margins are drawn larger than its cells, so they shrink as the view zooms in.
    const shrink = Math.min(1, Math.max(size / this.cellPixels, size / DRAWN_TO_SCALE));
    const span = this.room.map((pixels) => pixels / this.cellPixels);
    this.centre = this.centre.map((at, axis) => {
      const cells = this.cells[axis];
      const [low, extent] = [(-shrink * corner[axis]) / size, cells + shrink * (this.extent[axis] - cells)];
      const half = Math.min(span[axis], extent) / 2;
      return clamp(at, low + half, low + extent - half);
    });
    this.from = this.centre.map((at, axis) => at - span[axis] / 2);
    this.to = this.centre.map((at, axis) => at + span[axis] / 2);
    const origin = this.from.map((at, axis) => corner[axis] + at * size);
    this.svg.setAttribute("viewBox", [...origin, ...span.map((cells) => cells * size)].join(" "));
    this.svg.classList.toggle("close", this.cellPixels >= 3);
    this.svg.style.setProperty("--shrink", shrink);
    this.svg.classList.toggle("shrunk", shrink < 1);
    this.svg.classList.toggle("far", this.cellPixels < 0.6 * size);
    $("follow").setAttribute("aria-pressed", this.following);
    this.onChange();
  }
}
