// A reel that comes a frame at a time: a sequence, an animation, or a video in the headless browser.

import { Feed, Window } from "./feed";
import type { Disposable, Realise } from "./picture";
import type { Reel } from "./reel";
import { PRIORITY } from "./requests";

/** While it runs: how many frames are kept ready to draw, and how many are fetched. */
const [READY, FETCHED] = [4, 600];

export class Frames<Value extends Disposable, Note> extends Feed {
  /** The frame that was asked for, or until that has loaded, the last that did. */
  shown?: { index: number; value: Value };
  /** Why each frame that has been tried cannot be shown. */
  readonly faults = new Map<number, string>();
  #wanted?: number;
  #window: Window<Value>;

  /** Unless it `skips` them, a frame that cannot be read is an error. */
  constructor(
    readonly reel: Reel,
    realise: Realise<Value, Note>,
    readonly skips = false,
  ) {
    super();
    const load = async (index: number, isUrgent: boolean, signal: AbortSignal) => {
      const { note, bytes } = await reel.part<Note>(
        `frame ${index}`,
        isUrgent ? PRIORITY.inView : PRIORITY.next,
        signal,
      );
      return realise(note, bytes);
    };
    const onLoad = () => {
      this.#choose();
      this.announce();
    };
    this.#window = new Window(load, onLoad, (value) => value.dispose());
  }

  get picture() {
    return this.shown?.value as Feed["picture"];
  }

  /** Whether a frame would show at once, or is known not to. */
  isReady(index: number) {
    return this.#window.has(index);
  }

  cue(time: number, isRunning: boolean) {
    this.time = this.reel.wrapped(time);
    this.show(this.reel.frameAt(time), isRunning);
  }

  /** At rest its neighbours are made ready. If it `isShownOtherwise`, only they are. */
  show(index: number, isRunning: boolean, isShownOtherwise = false) {
    const { reel } = this;
    const { length } = reel.info;
    const after = (count: number) =>
      Array.from({ length: Math.min(count, length) }, (_, at) => (index + 1 + at) % length);
    // With no reader, nobody steps back or waits.
    const near = reel.host.size ? [] : isRunning ? after(READY) : [...after(1), (index + length - 1) % length];
    this.#wanted = isShownOtherwise ? undefined : index;
    this.#choose();
    const held = this.shown ? [this.shown.index] : [];
    this.#window.keep(isShownOtherwise ? [] : [index], [...near, ...held]);
    const names = () => after(FETCHED).map((each) => `frame ${each}`);
    this.replan(isRunning && index >> 4, (signal) => isRunning && reel.fetchAhead(names(), signal));
    this.settled ||= isRunning && Boolean(this.shown);
  }

  #choose() {
    const index = this.#wanted;
    const { value, error } = (index !== undefined && this.#window.get(index)) || {};
    if (value && value !== this.shown?.value) {
      this.shown = { index: index!, value };
      this.version++;
    }
    if (error) this.faults.set(index!, error);
    this.error = (!this.skips && error) || "";
    this.settled = index === undefined || Boolean(value ?? error);
  }

  dispose() {
    super.dispose();
    this.#window.keep([]);
  }
}
