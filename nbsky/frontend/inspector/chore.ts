/** Work that follows the picture without holding it up. It rests for longer than it works, and always does the latest. */
export class Chore {
  #wanted = false;
  #working = false;

  /** After each turn it rests for `share` times as long as that took, and at least `least` milliseconds. */
  constructor(
    readonly work: () => Promise<void>,
    readonly least: number,
    readonly share: number,
  ) {}

  async request() {
    this.#wanted = true;
    if (this.#working) return;
    this.#working = true;
    while (this.#wanted) {
      const began = performance.now();
      this.#wanted = false;
      // What it was reading may have been freed meanwhile, or lost with the context. Another request then follows.
      await this.work().catch((error: Error) => error.name !== "AbortError" && console.error(error));
      await new Promise((wake) => setTimeout(wake, Math.max(this.least, this.share * (performance.now() - began))));
    }
    this.#working = false;
  }
}
