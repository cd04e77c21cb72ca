/** In milliseconds: the most that slow frames can delay the first quick one after them. */
const MAX_PATIENCE = 100;

/** The frames that a stage has given the GPU, and that the GPU has not finished. */
export class Backlog {
  #fences = [];
  #watched = false;
  /** In milliseconds: when the latest was given, and how long the last two that were waited for took. */
  #addedAt = 0;
  #took = [0, 0];

  /** @returns {number} How many there are. */
  get length() {
    this.#fences = this.#fences.filter((fence) => !fence.done);
    return this.#fences.length;
  }

  /** @param {import("../gpu/gpu.js").Gpu} gpu It has just been given a frame. */
  add(gpu) {
    this.#fences.push(gpu.fence());
    this.#addedAt = performance.now();
  }

  /** @param {() => void} callback Called when the oldest is finished, unless an earlier call is waiting for that. */
  async whenShorter(callback) {
    if (this.#watched) return;
    this.#watched = true;
    const [oldest] = this.#fences;
    // Each look takes from a software renderer, so there are none until the frame is nearly due.
    const due = this.#addedAt + 0.85 * Math.min(...this.#took, MAX_PATIENCE);
    await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    const overslept = oldest.done;
    await oldest.wait();
    this.#took = [this.#took[1], overslept ? 0 : performance.now() - this.#addedAt];
    this.#watched = false;
    callback();
  }

  /** Forget them all. */
  clear() {
    this.#fences.splice(0).forEach((fence) => fence.dispose());
  }
}
