// A <video> element that follows a widget's clock, or leads it.

import { element } from "../platform/dom";
import { clamp } from "../platform/numbers";
import { Feed } from "./feed";
import type { Reel, Rendition } from "./reel";
import { canPlay, covers, namesFrom, Segments } from "./segments";
import { VideoPicture } from "./video-picture";

/** Seconds by which it may be off the clock before it seeks, and before it changes its speed to catch up. */
const [FAR, CLOSE] = [1.5, 0.03];
/** Milliseconds without a cue, after which the widget is out of sight. */
const ABANDONED = 1500;
/** With this many segments converted ahead, nobody is waiting. */
const ENOUGH = 15;

export class VideoFeed extends Feed {
  #video = element("video", { muted: true, playsInline: true, disableRemotePlayback: true });
  #picture = new VideoPicture(this.#video, () => this.version++);
  /** Those that this browser can play, the best first. */
  #renditions: Rendition[];
  #segments?: Segments;
  #isRunning = false;
  /** The frame that it was sent to, while it rests. */
  #sought?: number;
  /** The last `position` that was read, and whether the clock has since gone somewhere else than onwards. */
  #reported?: number;
  #hasJumped = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly reel: Reel) {
    super();
    const isThere = ({ name, cuts }: Rendition) => reel.canAsk || cuts.some((_, at) => reel.has(`${name} ${at}`));
    this.#renditions = reel.info.renditions!.filter((each) => canPlay(each) && isThere(each));
    for (const type of ["loadedmetadata", "loadeddata", "canplay", "seeked"]) {
      this.#video.addEventListener(type, () => this.#onProgress(), { signal: this.signal });
    }
    this.#video.addEventListener("error", () => this.#giveUp(), { signal: this.signal });
  }

  get picture() {
    return this.#picture.latest;
  }

  /**
   * Where it has got to while it plays. A clock that takes this for its time lets the video set the pace, and so waits
   * whenever that does.
   */
  get position() {
    const { readyState, seeking, currentTime, ended } = this.#video;
    const isPlaying = this.#isRunning && readyState && !seeking && !this.#hasJumped;
    return (this.#reported = !isPlaying ? this.time : ended ? this.reel.duration : currentTime);
  }

  get progress() {
    const { reel } = this;
    const rendition = this.#segments?.rendition;
    if (!rendition || rendition.name === "own" || !reel.canAsk) return undefined;
    const names = namesFrom(reel, rendition, this.time).slice(0, ENOUGH);
    const share = names.filter((name) => reel.has(name)).length / names.length;
    return share < 1 ? { text: `Converting ${reel.info.name}`, share } : undefined;
  }

  cue(time: number, isRunning: boolean) {
    const within = this.reel.wrapped(time);
    const isLed = this.#reported !== undefined;
    const isElsewhere = Math.abs(within - (this.#reported ?? this.time)) > 1e-4;
    this.#hasJumped ||= isLed || !this.#isRunning ? isElsewhere : within < this.time;
    [this.time, this.#isRunning] = [within, isRunning];
    if (isLed) this.#reported = within;
    clearTimeout(this.#timer);
    if (isRunning) this.#timer = setTimeout(() => this.#video.pause(), ABANDONED);
    this.#supply();
    this.#steer();
  }

  /** It plays what came unasked for as long as that lasts, and then the best rendition. */
  #supply() {
    const { reel, time } = this;
    const isHere = (each?: Rendition) => each && reel.has(namesFrom(reel, each, time)[0]);
    const present = this.#segments?.rendition;
    const rendition = isHere(present) ? present : (this.#renditions.find(isHere) ?? this.#renditions[0]);
    if (!rendition) return void (this.error = `this browser cannot play ${reel.info.name}. Try another browser.`);
    if (rendition !== present) {
      this.#segments?.dispose();
      this.#segments = new Segments(
        reel,
        rendition,
        () => this.#onProgress(),
        () => this.#giveUp(),
      );
      this.#video.src = this.#segments.url;
      [this.#sought, this.#hasJumped] = [undefined, true];
    }
    this.#segments!.follow(time);
    const names = namesFrom(reel, rendition, time);
    this.replan(names[0], (signal) =>
      reel.fetchAhead(names, signal, () => rendition.name === "own" || this.announce()),
    );
  }

  /** A browser may take a codec, and yet not at this size. */
  #giveUp() {
    this.#renditions = this.#renditions.filter((each) => each !== this.#segments?.rendition);
    this.#segments?.dispose();
    this.#segments = undefined;
    this.#supply();
    this.#onProgress();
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
    const middle = (reel.startOf(frame) + reel.startOf(frame + 1)) / 2;
    this.error = this.#segments?.error ?? this.error;
    // WebKit fails at a seek to where it has nothing yet, and at one that a segment interrupts.
    const mustWait = this.#segments?.isGiving && (this.#isRunning ? this.#hasJumped : this.#sought !== frame);
    if (!video.readyState || !covers(video.buffered, middle) || mustWait) {
      video.pause();
      this.settled = Boolean(this.error || (this.#isRunning && this.picture));
    } else if (this.#isRunning) {
      const lag = this.#reported === undefined ? time - video.currentTime : 0;
      const isOff = this.#hasJumped || Math.abs(lag) > FAR * (video.seeking ? 3 : 1);
      if (isOff) video.currentTime = Math.max(time, middle);
      const rate = Math.abs(lag) < CLOSE || isOff ? 1 : clamp(1 + Math.round(20 * lag) / 10, 0.5, 2);
      if (video.playbackRate !== rate) video.playbackRate = rate;
      if (video.paused && !video.ended) video.play().catch(() => {});
      this.#picture.poll();
      [this.#sought, this.#hasJumped, this.settled] = [undefined, false, Boolean(this.picture ?? this.error)];
    } else {
      video.pause();
      if (this.#sought !== frame) video.currentTime = middle;
      [this.#sought, this.#hasJumped] = [frame, false];
      this.settled = Boolean(this.error) || (!video.seeking && video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA);
    }
  }

  dispose() {
    super.dispose();
    clearTimeout(this.#timer);
    this.#segments?.dispose();
    this.#picture.dispose();
    this.#video.removeAttribute("src");
    this.#video.load();
  }
}
