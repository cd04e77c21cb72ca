// Something that changes with time, for one widget. The widget has the clock, and tells each of its feeds the time.

import type { Texture } from "three";
import type { Size } from "../gpu/gpu";
import { Listeners } from "../platform/listeners";
import { Asset } from "./asset";

/** It is `settled` when it holds what belongs to the time that it was told, or anything at all while that runs. */
export abstract class Feed extends Asset {
  /** What it shows just now, with its top row at v = 0. Read it as late as can be. */
  abstract readonly picture?: Size & { texture: Texture };
  /** Rises whenever that changes. */
  version = 0;
  /** Seconds into it. */
  time = 0;
  #changed = new Listeners();
  #ahead?: { key: unknown; stop: AbortController };

  /** `isRunning` says that time is passing, so that it should keep up, and need not be exact. */
  abstract cue(time: number, isRunning: boolean): void;

  /** Go to a time exactly, however long that takes. */
  async reach(time: number, signal: AbortSignal) {
    this.cue(time, false);
    while (!this.settled) await this.#changed.next(signal);
    if (this.error) throw new Error(this.error);
  }

  /** It loads as it is cued. */
  async start() {}

  protected async load() {}

  protected announce() {
    this.#changed.call();
    super.announce();
  }

  /** Start work that lasts until it is called with another key. */
  protected replan(key: unknown, start: (signal: AbortSignal) => void) {
    if (this.#ahead && this.#ahead.key === key) return;
    this.#ahead?.stop.abort();
    this.#ahead = { key, stop: new AbortController() };
    start(this.#ahead.stop.signal);
  }

  dispose() {
    this.#ahead?.stop.abort();
    super.dispose();
    this.settled = true;
    this.#changed.call();
  }
}

/** Things that are loaded by their numbers, of which only those that are wanted are kept. */
export class Window<Value> {
  #slots = new Map<number, { value?: Value; error?: string; isUrgent: boolean; stop: AbortController }>();

  constructor(
    readonly load: (number: number, isUrgent: boolean, signal: AbortSignal) => Promise<Value>,
    readonly onLoad: () => void,
    readonly discard: (value: Value) => void = () => {},
  ) {}

  get(number: number) {
    return this.#slots.get(number);
  }

  /** Whether it has loaded or failed. */
  has(number: number) {
    return Boolean(this.get(number)?.value ?? this.get(number)?.error);
  }

  keep(urgent: number[], later: number[] = []) {
    for (const [number, { value, isUrgent, stop }] of this.#slots) {
      const isHurried = urgent.includes(number) && !isUrgent && !this.has(number);
      if (!isHurried && (urgent.includes(number) || later.includes(number))) continue;
      this.#slots.delete(number);
      stop.abort();
      if (value) this.discard(value);
    }
    for (const number of [...urgent, ...later])
      if (!this.#slots.has(number)) void this.#fill(number, urgent.includes(number));
  }

  async #fill(number: number, isUrgent: boolean) {
    const stop = new AbortController();
    const slot = this.#slots.set(number, { isUrgent, stop }).get(number)!;
    try {
      slot.value = await this.load(number, isUrgent, stop.signal);
      if (stop.signal.aborted) this.discard(slot.value);
    } catch (error) {
      slot.error = (error as Error).message;
    }
    if (!stop.signal.aborted) this.onLoad();
  }
}
