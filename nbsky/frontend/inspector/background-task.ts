/** Work that follows a moving picture without holding it up. It rests between turns, and always does the latest. */
export class BackgroundTask {
  #wanted = false;
  #urgent = false;
  #working = false;
  #wake?: () => void;
  /** Milliseconds that the last turn took. */
  #took = 0;

  /** It rests for `share` times as long as a turn takes, and at least `least` milliseconds. */
  constructor(
    readonly work: () => Promise<void>,
    readonly least: number,
    readonly share: number,
  ) {}

  /** An `urgent` turn, which the user is waiting for, cuts the rest short. */
  async request(urgent = false) {
    this.#wanted = true;
    this.#urgent ||= urgent;
    if (urgent) this.#wake?.();
    if (this.#working) return;
    this.#working = true;
    while (this.#wanted) {
      const [began, before] = [performance.now(), this.#took];
      this.#wanted = this.#urgent = false;
      // What it was reading may have been freed meanwhile, or lost with the context. Another request then follows.
      await this.work().catch((error: Error) => error.name !== "AbortError" && console.error(error));
      this.#took = performance.now() - began;
      // One slow turn, as when a program is compiled, is no reason for a long rest.
      const rest = this.#urgent ? 0 : Math.max(this.least, this.share * Math.min(before, this.#took));
      await new Promise<void>((wake) => setTimeout((this.#wake = wake), rest));
    }
    this.#working = false;
  }
}
