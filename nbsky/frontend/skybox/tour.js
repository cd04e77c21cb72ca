// Plays a tour: flights, cross-fades, captions and pauses.

import { element, iconButton } from "../stage/dom.js";
import { ease } from "./motion.js";

const PLAY_ICON = "M8 5v14l11-7z";

/** The tour in a skybox's `_tour` trait. */
export class Tour {
  /** @type {{from: string, elapsed: number, duration: number} | null} The sky that is fading out. */
  fade = null;
  #index = null;
  #waitingForSky = false;
  #automatic = true;
  #timer;
  #overlays = new Set();

  /** @param {import("./skybox.js").default} stage The skybox. */
  constructor(stage) {
    this.stage = stage;
    stage.listen(stage.model, "change:_tour", () => (this.stop(), this.#show()));
    stage.signal.addEventListener("abort", () => this.stop());
  }

  get #stops() {
    return this.stage.get("_tour").stops ?? [];
  }

  /** @returns {boolean} Whether it is under way. */
  get playing() {
    return this.#index !== null;
  }

  /** @returns {number} How much of the new sky shows in a fade. */
  get opacity() {
    return ease(this.fade.elapsed / this.fade.duration);
  }

  /** @returns {string[]} The skies to have ready: the one fading out, this stop's and the next one's. */
  get skies() {
    const coming = this.playing
      ? [0, 1].map((ahead) => this.#stops[(this.#index + ahead) % this.#stops.length].sky)
      : [];
    return [this.fade?.from, ...coming].filter(Boolean);
  }

  /** @param {import("../stage/view.js").View} view Gets a caption and a play button. */
  attach(view) {
    const toggle = () => (this.playing ? this.stage.motion.interrupt() : this.play({ automatic: false }));
    const overlay = {
      caption: element("div", "nbsky-caption"),
      button: iconButton("Play or stop the tour", PLAY_ICON, toggle),
    };
    overlay.caption.ariaLive = "polite";
    view.host.append(overlay.caption);
    view.tools.prepend(overlay.button);
    this.#overlays.add(overlay);
    view.signal.addEventListener("abort", () => this.#overlays.delete(overlay));
    this.#show();
  }

  /** @param {{automatic: boolean}} origin Whether every window starts it, or only this one. */
  play({ automatic }) {
    this.stage.motion.interrupt();
    this.#automatic = automatic;
    this.#goTo(0);
  }

  /** Stop where it is. A fade runs on to its end. */
  stop() {
    if (!this.playing) return;
    clearTimeout(this.#timer);
    this.#index = null;
    this.#waitingForSky = false;
    this.stage.motion.flight = null;
    this.#show();
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether a fade needs another frame.
   */
  advance(seconds) {
    if (this.fade && (this.fade.elapsed += seconds) >= this.fade.duration) this.fade = null;
    if (this.#waitingForSky) this.#depart();
    return this.fade !== null;
  }

  #goTo(index) {
    if (index === this.#stops.length && !this.stage.get("_tour").loop) return this.stop();
    this.#index = index % this.#stops.length;
    this.#waitingForSky = true;
    this.stage.invalidate();
  }

  #depart() {
    const { stage } = this;
    const stop = this.#stops[this.#index];
    const origin = { automatic: this.#automatic };
    if (stop.sky && stop.sky !== stage.get("_sky")) {
      const asset = stage.asset(stop.sky);
      if (!asset.drawable && !asset.error) return; // It calls for a frame when it has loaded.
      this.fade = stop.duration ? { from: stage.get("_sky"), elapsed: 0, duration: stop.duration } : null;
      stage.sync.set({ _sky: stop.sky }, origin);
    }
    this.#waitingForSky = false;
    // A timer, so that nothing is drawn while the view holds still.
    const done = () => (this.#timer = setTimeout(() => this.#goTo(this.#index + 1), stop.hold * 1000));
    stage.motion.fly(stop, stop.duration, { ...origin, done });
    this.#show();
  }

  #show() {
    for (const { caption, button } of this.#overlays) {
      caption.textContent = this.playing ? this.#stops[this.#index].caption : "";
      button.hidden = !this.#stops.length;
      button.ariaPressed = String(this.playing);
    }
  }
}
