// Everything that moves the camera over time, and who gives way when two things try at once.

import { PAGE } from "../stage/sync.js";
import { axes, clamp, direction, dot, MAX_FOV, RADIAN, wrap } from "./lens.js";

export const ANGLES = ["yaw", "pitch", "roll", "fov"];
const POSE = [...ANGLES, "position"];
/** Seconds in which a flung view loses 63% of its speed. */
const FRICTION = 0.3;
/** Milliseconds that autorotation waits after another hand has moved the camera. */
const GIVE_WAY = 1000;
/** Milliseconds by which another window may trail this one through the same flight. */
const STRAGGLE = 1500;

/** @type {(t: number) => number} From 0 to 1, starting and ending gently. */
export const ease = (t) => t * t * t * (t * (6 * t - 15) + 10);

/** Part of the way from one pose to another, for the traits that `to` names. */
function between(from, to, t) {
  const turn = (a, b) => wrap(a + wrap(b - a) * t);
  const ways = {
    yaw: turn,
    roll: turn,
    pitch: (a, b) => a + (b - a) * t,
    fov: (a, b) => a * (b / a) ** t, // Zoom looks even when it is even in ratio.
    position: (a, b) => a.map((part, i) => part + (b[i] - part) * t),
  };
  return Object.fromEntries(Object.keys(to).map((name) => [name, ways[name](from[name], to[name])]));
}

/** The camera's movement. The pose itself stays in the stage's traits. */
export class Motion {
  /** Degrees a second of yaw and pitch, left over from a drag. */
  velocity = null;
  /** Whether a pointer is down on the picture. */
  held = false;
  flight = null;
  #waitUntil = 0;
  #landed = -Infinity;
  #overheard = {};
  #settling;
  /** The way to another window's latest report. */
  #glide = null;
  #heardAt = -Infinity;

  /** @param {import("./skybox.js").default} stage The skybox. */
  constructor(stage) {
    this.stage = stage;
    stage.sync.screen = (state, sender) => this.#heard(state, sender);
  }

