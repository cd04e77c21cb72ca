// The one queue by which a page asks Python for things: a sky's tiles, a film's parts, and bytes that a reloaded page lacks.
// One request is under way at a time, and Python answers each with about one message's worth, so that a slider or a
// cell never waits behind much. The other half is widgets/transport/queue.py.

import { Listeners } from "../platform/listeners";
import type { Model, Request, RequestedPart } from "../platform/host";

/** What is asked for first. */
export const PRIORITY = { inView: 0, needed: 1, next: 2, ahead: 3 };

/** Milliseconds after which a request may have been lost with the connection, and is made again. */
const PATIENCE = 10_000;
/** More parts than one answer is likely to hold. */
const MAX_PARTS = 96;

/** Some parts of one model that somebody is waiting for. */
export interface Wish {
  id: string;
  model: Model;
  priority: number;
  /** The names of those that have not come yet. */
  lacking(): string[];
  /** Whether Python can still answer for them. */
  canAsk(): boolean;
}

export class RequestQueue {
  #wishes = new Set<Wish>();
  #arrived = new Listeners();
  #isAsking = false;

  constructor(readonly request: Request) {}

  /** Wait until a wish lacks nothing. */
  async until(wish: Wish, signal: AbortSignal) {
    if (!wish.lacking().length) return;
    this.#wishes.add(wish);
    queueMicrotask(() => void this.#ask()); // Once all of a frame's wishes are in.
    try {
      while (wish.lacking().length) await this.#arrived.next(signal);
    } finally {
      this.#wishes.delete(wish);
      this.#arrived.call();
    }
  }

  /** Something has come, whether or not it was asked for. */
  noteArrival() {
    this.#arrived.call();
  }

  /** The most pressing wishes that Python can still do something for. */
  get #pressing() {
    const open = [...this.#wishes].filter((wish) => wish.canAsk() && wish.lacking().length);
    const first = Math.min(...open.map(({ priority }) => priority));
    return open.filter(({ priority }) => priority === first);
  }

  async #ask() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      for (let wishes; (wishes = this.#pressing).length;) {
        const parts = wishes.flatMap(({ id, lacking }) => lacking().map((name): RequestedPart => [id, name]));
        await this.#send(wishes[0], parts.slice(0, MAX_PARTS));
        this.#arrived.call();
      }
    } finally {
      this.#isAsking = false;
    }
  }

  /** It goes by way of the first wish's model, which can answer nothing once Python has closed it. */
  async #send(first: Wish, parts: RequestedPart[]) {
    const over = new AbortController();
    const givenUp = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE);
      over.signal.addEventListener("abort", () => clearTimeout(timer));
      this.#arrived.add(() => first.canAsk() || resolve(), over.signal);
    });
    await Promise.race([this.request(first.model, parts, over.signal), givenUp]).finally(() => over.abort());
  }
}

const queues = new WeakMap<Request, RequestQueue>();

/** The page's one queue for a way of asking. */
export function queueFor(request: Request) {
  if (!queues.has(request)) queues.set(request, new RequestQueue(request));
  return queues.get(request)!;
}
