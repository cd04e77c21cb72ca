// Keeps a slow shader from freezing the page.
//
// A draw call cannot be interrupted, and the browser paints the notebook on the same GPU. So the guard times each of
// the users' programs. Quick draws go straight through. A slow one is drawn in bands, with a wait after each.

import type { Rect } from "./gpu";

/** Milliseconds of GPU work in a band. Up to twice that is left whole: halving it would cost a copy, for little. */
const SLICE = 80;
/** As shares of a draw: the first band of an untimed program, the most that it may grow to, and the least for any. */
const [FIRST_BAND, WIDEST_TRIAL, THINNEST] = [1 / 64, 1 / 4, 1 / 256];
/** A band has at least this many pixels, and any draw costs as much: each takes a wait or a call, however small. */
const MIN_PIXELS = 1024;

/** What a program costs, in milliseconds a pixel. Infinity until it has been timed. */
export interface Cost {
  perPixel: number;
}

export interface Draw {
  cost: Cost;
  area: Rect;
  draw(scissor: Rect): void;
}

const pixels = ({ area }: Draw) => Math.max(area.width * area.height, MIN_PIXELS);
const estimate = (draw: Draw) => draw.cost.perPixel * pixels(draw);

export class Guard {
  #idle: () => Promise<void>;
  /** The draws since the last `finish`. */
  #batch?: { costs: Set<Cost>; estimate: number; began: number };
  /** The estimate of all unfinished work, and when the GPU last caught up. */
  #unfinished = 0;
  #finishedAt = 0;
  #turn: Promise<unknown> = Promise.resolve();

  /** `idle` waits until the GPU has caught up. */
  constructor(idle: () => Promise<void>) {
    this.#idle = idle;
  }

  /** Whether a draw may be done in one piece. If so, wait until the GPU has room for it. */
  async admits(draw: Draw) {
    if (estimate(draw) <= 2 * SLICE && this.#unfinished + estimate(draw) > 2 * SLICE) await this.finish();
    return estimate(draw) <= 2 * SLICE;
  }

  /** Do a draw that has been admitted. */
  drawNow(draw: Draw) {
    this.#batch ??= { costs: new Set(), estimate: 0, began: performance.now() };
    const time = Math.min(estimate(draw), 2 * SLICE);
    this.#batch.costs.add(draw.cost);
    this.#batch.estimate += time;
    this.#unfinished += time;
    draw.draw(draw.area);
  }

  /** Do any draw, at a pace that leaves the page usable. */
  async run(draw: Draw, signal: AbortSignal) {
    const whole = await this.admits(draw);
    signal.throwIfAborted();
    if (whole) this.drawNow(draw);
    else await this.#inBands(draw, signal);
  }

  /** Wait for the GPU, and correct the costs of what it was given by how long that really took. */
  async finish() {
    const batch = this.#batch;
    this.#batch = undefined;
    await this.#idle();
    const now = performance.now();
    if (batch) {
      const took = Math.max(1, now - Math.max(batch.began, this.#finishedAt));
      for (const cost of batch.costs) cost.perPixel *= took / batch.estimate;
      this.#unfinished -= batch.estimate;
    }
    this.#finishedAt = now;
  }

  /** The milliseconds that some work takes. Widgets take turns, or each would be timed with the others' bands. */
  #time(work: () => void) {
    const timed = this.#turn.then(async () => {
      const began = performance.now();
      work();
      await this.#idle();
      return performance.now() - began;
    });
    this.#turn = timed.catch(() => {});
    return timed;
  }

  /**
   * What a wait takes with no work in it. Without this, a busy page would make bands thinner for ever.
   * Twice, since a wait that begins as a repaint ends is quick.
   */
  async #lag() {
    return Math.max(await this.#time(() => {}), await this.#time(() => {}));
  }

  async #inBands(draw: Draw, signal: AbortSignal) {
    const { x, y, width, height } = draw.area;
    await this.finish();
    let lag = await this.#lag();
    // Rows differ in cost, so quick bands are no reason for much wider ones.
    const known = Number.isFinite(estimate(draw));
    const widest = () => (known ? (SLICE + lag) / estimate(draw) : WIDEST_TRIAL);
    let share = known ? widest() : FIRST_BAND;
    const times: number[] = [];
    for (let done = 0; done < height;) {
      share = Math.max(share, THINNEST, MIN_PIXELS / pixels(draw));
      const rows = Math.min(height - done, 2 * Math.ceil((share * height) / 2)); // GPUs shade 2 x 2 pixels at a time.
      const took = await this.#time(() => {
        signal.throwIfAborted();
        draw.draw({ x, y: y + done, width, height: rows });
      });
      // A notebook repaints by fits and starts, so a slow band may be the page's doing.
      if (took > SLICE + lag) lag = Math.max(lag, await this.#lag());
      share = Math.min(widest(), share * Math.min(4, (SLICE + lag) / Math.max(took - lag, 1)));
      times.push(took);
      done += rows;
    }
    signal.throwIfAborted();
    draw.cost.perPixel = times.reduce((sum, took) => sum + Math.max(took - lag, 1), 0) / pixels(draw);
  }
}
