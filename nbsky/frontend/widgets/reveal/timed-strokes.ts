// Strokes that draw themselves, one after another, each at an even speed. Pure geometry.

interface Timed<Brush> {
  /** Points, and how far along the path each is, from 0 to 1. */
  path: number[][];
  marks: number[];
  duration: number;
  brush: Brush;
}

export class TimedStrokes<Brush> {
  #waiting: Timed<Brush>[] = [];
  /** The seconds for which the first has been drawn, and the next of its points. */
  #elapsed = 0;
  #next = 1;

  get drawing() {
    return this.#waiting.length > 0;
  }

  /** `aspect` is the canvas's, so that speed is even on screen. Points may also be directions. */
  add(path: number[][], duration: number, brush: Brush, aspect: number) {
    let length = 0;
    const lengths = path.map(([x, y, z = 0], at) => {
      const [fromX, fromY, fromZ = 0] = path[Math.max(at - 1, 0)];
      return (length += Math.hypot((x - fromX) * aspect, y - fromY, z - fromZ));
    });
    // A dot is held for its duration.
    const course = length
      ? { path, marks: lengths.map((so) => so / length) }
      : { path: [path[0], path[0]], marks: [0, 1] };
    this.#waiting.push({ ...course, duration, brush });
  }

  clear() {
    this.#waiting = [];
    this.#elapsed = 0;
    this.#next = 1;
  }

  /** The segments, each x0, y0, x1, y1, that some more seconds add. */
  advance(seconds: number) {
    const drawn: { brush: Brush; segments: number[][] }[] = [];
    for (let left = seconds; this.drawing;) {
      const stroke = this.#waiting[0];
      const points = [this.#place(stroke)];
      this.#elapsed += left;
      points.push(...this.#passed(stroke), this.#place(stroke));
      drawn.push({ brush: stroke.brush, segments: points.slice(1).map((point, at) => [...points[at], ...point]) });
      left = this.#elapsed - stroke.duration;
      if (left < -1e-9) break;
      this.#waiting.shift();
      this.#elapsed = 0;
      this.#next = 1;
      if (left < 1e-9) break;
    }
    return drawn;
  }

  #passed({ path, marks, duration }: Timed<Brush>) {
    const from = this.#next;
    while (this.#next < path.length - 1 && marks[this.#next] <= this.#elapsed / duration) this.#next++;
    return path.slice(from, this.#next);
  }

  #place({ path, marks, duration }: Timed<Brush>) {
    const [from, to] = [this.#next - 1, this.#next];
    const share = Math.min((this.#elapsed / duration - marks[from]) / (marks[to] - marks[from]) || 0, 1);
    return path[from].map((start, axis) => start + share * (path[to][axis] - start));
  }
}
