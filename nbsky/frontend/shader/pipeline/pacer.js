// Gives the GPU its work in slices, so that a slow shader cannot freeze the page.
//
// A draw call cannot be interrupted, and the browser paints the notebook on the same GPU. So the pacer times each
// program. Draws that fit in one slice go straight through, and a slower one is drawn in bands, with a wait after each.
//
//   pacer.run(draws);        // Any iterable of a Pipeline's Draws. It may finish before it returns.
//   if (pacer.busy) ...      // Otherwise `onIdle` is called when it has.

/** Milliseconds of GPU work in a band. Work of up to two is left whole: halving it would cost a copy, for little. */
const SLICE = 80;
/** Milliseconds between looks at whether whole draws have finished. Each look costs the page some time. */
const GLANCE = 15;
/** Shares of a pass: the first band of an untimed program, the most it may grow to, and the least for any. */
const [FIRST_BAND, WIDEST_TRIAL, THINNEST] = [1 / 64, 1 / 4, 1 / 256];
/** A band has at least this many pixels: each costs a wait, which a tiny picture is not worth. */
const MIN_PIXELS = 1024;
/** In milliseconds: the most lag that earns longer slices, and the time in which half of it is forgotten. */
const [MAX_LAG, LAG_HALF_LIFE] = [3000, 3000];

/** Every so many bands, the lag is measured. */
const LAG_CHECK = 5;

/** Slices take turns, or each would be timed with the others' work in it. */
let turn = Promise.resolve();
/**
 * The part of a wait that is there however thin the band: other widgets, or a busy machine. Slices grow by it,
 * or bands would get thinner for ever and a frame would take minutes.
 */
let noted = { lag: 0, at: 0 };
const lag = () => noted.lag * 0.5 ** ((performance.now() - noted.at) / LAG_HALF_LIFE);
const noteLag = (seen) => (noted = { lag: Math.min(MAX_LAG, Math.max(seen, lag())), at: performance.now() });

const pixels = ({ size }) => size.width * size.height;

/** Runs draws at a pace that leaves the page usable. */
export class Pacer {
  /** Milliseconds a pixel, by program. */
  #costs = new WeakMap();
  /** What has gone to the GPU untimed: its programs, its estimate, and when it began. */
  #batch = null;
  #job = null;

  /**
   * @param {import("../../gpu/gpu.js").Gpu} gpu The context.
   * @param {(error?: Error) => void} onIdle Called when a run that could not finish at once has ended.
   */
  constructor(gpu, onIdle) {
    Object.assign(this, { gpu, onIdle });
  }

  /** @returns {boolean} Whether a run is under way. */
  get busy() {
    return this.#job !== null;
  }

  /** Time every program afresh: something has changed that may make them much slower. */
  distrust() {
    this.#costs = new WeakMap();
  }

  /** Stop after the slice that the GPU has. */
  cancel() {
    this.#job?.abort();
    this.#job = null;
  }

  /**
   * @param {import("./pipeline.js").Draw} draw Some work.
   * @returns {boolean} Whether `run` would do it at once.
   */
  fits(draw) {
    return (this.#batch?.estimate ?? 0) + this.#estimate(draw) <= this.#slice + SLICE;
  }

  /** @param {Iterable<import("./pipeline.js").Draw>} draws Do these in order, when not `busy`. */
  run(draws) {
    const rest = draws[Symbol.iterator]();
    const opened = !this.#batch;
    const next = this.#fill(rest.next(), rest);
    // Timed after the frame has been handed over, which is part of its cost.
    if (opened && this.#batch) queueMicrotask(() => this.#time());
    if (next.done) return;
    const job = (this.#job = new AbortController());
    const ended = (error) => {
      if (job.signal.aborted) return;
      this.#job = null;
      this.onIdle(error);
    };
    this.#continue(next, rest, job.signal).then(ended, ended);
  }

  get #slice() {
    return SLICE + 1.5 * lag();
  }

  #estimate(draw) {
    return (this.#costs.get(draw.program) ?? Infinity) * pixels(draw);
  }

  /** Draw what fits in this slice. Returns the first that does not. */
  #fill(next, rest) {
    for (; !next.done && this.fits(next.value); next = rest.next()) {
      const draw = next.value;
      this.#batch ??= { programs: new Set(), estimate: 0, began: performance.now() };
      this.#batch.programs.add(draw.program);
      this.#batch.estimate += this.#estimate(draw);
      draw.draw();
      draw.finish?.();
    }
    return next;
  }

  /** Wait for the batch, and correct the costs of its programs by how long it really took. */
  async #time() {
    if (!this.#batch) return;
    const { programs, estimate, began } = this.#batch;
    const costs = this.#costs;
    this.#batch = null;
    const correction = (await this.#since(began, GLANCE)) / estimate;
    for (const program of programs) if (costs.has(program)) costs.set(program, costs.get(program) * correction);
  }

  /** The milliseconds from `began` until the GPU has caught up. */
  async #since(began, interval = 2) {
    await this.gpu.fence().wait(interval);
    return Math.max(1, performance.now() - began);
  }

  /** Do `work` when no other pacer has a slice on the GPU. */
  #inTurn(signal, work) {
    const done = turn.then(() => (signal.throwIfAborted(), work()));
    turn = done.catch(() => {});
    return done;
  }

  async #continue(next, rest, signal) {
    await this.#time();
    while (!next.done) {
      if (this.fits(next.value)) {
        await this.#inTurn(signal, () => ((next = this.#fill(next, rest)), this.#time()));
      } else {
        await this.#inBands(next.value, signal);
        next = rest.next();
      }
    }
  }

  async #inBands(draw, signal) {
    const { width, height } = draw.size;
    const known = this.#costs.has(draw.program);
    // Rows differ in cost, so quick bands are no reason for much wider ones.
    const widest = () => (known ? this.#slice / this.#estimate(draw) : WIDEST_TRIAL);
    let share = known ? widest() : FIRST_BAND;
    let [total, count, before] = [0, 0, { rows: 0, spent: 0 }];
    for (let y = 0; y < height; y += before.rows) {
      share = Math.max(share, THINNEST, MIN_PIXELS / pixels(draw));
      // GPUs shade 2 x 2 pixels at a time.
      const rows = Math.min(height - y, 2 * Math.ceil((share * height) / 2));
      const spent = await this.#inTurn(signal, () => {
        const began = performance.now();
        draw.draw({ x: 0, y, width, height: rows });
        return this.#since(began);
      });
      // Whatever a thinner band failed to save was not the shader's doing.
      if (rows < before.rows && spent > this.#slice) {
        const saved = Math.max(0, before.spent - spent) / (before.rows - rows);
        noteLag(Math.min(before.spent, spent - saved * rows));
      }
      // Bands of equal width say nothing about lag, but a wait for no work does.
      if (++count % LAG_CHECK === 0) noteLag(await this.#inTurn(signal, () => this.#since(performance.now())));
      share = Math.min(widest(), share * Math.min(4, (this.#slice - lag()) / Math.max(1, spent - lag())));
      total += Math.max(spent - lag(), spent / 4);
      before = { rows, spent };
    }
    signal.throwIfAborted();
    this.#costs.set(draw.program, total / pixels(draw));
    draw.finish?.();
  }
}
