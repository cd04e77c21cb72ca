// Plays a video's segments in a <video> element, which follows the widget's clock. See media/segments.py.

import { element } from "../platform/dom";
import { clamp } from "../platform/numbers";
import { Feed } from "./feed";
import { lastUpTo, type Reel, type Rendition } from "./reel";
import { PRIORITY } from "./requests";
import { VideoPicture } from "./video-picture";

/** Seconds that the browser is given ahead of the time, and keeps behind it. */
const [AHEAD, BEHIND] = [3, 20];
/** Segments that are fetched ahead. Converting keeps Python busy, so fewer of those. */
const FETCHED = { own: 120, converted: 30 };
/** Seconds by which it may lead or trail the clock before it seeks, and before it changes its speed to catch up. */
const [LEADS, TRAILS, CLOSE] = [0.3, 1.5, 0.03];
/** Milliseconds without a cue, after which the widget is out of sight. */
const ABANDONED = 1500;

/** An iPhone has only the second. */
const Source = (globalThis.MediaSource ?? Reflect.get(globalThis, "ManagedMediaSource")) as
  typeof MediaSource | undefined;

const event = (target: EventTarget, type: string) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export class VideoFeed extends Feed {
  #video = element("video", { muted: true, playsInline: true, disableRemotePlayback: true });
  #picture = new VideoPicture(this.#video, () => this.version++);
  /** Those that this browser can play, the best first, and the one that it is playing. */
  #renditions: Rendition[];
  #playing?: { rendition: Rendition; source: MediaSource; buffer?: SourceBuffer; isFilling?: boolean };
  #waiting?: { segment: number; stop: AbortController };
  #isRunning = false;
  /** The frame that it was sent to, while it rests. */
  #sought?: number;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly reel: Reel) {
    super();
    this.#renditions = reel.info.renditions!.filter(({ type }) => Source?.isTypeSupported(type));
    for (const type of ["loadedmetadata", "loadeddata", "canplay", "seeked"]) {
      this.#video.addEventListener(type, () => this.#onProgress(), { signal: this.signal });
    }
    this.#video.addEventListener("error", () => this.#giveUp(), { signal: this.signal });
  }

  get picture() {
    return this.#picture.latest;
  }

  /** Whether it cannot play on just now. */
  get isStarved() {
    const { seeking, readyState, ended } = this.#video;
    return !this.error && !ended && (seeking || readyState < HTMLMediaElement.HAVE_FUTURE_DATA);
  }

  get progress() {
    const rendition = this.#playing?.rendition;
    if (!rendition || rendition.name === "own" || !this.reel.canAsk) return undefined;
    const names = this.#coming(rendition);
    const share = names.filter((name) => this.reel.has(name)).length / names.length;
    // Once it is well ahead, nobody is waiting.
    const isAhead = names.slice(0, FETCHED.converted / 2).every((name) => this.reel.has(name));
    return isAhead ? undefined : { text: `Converting ${this.reel.info.name}`, share };
  }

  cue(time: number, isRunning: boolean) {
    [this.time, this.#isRunning] = [this.reel.wrapped(time), isRunning];
    if (!this.#playing && !this.error)
      this.#open(this.#renditions.find((each) => this.reel.has(this.#coming(each)[0])));
    clearTimeout(this.#timer);
    if (isRunning) this.#timer = setTimeout(() => this.#video.pause(), ABANDONED);
    this.#steer();
    void this.#fill();
  }

  #open(rendition = this.#renditions[0]) {
    URL.revokeObjectURL(this.#video.src);
    this.#waiting?.stop.abort();
    this.#playing = this.#sought = undefined;
    if (!rendition) return this.#fail(`this browser cannot play ${this.reel.info.name}.`);
    const playing = (this.#playing = { rendition, source: new Source!() }) as {
      source: MediaSource;
      buffer?: SourceBuffer;
    };
    this.#video.src = URL.createObjectURL(playing.source);
    void event(playing.source, "sourceopen").then(() => {
      playing.source.duration = this.reel.duration;
      playing.buffer = playing.source.addSourceBuffer(rendition.type);
      playing.buffer.mode = "sequence"; // A segment's first frame then goes exactly where it is put.
      void this.#fill();
    });
  }

  /** A browser may take a codec, and yet not at this size. */
  #giveUp() {
    this.#renditions = this.#renditions.filter((each) => each !== this.#playing?.rendition);
    this.#open();
  }

  #fail(why: string) {
    [this.error, this.settled] = [why, true];
    this.announce();
  }

  #onProgress() {
    if (!this.#video.seeking) this.#picture.refresh();
    this.#steer();
    this.announce();
  }

  #steer() {
    const { reel, time } = this;
    const video = this.#video;
    const frame = reel.frameAt(time);
    if (!video.readyState) {
      this.settled = Boolean(this.error);
    } else if (this.#isRunning) {
      const lag = time - video.currentTime;
      const isOff = lag < -LEADS || lag > TRAILS * (video.seeking ? 3 : 1) || (video.ended && lag < -reel.duration / 2);
      if (isOff) video.currentTime = time;
      const rate = Math.abs(lag) < CLOSE || isOff ? 1 : clamp(1 + Math.round(20 * lag) / 10, 0.5, 2);
      if (video.playbackRate !== rate) video.playbackRate = rate;
      if (video.paused && !video.ended) video.play().catch(() => {});
      this.#picture.poll();
      [this.#sought, this.settled] = [undefined, Boolean(this.picture ?? this.error)];
    } else {
      video.pause();
      if (this.#sought !== frame) video.currentTime = (reel.startOf(frame) + reel.startOf(frame + 1)) / 2;
      this.#sought = frame;
      this.settled = Boolean(this.error) || (!video.seeking && video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA);
    }
  }

  /** The names of the segments to fetch, from the present one on. */
  #coming({ name, cuts }: Rendition) {
    const first = lastUpTo(cuts, this.reel.frameAt(this.time));
    const length = Math.min(cuts.length, FETCHED[name === "own" ? "own" : "converted"]);
    return Array.from({ length }, (_, at) => `${name} ${(first + at) % cuts.length}`);
  }

  /** Give the browser the segments that it is about to need, one at a time. */
  async #fill() {
    const { reel } = this;
    const playing = this.#playing;
    if (!playing?.buffer || this.signal.aborted) return;
    const { rendition, source, buffer } = playing;
    const { name, cuts } = rendition;
    const startOf = (segment: number) => reel.startOf(cuts[segment] ?? reel.info.length);
    const first = lastUpTo(cuts, reel.frameAt(this.time));
    const last = Math.min(
      Math.max(first + 1, lastUpTo(cuts, reel.frameAt(Math.min(this.time + AHEAD, startOf(cuts.length - 1))))),
      cuts.length - 1,
    );
    this.replan(`${name} ${first}`, (signal) =>
      reel.fetchAhead(this.#coming(rendition), signal, () => name === "own" || this.announce()),
    );
    const waiting = this.#waiting;
    const isGiven = (segment: number) => covers(this.#video.buffered, (startOf(segment) + startOf(segment + 1)) / 2);
    const segment = Array.from({ length: last + 1 - first }, (_, at) => first + at).find((each) => !isGiven(each));
    if (waiting && waiting.segment !== segment) waiting.stop.abort();
    if (playing.isFilling || segment === undefined) return;
    const isHere = reel.has(`${name} ${segment}`);
    // It began with what came unasked.
    if (!isHere && segment === first && reel.canAsk && rendition !== this.#renditions[0]) return this.#open();
    if (!isHere && !reel.canAsk && segment > first + 1) return;

    playing.isFilling = true;
    const stop = new AbortController();
    try {
      this.#waiting = { segment, stop };
      const { bytes } = await reel.part(
        `${name} ${segment}`,
        segment > first + 1 ? PRIORITY.next : PRIORITY.inView,
        stop.signal,
      );
      this.#waiting = undefined;
      for (const [from, to] of [
        [0, startOf(first) - BEHIND],
        [startOf(last + 1) + BEHIND, reel.duration],
      ]) {
        if (from >= to) continue;
        buffer.remove(from, to);
        await event(buffer, "updateend");
      }
      buffer.timestampOffset = startOf(segment);
      buffer.appendBuffer(bytes);
      await event(buffer, "updateend");
      if (playing !== this.#playing) return;
      if (!isGiven(segment)) return this.#giveUp();
      // A decoder holds its last frames back until it is told that no more will come.
      if (covers(buffer.buffered, reel.startOf(reel.info.length - 1) + 1e-3)) source.endOfStream();
      this.error = "";
    } catch (error) {
      const isOver = stop.signal.aborted || playing !== this.#playing;
      if (!isOver) return this.error === (error as Error).message ? undefined : this.#fail((error as Error).message);
    } finally {
      playing.isFilling = false;
      if (this.#waiting?.stop === stop) this.#waiting = undefined;
    }
    void this.#fill();
  }

  dispose() {
    super.dispose();
    clearTimeout(this.#timer);
    this.#waiting?.stop.abort();
    this.#playing = undefined;
    this.#picture.dispose();
    URL.revokeObjectURL(this.#video.src);
    this.#video.removeAttribute("src");
    this.#video.load();
  }
}

function covers(ranges: TimeRanges, time: number) {
  return Array.from({ length: ranges.length }).some((_, at) => ranges.start(at) <= time && time <= ranges.end(at));
}
