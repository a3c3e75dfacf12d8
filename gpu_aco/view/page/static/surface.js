// A canvas that stays sharp at any size, and repaints at most once a screen frame.

export class Surface {
  #pending = false;

  /** `paint(pen, colour)` draws in CSS pixels; `colour("tour")` is the theme's `--tour`. */
  constructor(canvas, paint) {
    Object.assign(this, { canvas, paint });
    new ResizeObserver(() => this.refresh()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.refresh());
  }

  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  refresh() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      [this.canvas.width, this.canvas.height] = this.size.map((side) => Math.round(side * devicePixelRatio));
      const pen = this.canvas.getContext("2d");
      const style = getComputedStyle(this.canvas);
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `11px ${style.fontFamily}`;
      this.paint(pen, (name) => style.getPropertyValue(`--${name}`));
    });
  }
}
