// Plays pythreejs's actions on a widget's clock.

import * as THREE from "three";
import type { Autoplay } from "../runtime/autoplay";

/** See widgets/scene/objects.py. */
export interface ActionSettings {
  root: THREE.Object3D;
  clip: THREE.AnimationClip;
  /** Actions with the same mixer blend. */
  mixer: string;
  /** The action's time scale times the mixer's. */
  speed: number;
  time: number;
  paused: boolean;
  /** How often it has been stopped, and told to play. */
  stops: number;
  plays: number;
  options: Partial<THREE.AnimationAction>;
}

interface Playing {
  settings: ActionSettings;
  action: THREE.AnimationAction;
  /** Seconds of the clip that have been played, over all repetitions. */
  elapsed: number;
  finished: boolean;
}

export class Animations {
  /** The seconds for which any has played. */
  time = 0;
  /** Each plays its own clips. */
  models: { advance(seconds: number): boolean }[] = [];
  #mixers: THREE.AnimationMixer[] = [];
  #playing = new Map<string, Playing>();

  constructor(readonly autoplay: Autoplay) {}

  /** Put the objects back as they were, so that they can be changed. `start` carries on from here. */
  stop() {
    for (const each of this.#playing.values()) each.finished = !each.action.enabled || each.action.paused;
    for (const mixer of this.#mixers.splice(0)) mixer.stopAllAction();
  }

  start(actions: [string, ActionSettings][]) {
    const before = this.#playing;
    const mixers = new Map<string, THREE.AnimationMixer>();
    this.#playing = new Map();
    for (const [id, described] of actions) {
      const settings = { ...described };
      const { root, clip, mixer, time, stops, plays, options } = settings;
      const old = before.get(id);
      const carriesOn =
        old?.settings.stops === stops && old.settings.time === time && !(old.finished && old.settings.plays !== plays);
      const elapsed = carriesOn ? old.elapsed : time;
      if (!mixers.has(mixer)) mixers.set(mixer, new THREE.AnimationMixer(root));
      // One second at this speed brings it to where it was, with its loops counted.
      const action = Object.assign(mixers.get(mixer)!.clipAction(clip, root), options, { timeScale: elapsed }).play();
      this.#playing.set(id, { settings, action, elapsed, finished: false });
    }
    this.#mixers = [...mixers.values()];
    for (const mixer of this.#mixers) mixer.update(1);
    for (const { action, settings } of this.#playing.values()) action.timeScale = settings.paused ? 0 : settings.speed;
  }

  /** Returns whether any is playing. */
  advance(elapsed: number) {
    const seconds = this.autoplay.passing(elapsed);
    const running = [...this.#playing.values()].filter(({ action }) => action.isRunning());
    for (const each of running) each.elapsed += seconds * each.action.timeScale;
    const moving = this.models.filter((model) => model.advance(seconds));
    if (!running.length && !moving.length) return false;
    for (const mixer of this.#mixers) mixer.update(seconds);
    this.time += seconds;
    return this.autoplay.permits(true);
  }
}
