import type { Gpu } from "../gpu/gpu";
import type { Host, Model } from "../runtime/host";

/** A sky or picture that loads in the background, one step at a time. See widgets/base/assets.py. */
export abstract class Asset {
  /** Each is called when it has improved or failed. */
  readonly users = new Set<() => void>();
  /** Why it cannot be shown. */
  error = "";
  protected model?: Model;
  #life = new AbortController();
  protected readonly signal = this.#life.signal;
  #loading = false;

  constructor(
    protected readonly gpu: Gpu,
    protected readonly host: Host,
    id: string,
  ) {
    void this.#run(async () => {
      this.model = await host.model(id);
      this.model.on("full", () => this.refresh(), this.signal);
      this.model.on("lighting", () => this.announce(), this.signal);
      this.model.on("error", () => this.announce(), this.signal);
    });
  }

  /** Whether nothing better is coming. */
  get settled() {
    return Boolean(this.error || (!this.#loading && this.model?.get("full") && !this.nextStep()));
  }

  /** The next step that is wanted and possible, if any. */
  protected abstract nextStep(): (() => Promise<void>) | undefined;

  protected refresh() {
    const step = !this.#loading && !this.error && this.model && this.nextStep();
    if (step) void this.#run(step);
  }

  async #run(step: () => Promise<void>) {
    this.#loading = true;
    try {
      await step();
    } catch (error) {
      this.error = (error as Error).message;
    }
    this.#loading = false;
    if (this.signal.aborted) return;
    this.refresh();
    this.announce();
  }

  protected announce() {
    this.error ||= (this.model?.get("error") as string) ?? "";
    for (const user of this.users) user();
  }

  dispose() {
    this.#life.abort();
  }
}
