/** The frames that a stage has given the GPU, and that the GPU has not finished. */
export class Backlog {
  #fences = [];
  #watched = false;

  /** @returns {number} How many there are. */
  get length() {
    this.#fences = this.#fences.filter((fence) => !fence.done);
    return this.#fences.length;
  }

  /** @param {import("../gpu/gpu.js").Gpu} gpu It has just been given a frame. */
  add(gpu) {
    this.#fences.push(gpu.fence());
  }

  /** @param {() => void} callback Called when the oldest is finished, unless an earlier call is waiting for that. */
  async whenShorter(callback) {
    if (this.#watched) return;
    this.#watched = true;
    await this.#fences[0].wait();
    this.#watched = false;
    callback();
  }

  /** Forget them all. */
  clear() {
    this.#fences.splice(0).forEach((fence) => fence.dispose());
  }
}
