/** Something that loads in the background. See widgets/transport/assets.py. */
export abstract class Asset {
  /** Each is called when it has improved or failed. */
  readonly users = new Set<() => void>();
  /** Why it cannot be shown. */
  error = "";
  /** Whether nothing better is coming. */
  settled = false;
  /** The GPU memory that it takes, if it is detail that a sky can do without, and whether there was none to be had. */
  bytes = 0;
  refused = false;
  #life = new AbortController();
  readonly signal = this.#life.signal;

  /** How far some long work has got. */
  get progress(): { text: string; share: number } | undefined {
    return undefined;
  }

  protected abstract load(): Promise<void>;

  async start(hasRoom: boolean) {
    this.refused = !hasRoom;
    try {
      if (hasRoom) await this.load();
    } catch (error) {
      // A notebook that was saved just after a reload may lack some detail.
      this.refused = this.bytes > 0 && (error as Error).name === "NotFoundError";
      if (!this.refused) this.error = (error as Error).message;
    }
    if (this.refused) this.bytes = 0;
    this.settled = true;
    this.announce();
  }

  protected announce() {
    for (const user of this.users) user();
  }

  dispose() {
    this.#life.abort();
  }
}
