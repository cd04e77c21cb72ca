// Who has the camera when it is moved from elsewhere: by Python, by a linked skybox, or in another window.
// Every window plays flights and autorotation by itself, so it must not also follow the others' reports of them.

import { PAGE, type Sender } from "../../runtime/state";
import { MAX_FOV } from "../../scene/lens";
import { ANGLES, between, facing, type Pose, POSE } from "./poses";
import type { Skybox, SkyboxTraits } from "./skybox";

/** Milliseconds that autorotation waits after another hand has moved the camera. */
const GIVE_WAY = 1400;
/** Milliseconds by which another window may trail this one through the same flight. */
const STRAGGLE = 1500;

type Changes = Partial<SkyboxTraits>;

function take(changes: Changes, names: readonly (keyof Changes)[]) {
  const taken = Object.fromEntries(names.filter((name) => name in changes).map((name) => [name, changes[name]]));
  for (const name of names) delete changes[name];
  return taken as Changes;
}

export class Windows {
  /** The skyboxes that `link_cameras` has tied to this one. */
  peers: Skybox[] = [];
  /** A fov that was too wide for this projection must not go back to the leader. */
  #isCopying = false;
  #ledAt = -Infinity;
  #flewAt = -Infinity;
  /** The way to another window's latest report. */
  #glide?: { from: Pose; to: Changes; start: number; duration: number };
  /** The traits whose reports were kept off the screen. */
  #setAside = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly skybox: Skybox) {
    skybox.state.filter = (changes, sender) => this.#hear(changes, sender);
    skybox.state.changed.add((changes, sender) => {
      // Python sets linked skyboxes itself.
      if (sender === "python" || this.#isCopying || !ANGLES.some((name) => name in changes)) return;
      for (const peer of this.peers) peer.windows.#follow(skybox);
    });
  }

  /** Whether another hand has just moved the camera, and so will probably move it again. */
  get following() {
    return performance.now() < this.#ledAt + GIVE_WAY;
  }

  noteFlight() {
    this.#flewAt = performance.now();
  }

  /** Finish following another window, at once. */
  arrive() {
    const to = this.#glide?.to;
    this.#glide = undefined;
    if (to) this.skybox.state.setLocally(to);
  }

  /** Returns whether it is still on its way. */
  advance() {
    if (!this.#glide) return false;
    const { from, to, start, duration } = this.#glide;
    const t = (performance.now() - start) / duration;
    if (t < 1) this.skybox.state.setLocally(between(from, to, t));
    else this.arrive();
    return true;
  }

  #giveWay() {
    this.skybox.motion.interrupt();
    this.#ledAt = performance.now();
  }

  #follow(leader: Skybox) {
    const { state, motion, framing } = this.skybox;
    const [from, { yaw, pitch, roll, fov }] = [state.values, leader.state.values];
    const angles = { yaw, pitch, roll, fov: Math.min(fov, MAX_FOV[from.projection]) };
    if (this.#isCopying || ANGLES.every((name) => from[name] === angles[name])) return;
    this.#giveWay();
    // Python copies the leader's own report of the angles, but only this page knows where the objects are.
    this.#isCopying = true;
    state.setLocally(angles);
    for (const peer of this.peers)
      if (peer !== leader && !leader.windows.peers.includes(peer)) peer.windows.#follow(this.skybox);
    this.#isCopying = false;
    const { position } = facing(from, yaw, pitch, (motion.orbited ?? leader.motion.orbited) && framing.extent?.centre);
    if (position) state.set({ position }, { automatic: true });
  }

  #hear(changes: Changes, sender: Sender) {
    const { motion, tour, frames } = this.skybox;
    const now = performance.now();
    for (const name of Object.keys(changes)) this.#setAside.delete(name);
    if (!POSE.some((name) => name in changes)) return;
    if (typeof sender !== "object") return motion.interrupt();

    const flying = motion.flight || tour.playing || (now < this.#flewAt + STRAGGLE && !motion.spinning);
    // Of several windows that autorotate, the one with the lowest id leads and the others follow it.
    const leading = motion.spinning && !motion.velocity && sender.page > PAGE && !this.following;
    if (sender.automatic && (flying || leading)) return this.#keepOffScreen(changes);

    // Reports come less often than frames, so a projector glides to each in about the time that the next takes.
    const to = { ...this.#glide?.to, ...take(changes, POSE) };
    const duration = Math.min(now - this.#ledAt, GIVE_WAY / 2);
    this.#glide = undefined;
    this.#giveWay();
    this.#flewAt = -Infinity;
    frames.commands.drop("look_at", "play", "stop"); // Not played here because it was out of sight: too late now.
    if (frames.inSight) this.#glide = { from: this.skybox.state.values, to, start: now, duration };
    else Object.assign(changes, to);
    frames.redraw();
  }

  /** If the report turns out to be Python's last word, it holds after all. */
  #keepOffScreen(changes: Changes) {
    const { motion, state, model } = this.skybox;
    for (const name of Object.keys(take(changes, [...POSE, "_sky"]))) this.#setAside.add(name);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      // From the model, since a later report of this window's own may have replaced it.
      const last = Object.fromEntries([...this.#setAside].map((name) => [name, model.get(name)]));
      if (!motion.flight && !motion.velocity && !motion.spinning && !motion.held) state.setLocally(last);
      this.#setAside.clear();
    }, GIVE_WAY);
  }
}
