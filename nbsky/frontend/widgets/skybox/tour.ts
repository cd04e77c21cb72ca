// Plays a tour: flights, cross-fades, captions and pauses.

import { Listeners } from "../../platform/listeners";
import type { View } from "../../runtime/view";
import { element, iconButton } from "../../platform/dom";
import type { Goal } from "./motion";
import { ease } from "./poses";
import type { Skybox } from "./skybox";

const PLAY_ICON = "M8 5v14l11-7z";

export interface Stop extends Goal {
  sky: string | null;
  caption: string;
  duration: number;
  hold: number;
}

export class Tour {
  /** The sky that is fading out. */
  fade?: { from: string; elapsed: number; duration: number };
  /** The stop, and the seconds since the camera set off for it. It waits for the stop's sky before it does. */
  #at?: { index: number; elapsed?: number };
  /** The seconds by which a frame overran the last stop. They count towards the next, so that no time is lost. */
  #late = 0;
  #automatic = true;
  /** Whether it would have started by itself, but for reduced motion. */
  #heldBack = false;
  #changed = new Listeners();

  constructor(readonly skybox: Skybox) {
    let id: number | undefined;
    skybox.state.follow(["_tour"], () => {
      const before = id;
      id = skybox.state.values._tour?.id;
      if (id !== before) this.stop();
    });
    skybox.autoplay.changed.add(() => this.#heldBack && !skybox.autoplay.held && this.play(false));
  }

  get #stops() {
    return this.skybox.state.values._tour?.stops ?? [];
  }

  get playing() {
    return Boolean(this.#at);
  }

  get caption() {
    return this.#at ? this.#stops[this.#at.index].caption : "";
  }

  /** How much of the new sky shows in a fade. */
  get opacity() {
    return this.fade ? ease(this.fade.elapsed / this.fade.duration) : 1;
  }

  /** The skies to have ready: the one fading out, this stop's and the next one's. */
  get skies() {
    const indices = this.#at ? [this.#at.index, this.#at.index + 1] : [];
    const coming = indices.map((index) => this.#stops[index % this.#stops.length].sky);
    return [this.fade?.from, ...coming].filter((sky) => typeof sky === "string");
  }

  /** Give a view a caption and a play button. */
  attach(view: View) {
    const caption = element("div", { className: "nbsky-caption", ariaLive: "polite" });
    const toggle = () => (this.playing ? this.skybox.motion.interrupt() : this.play(false));
    const button = iconButton("Play or stop the tour", PLAY_ICON, toggle);
    const show = () => {
      caption.textContent = this.caption;
      button.hidden = !this.#stops.length;
      button.ariaPressed = String(this.playing);
    };
    view.element.append(caption);
    view.tools.prepend(button);
    this.#changed.add(show, view.signal);
    show();
  }

  /** It is `automatic` if every window starts it, and not only this one. */
  play(automatic: boolean) {
    this.skybox.motion.interrupt();
    const { _tour: tour } = this.skybox.state.values;
    if (!tour) return;
    this.#heldBack = automatic && !this.skybox.autoplay.permits(true);
    if (this.#heldBack) return;
    this.#automatic = automatic;
    this.#at = { index: 0 };
    this.#late = 0;
    this.fade = undefined;
    this.skybox.state.set({ _sky: tour.sky }, { automatic });
    this.skybox.frames.redraw();
  }

  /** Stop where it is. A fade runs on to its end. */
  stop() {
    if (this.#at) this.skybox.motion.flight = undefined;
    this.#at = undefined;
    this.#changed.call();
  }

  /** Returns whether it is under way. */
  advance(seconds: number) {
    const { fade } = this;
    if (fade) {
      fade.elapsed += seconds;
      if (fade.elapsed >= fade.duration) this.fade = undefined;
      this.skybox.frames.redraw();
    }
    if (this.#at?.elapsed !== undefined) {
      const { duration, hold } = this.#stops[this.#at.index];
      const next = this.#at.index + 1;
      this.#at.elapsed += seconds;
      if (this.#at.elapsed >= duration + hold && !this.skybox.motion.flight) {
        this.#late = Math.min(this.#at.elapsed - duration - hold, seconds);
        this.#at = { index: next % this.#stops.length };
        if (next === this.#stops.length && !this.skybox.state.values._tour!.loop) this.stop();
        this.skybox.frames.redraw();
      }
    }
    if (this.#at && this.#at.elapsed === undefined) this.#depart(this.#at);
    return Boolean(this.#at ?? this.fade);
  }

  #depart(at: { index: number; elapsed?: number }) {
    const { state, motion, readySkies } = this.skybox;
    const stop = this.#stops[at.index];
    if (stop.sky && stop.sky !== state.values._sky) {
      if (!readySkies.has(stop.sky)) return;
      const fade = { from: state.values._sky, elapsed: this.#late, duration: stop.duration };
      this.fade = fade.elapsed < fade.duration ? fade : undefined;
      state.set({ _sky: stop.sky }, { automatic: this.#automatic });
    }
    at.elapsed = this.#late;
    motion.fly(stop, stop.duration, this.#automatic);
    motion.advance(this.#late);
    this.#changed.call();
  }
}
