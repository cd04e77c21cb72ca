// Gives a browser the segments of one rendition of a video, as it is about to need them. See media/segments.py.

import { lastUpTo, type Reel, type Rendition } from "./reel";
import { PRIORITY } from "./requests";

/** Seconds that the browser is given ahead of the time, and that it keeps on either side of those. */
const [AHEAD, KEPT] = [3, 20];
/** Segments that are fetched ahead. Converting keeps Python busy, so fewer of those. */
const FETCHED = { own: 120, converted: 30 };

/** An iPhone has only the second. */
const Source = (globalThis.MediaSource ?? Reflect.get(globalThis, "ManagedMediaSource")) as
  typeof MediaSource | undefined;

export const canPlay = ({ type }: Rendition) => Boolean(Source?.isTypeSupported(type));

const event = (target: EventTarget, type: string) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export function covers(ranges: TimeRanges, time: number) {
  return Array.from({ length: ranges.length }).some((_, at) => ranges.start(at) <= time && time <= ranges.end(at));
}

/** The names of the segments to fetch, from the one at a time on. */
export function namesFrom(reel: Reel, { name, cuts }: Rendition, time: number) {
  const first = lastUpTo(cuts, reel.frameAt(time));
  const length = Math.min(cuts.length, FETCHED[name === "own" ? "own" : "converted"]);
  return Array.from({ length }, (_, at) => `${name} ${(first + at) % cuts.length}`);
}

export class Segments {
  /** For the element's `src`. */
  readonly url: string;
  /** Why a segment that is needed cannot be had. */
  error = "";
  #source = new Source!();
  #buffer?: SourceBuffer;
  #time = 0;
  #giving?: { segment: number; stop: AbortController };
  #isOver = false;

  /** `onChange` is called when the browser has been given more, or cannot be. `onRefusal`, if it would not take one. */
  constructor(
    readonly reel: Reel,
    readonly rendition: Rendition,
    readonly onChange: () => void,
    readonly onRefusal: () => void,
  ) {
    this.url = URL.createObjectURL(this.#source);
    const start = () => {
      this.#source.duration = reel.duration;
      this.#buffer = this.#source.addSourceBuffer(rendition.type);
      this.#buffer.mode = "sequence"; // A segment's first frame then goes exactly where it is put.
      this.follow(this.#time);
    };
    event(this.#source, "sourceopen")
      .then(start)
      .catch(() => this.#isOver || onRefusal());
  }

  /** Whether a segment that the page has is on its way to the browser. */
  get isGiving() {
    return Boolean(this.#giving && this.reel.has(this.#nameOf(this.#giving.segment)));
  }

  #nameOf(segment: number) {
    return `${this.rendition.name} ${segment}`;
  }

  #startOf(segment: number) {
    return this.reel.startOf(this.rendition.cuts[segment] ?? this.reel.info.length);
  }

  #segmentAt(time: number) {
    return time < this.reel.duration
      ? lastUpTo(this.rendition.cuts, this.reel.frameAt(time))
      : this.rendition.cuts.length - 1;
  }

  #isGiven(segment: number) {
    return covers(this.#buffer!.buffered, (this.#startOf(segment) + this.#startOf(segment + 1)) / 2);
  }

  follow(time: number) {
    this.#time = time;
    if (!this.#buffer || this.#isOver || this.#source.readyState === "closed") return;
    const { reel, rendition } = this;
    const first = this.#segmentAt(time);
    // A decoder wants to see a little of the next, however long this one is.
    const last = Math.min(Math.max(first + 1, this.#segmentAt(time + AHEAD)), rendition.cuts.length - 1);
    const segment = Array.from({ length: last + 1 - first }, (_, at) => first + at).find(
      (each) => !this.#isGiven(each),
    );
    const isUrgent = segment !== undefined && segment <= first + 1;
    if (!isUrgent) this.error = "";
    if (this.#giving) return void (this.#giving.segment !== segment && this.#giving.stop.abort());
    if (segment === undefined || (!isUrgent && !reel.canAsk && !reel.has(this.#nameOf(segment)))) return;
    void this.#give(segment, isUrgent, [this.#startOf(first) - KEPT, this.#startOf(last + 1) + KEPT]);
  }

  /** The browser keeps only what lies between `from` and `to`. */
  async #give(segment: number, isUrgent: boolean, [from, to]: number[]) {
    const { reel } = this;
    const { signal } = (this.#giving = { segment, stop: new AbortController() }).stop;
    let bytes;
    try {
      ({ bytes } = await reel.part(this.#nameOf(segment), isUrgent ? PRIORITY.inView : PRIORITY.next, signal));
    } catch (error) {
      this.#giving = undefined;
      if (signal.aborted) return this.follow(this.#time);
      const before = this.error;
      if (isUrgent) this.error = (error as Error).message;
      return this.error === before ? undefined : this.onChange();
    }
    const buffer = this.#buffer!;
    try {
      for (const [start, end] of [
        [0, from],
        [to, reel.duration],
      ].filter(([start, end]) => start < end)) {
        buffer.remove(start, end);
        await event(buffer, "updateend");
      }
      buffer.timestampOffset = this.#startOf(segment);
      buffer.appendBuffer(bytes);
      await event(buffer, "updateend");
      if (!this.#isGiven(segment)) throw new Error("The browser has dropped the segment.");
      // A decoder holds its last frames back until it is told that no more will come.
      if (this.#isGiven(this.rendition.cuts.length - 1)) this.#source.endOfStream();
    } catch {
      return void (this.#isOver || this.onRefusal());
    }
    [this.#giving, this.error] = [undefined, ""];
    this.follow(this.#time);
    if (!this.#isOver) this.onChange();
  }

  dispose() {
    this.#isOver = true;
    this.#giving?.stop.abort();
    URL.revokeObjectURL(this.url);
  }
}
