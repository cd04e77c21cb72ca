/** Functions to call when something happens. */
export class Listeners<Arguments extends unknown[] = []> {
  #all = new Set<(...values: Arguments) => void>();

  add(listener: (...values: Arguments) => void, signal?: AbortSignal) {
    if (signal?.aborted) return;
    this.#all.add(listener);
    signal?.addEventListener("abort", () => this.#all.delete(listener));
  }

  call(...values: Arguments) {
    for (const listener of [...this.#all]) listener(...values);
  }

  /** Wait for the next call. Rejects if the signal aborts first. */
  next(signal: AbortSignal) {
    const settled = new AbortController();
    return new Promise<void>((resolve, reject) => {
      signal.throwIfAborted();
      this.add(() => resolve(), settled.signal);
      signal.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
    }).finally(() => settled.abort());
  }
}