  #get(name) {
    return this.stage.model.get(name);
  }

  /** @returns {boolean} Whether turning goes round the objects rather than on the spot. */
  get orbiting() {
    return this.#get("navigation") === "orbit" && Boolean(this.stage.objects.extent);
  }

  /**
   * Turn by some degrees.
   * @param {number} yaw To the right.
   * @param {number} pitch Up.
   * @param {object} [origin] As for `Sync.set`.
   */
  turn(yaw, pitch, origin) {
    const from = { yaw: this.#get("yaw"), pitch: this.#get("pitch") };
    const to = { yaw: wrap(from.yaw + yaw), pitch: clamp(from.pitch + pitch, -90, 90) };
    if (this.orbiting) {
      // The objects' centre keeps its place on the screen.
      const { centre } = this.stage.objects.extent;
      const offset = this.#get("position").map((part, i) => part - centre[i]);
      const local = axes(from).map((axis) => dot(axis, offset));
      const turned = axes(to);
      to.position = centre.map(
        (part, i) =>
          part +
          dot(
            turned.map((axis) => axis[i]),
            local,
          ),
      );
    }
    this.stage.sync.set(to, origin);
  }

  /** @param {number} factor How many times more to see: 2 zooms out, or backs away in an orbit. */
  zoom(factor) {
    if (this.orbiting) {
      const { centre, radius } = this.stage.objects.extent;
      const offset = this.#get("position").map((part, i) => part - centre[i]);
      const distance = Math.hypot(...offset) || 1;
      const scale = clamp(factor, Math.min(1, (0.1 * radius) / distance), Math.max(1, (100 * radius) / distance));
      return this.stage.sync.set({ position: centre.map((part, i) => part + offset[i] * scale) });
    }
    const projection = this.#get("projection");
    const fov = Math.min(this.#get("fov"), MAX_FOV[projection]);
    const isFlat = projection === "perspective";
    const zoomed = isFlat ? (2 * Math.atan(factor * Math.tan((fov * RADIAN) / 2))) / RADIAN : fov * factor;
    this.stage.sync.set({ fov: clamp(zoomed, Math.min(fov, 5), Math.max(fov, isFlat ? 140 : MAX_FOV[projection])) });
  }

  /**
   * Walk on the level.
   * @param {number[]} steps Rightward, upward and forward, in sizes of the objects.
   */
  walk([right, up, forward]) {
    const yaw = this.#get("yaw");
    const pace = this.stage.objects.extent?.radius ?? 1;
    const ways = [direction(yaw + 90, 0), [0, 1, 0], direction(yaw, 0)];
    const position = this.#get("position").map(
      (part, i) =>
        part +
        pace *
          dot(
            ways.map((way) => way[i]),
            [right, up, forward],
          ),
    );
    this.stage.sync.set({ position });
  }

  /**
   * Ease to a pose.
   * @param {{yaw: number, pitch: number, fov?: number}} goal In degrees.
   * @param {number} duration In seconds.
   * @param {{automatic?: boolean, done?: () => void}} [options] Whether every page flies it, and what comes next.
   */
  fly(goal, duration, { automatic = true, done } = {}) {
    const from = Object.fromEntries(ANGLES.map((name) => [name, this.#get(name)]));
    const fov = Math.min(goal.fov ?? this.flight?.to.fov ?? from.fov, MAX_FOV[this.#get("projection")]);
    this.velocity = this.#glide = null;
    this.flight = { from, to: { yaw: goal.yaw, pitch: goal.pitch, fov }, duration, elapsed: 0, automatic, done };
    this.stage.invalidate();
  }

  /** Stop whatever is under way, because something else has taken the camera. */
  interrupt() {
    const { to } = this.#glide ?? {};
    this.velocity = this.flight = this.#glide = null;
    if (to) this.stage.sync.setLocally(to);
    this.stage.tour.stop();
  }

  /** As `interrupt`, for another window or a linked skybox, whose next move will come soon. */
  giveWay() {
    this.interrupt();
    this.#waitUntil = performance.now() + GIVE_WAY;
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether it is still moving.
   */
  advance(seconds) {
    if (this.flight) {
      this.#advanceFlight(seconds);
    } else if (this.#glide) {
      const { from, to, start, duration } = this.#glide;
      const t = (performance.now() - start) / duration;
      if (t >= 1) this.#glide = null;
      this.stage.sync.setLocally(t >= 1 ? to : between(from, to, t));
    } else if (this.velocity) {
      const kept = Math.exp(-seconds / FRICTION);
      this.turn(...this.velocity.map((speed) => speed * FRICTION * (1 - kept)));
      this.velocity = this.velocity.map((speed) => speed * kept);
      if (Math.hypot(...this.velocity) < this.#get("fov") / 100) this.velocity = null;
    } else if (this.#spinning && performance.now() > this.#waitUntil) {
      this.#landed = -Infinity;
      this.turn(this.#get("autorotate") * seconds, 0, { automatic: true, endless: true });
    }
    return Boolean(this.flight || this.#glide || this.velocity || this.#spinning);
  }

  get #spinning() {
    return this.#get("autorotate") !== 0 && !this.held && !this.stage.tour.playing;
  }

  #advanceFlight(seconds) {
    const { flight } = this;
    const { from, to, automatic } = flight;
    flight.elapsed += seconds;
    if (flight.elapsed >= flight.duration) {
      this.flight = null;
      this.#landed = performance.now();
      this.stage.sync.set(to, { automatic });
      return flight.done?.();
    }
    this.stage.sync.set(between(from, to, ease(flight.elapsed / flight.duration)), { automatic });
  }

  /** Decide what to do with an update from the kernel. Every window plays flights and autorotation by itself. */
  #heard(state, sender) {
    const names = [...POSE, "_sky"].filter((name) => name in state);
    names.forEach((name) => delete this.#overheard[name]);
    if (!sender || sender.page === PAGE || !POSE.some((name) => name in state)) return;
    if (sender === "python") return this.interrupt();
    const flying = this.flight || this.stage.tour.playing || performance.now() < this.#landed + STRAGGLE;
    // Of several windows that autorotate, the one with the lowest id leads and the others follow it.
    const leading = this.#spinning && !this.velocity && sender.page > PAGE && performance.now() > this.#waitUntil;
    if (sender.automatic && (flying || leading)) return this.#setAside(state, names);
    const unfinished = this.#glide?.to;
    this.#glide = null;
    this.giveWay();
    this.#follow(state, unfinished);
    this.#landed = -Infinity;
    this.stage.commands.drop("look_at", "play", "stop"); // Not played here because it was out of sight: too late now.
  }

  /** Reports come less often than frames, so a projector glides to each in about the time that the next takes. */
  #follow(state, unfinished) {
    const start = performance.now();
    const duration = Math.min(start - this.#heardAt, GIVE_WAY / 2);
    this.#heardAt = start;
    const to = { ...unfinished };
    for (const name of POSE.filter((each) => each in state)) to[name] = state[name];
    if (!this.stage.inSight) return void Object.assign(state, to);
    POSE.forEach((name) => delete state[name]);
    this.#glide = { from: Object.fromEntries(POSE.map((name) => [name, this.#get(name)])), to, start, duration };
    this.stage.invalidate();
  }

  /** Keep another window's report off the screen. If it turns out to be Python's last word, it holds after all. */
  #setAside(state, names) {
    for (const name of names) {
      this.#overheard[name] = state[name];
      delete state[name];
    }
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      if (!this.flight && !this.velocity && !this.#spinning && !this.held) this.stage.sync.setLocally(this.#overheard);
      this.#overheard = {};
    }, GIVE_WAY);
  }
}
