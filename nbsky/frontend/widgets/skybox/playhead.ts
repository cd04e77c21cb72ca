// A skybox's place in its video or sequence. Its sky and its layers follow this one clock.

import type { Reel } from "../../assets/reel";
import { Listeners } from "../../platform/listeners";
import type { Frame } from "../../runtime/painter";
import type { Skybox, SkyboxTraits } from "./skybox";

export class Playhead {
  /** What sets the pace: the sky's reel, or else the longest of the layers'. The painter offers them with each frame. */
  reel?: Reel;
  /** Called when that is another, or more is known of it. */
  readonly changed = new Listeners();
  /** Why each frame of the sky that is skipped cannot be shown. */
  faults = new Map<number, string>();
  /** Whether a video must wait for its layers. */
  isHeld = false;
  #offered?: { reel: Reel; isSky: boolean };
  #said: string[] = [];
  /** Seconds since the present frame began. */
  #into = 0;
  #index: number;
  /** In a replay, the frames on the way from this one to the next that is drawn are not loaded. */
  #drawn = 0;
  #direction = 1;
  #leader?: { position: number };
  #hasJumped = false;
  /** Each says whether a frame could be shown just now. */
  #conditions: ((index: number) => boolean)[] = [];

  constructor(readonly skybox: Skybox) {
    const { state } = skybox;
    this.#index = state.values.frame;
    state.changed.add(({ frame, playing }, sender) => {
      // Each window plays by itself, and the others' reports are late.
      const isEcho = sender === "here" || (typeof sender === "object" && sender.automatic && state.values.playing);
      if (frame !== undefined && !isEcho) this.#jump(frame);
      if (playing === false && frame === undefined) state.set({ frame: this.#index }, { automatic: sender !== "here" });
    });
  }

  get index() {
    return this.#index;
  }

  /** A copy with no reader always plays, unless its frames have no times. */
  get #plays() {
    const { host, state, autoplay } = this.skybox;
    return Boolean(this.reel && (host.size ? this.reel.info.fps : autoplay.permits(state.values.playing)));
  }

  // For the painter, each time that it prepares a frame.

  begin() {
    [this.#offered, this.#leader, this.#conditions, this.#said] = [undefined, undefined, [], []];
  }

  offer(reel: Reel, isSky: boolean) {
    const other = this.#offered;
    if (isSky || !other || (!other.isSky && reel.info.length > other.reel.info.length)) this.#offered = { reel, isSky };
    if (this.reel !== this.#offered!.reel && (isSky || !this.reel)) this.#take(reel);
  }

  /** Have a video that plays set the pace. */
  follow(leader: { position: number }) {
    this.#leader = leader;
  }

  /** Time stands still until this is true of the next frame. */
  waitFor(condition: (index: number) => boolean) {
    this.#conditions.push(condition);
  }

  noteFaults(faults: Map<number, string>, isSky: boolean) {
    this.#said.push(...new Set(faults.values()));
    if (isSky) this.faults = faults;
  }

  /** A capture shows the frame that it was asked for on. */
  placeIn({ command, time: replayed, isPassing }: Frame<SkyboxTraits>) {
    if (!isPassing) this.#drawn = this.#index;
    const pinned = isPassing ? this.#drawn : command?.pinned?.frame;
    const index = pinned ?? this.#index;
    const time = this.reel!.startOf(index) + (pinned === undefined ? this.#into : 0);
    return { index, time, isRunning: pinned === undefined && replayed === undefined && this.#plays };
  }

  end() {
    if (this.reel !== this.#offered?.reel) this.#take(this.#offered?.reel);
    const said = this.#said.slice(-3).map((why) => ({ text: `Skipped: ${why}`, warning: true }));
    this.skybox.messages.set("skipped", said);
    if (!this.reel || !this.faults.has(this.#index) || this.skybox.host.size) return;
    // With no Python, a saved notebook may lack the frames themselves.
    const isMissing = !this.reel.canAsk && !this.reel.has(`frame ${this.#index}`);
    if (!isMissing && this.faults.size < Math.min(this.reel.info.length, 20)) return this.step(this.#direction);
    const { state } = this.skybox;
    const shown = state.values._sky_frame ?? this.#index;
    if (shown !== this.#index) this.go(shown);
    if (state.values.playing) state.set({ playing: false });
  }

  #take(reel?: Reel) {
    [this.reel, this.faults] = [reel, new Map()];
    this.changed.call();
  }

  // For the reader.

  #jump(index: number) {
    [this.#index, this.#into, this.#hasJumped] = [index, 0, true];
  }

  go(index: number) {
    this.#jump(index);
    this.skybox.state.set({ frame: index });
  }

  step(direction: number) {
    const length = this.reel?.info.length ?? 1;
    let index = this.#index;
    do index = (index + direction + length) % length;
    while (this.faults.has(index) && index !== this.#index);
    this.#direction = direction;
    this.go(index);
    this.changed.call();
  }

  /** Returns whether it is playing. */
  advance(seconds: number) {
    const { reel, skybox } = this;
    if (!reel || !this.#plays) return false;
    const isLive = !skybox.host.size;
    const now = reel.startOf(this.#index) + this.#into;
    // On screen a sequence shows each frame, and takes as long as that needs. A video may drop some to keep time.
    const soonest = isLive ? (reel.startOf(this.#index + 1) + reel.startOf(this.#index + 2)) / 2 : Infinity;
    const time = this.#leader ? (this.#hasJumped ? now : this.#leader.position) : Math.min(now + seconds, soonest);
    const index = reel.frameAt(time);
    const isReady = !isLive || this.#conditions.every((allows) => allows(index));
    [this.isHeld, this.#hasJumped] = [!isReady, false];
    if (!isReady && !this.#leader) return true;
    this.#direction = 1;
    this.#into = Math.max(0, reel.wrapped(time) - reel.startOf(index));
    if (index !== this.#index)
      skybox.state.set({ frame: (this.#index = index) }, { automatic: true, endless: (reel.info.fps ?? 1) > 4 });
    if (this.#leader) skybox.frames.redraw(); // Its feeds must hear the time.
    return true;
  }
}
