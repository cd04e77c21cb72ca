// Pointer positions to line segments. Pure geometry.

/** A turn sharper than this, in radians, is a corner and not part of a curve. */
const CORNER = 1.2;
/** A pointer that rested this many milliseconds starts off in a new direction. */
const REST = 250;
/** How far, in canvas heights, a segment may stray from the curve it stands for. */
const TOLERANCE = 0.001;

interface Point {
  x: number;
  y: number;
  time: number;
}

/** One pointer's path, from when it comes onto the canvas until it leaves. */
export class Stroke {
  #before?: Point;
  #last?: Point;

  /**
   * Extend the path to a point. A fast pointer gives few points, so the path bends on as it was bending,
   * along an arc that ends at the point: nothing waits for the next event.
   * Places are in canvas heights, and time in milliseconds. Returns segments as x0, y0, x1, y1; at first, a dot.
   */
  to(x: number, y: number, time: number) {
    const [before, last] = [this.#before, this.#last];
    if (last?.x === x && last?.y === y) return [[x, y, x, y]];
    [this.#before, this.#last] = [last, { x, y, time }];
    if (!last) return [[x, y, x, y]];

    const [dx, dy] = [x - last.x, y - last.y];
    const length = Math.hypot(dx, dy);
    let bend = 0; // The angle between the arc and its chord, at either end.
    if (before && time - last.time < REST) {
      const [px, py] = [last.x - before.x, last.y - before.y];
      const turn = Math.atan2(px * dy - py * dx, px * dx + py * dy);
      const earlier = Math.hypot(px, py);
      // A short step says little about the direction of a long one.
      if (Math.abs(turn) < CORNER) bend = turn * Math.min(length / (earlier + length), earlier / length);
    }
    const bulge = Math.tan(bend / 2) / 2; // The arc's height over its chord's length.
    const pieces = Math.max(1, Math.ceil(Math.sqrt((Math.abs(bulge) * length) / TOLERANCE)));
    const at = (t: number) => {
      const out = 4 * t * (1 - t) * bulge;
      return [last.x + dx * t + dy * out, last.y + dy * t - dx * out];
    };
    return Array.from({ length: pieces }, (_, i) => [...at(i / pieces), ...at((i + 1) / pieces)]);
  }
}
