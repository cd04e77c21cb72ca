// Everything that moves a skybox's camera.

import type { Cause } from "../../runtime/state";
import { MAX_FOV } from "../../scene/lens";
import { backedAway, between, ease, facing, limited, overhang, type Pose, walked, zoomed } from "./poses";
import type { Skybox } from "./skybox";

/** Seconds in which a flung view loses 63% of its speed. */
const FRICTION = 0.3;

export interface Goal {
  yaw: number;
  pitch: number;
  fov?: number | null;
}

/** The pose itself stays in the traits. */
export class Motion {
  /** Degrees a second of yaw and pitch, left over from a drag. */
  velocity?: number[];
  /** Whether a pointer is down on the picture. */
  held = false;
  flight?: { from: Pose; to: Partial<Pose>; duration: number; elapsed: number; automatic: boolean };
  /** Autorotation turns back at the edge of a partial sky. */
  #spinDirection = 1;

  constructor(readonly skybox: Skybox) {}

  get #traits() {
    return this.skybox.state.values;
  }

  /** The objects that turning goes round, unless it is on the spot. */
  get orbited() {
    return this.#traits.navigation === "orbit" ? this.skybox.framing.extent : undefined;
  }

  get spinning() {
    const { autoplay, tour } = this.skybox;
    return autoplay.permits(this.#traits.autorotate !== 0) && !this.held && !tour.playing;
  }

  /** How far a pose is under the ground, or off a partial sky. */
  #trespass = (pose: Pose) => {
    const { _span: span, projection } = this.#traits;
    const { width, height } = this.skybox.size;
    const off = span && projection === "perspective" ? overhang(pose, width / height, span) : 0;
    return off + Math.max(0, this.skybox.framing.lowest - pose.position[1]);
  };

  /** Make as much of a move as stays within bounds. */
  move(move: (from: Pose, share: number) => Partial<Pose>, cause?: Cause) {
    const from = this.#traits;
    const allowed = limited(from, (share) => move(from, share), this.#trespass);
    this.skybox.state.set(allowed, cause);
  }

  /** By some degrees, to the right and up. One after the other, so that the view slides along a limit. */
  turn(right: number, up: number, cause?: Cause) {
    const centre = this.orbited?.centre;
    if (right) this.move((from, share) => facing(from, from.yaw + right * share, from.pitch, centre), cause);
    if (up) this.move((from, share) => facing(from, from.yaw, from.pitch + up * share, centre), cause);
  }

  /** Turn to exactly these angles, if that is within bounds. */
  face(yaw: number, pitch: number) {
    const short = (from: number, to: number, share: number) => to - (to - from) * (1 - share);
    const centre = this.orbited?.centre;
    this.move((from, share) => facing(from, short(from.yaw, yaw, share), short(from.pitch, pitch, share), centre));
  }

  /** 2 zooms out, or backs away in an orbit. */
  zoom(factor: number) {
    const { orbited } = this;
    if (orbited) this.move((from, share) => backedAway(from, factor ** share, orbited));
    else this.move((from, share) => zoomed(from, factor ** share, this.#traits.projection));
  }

  /** The way is rightward, upward and forward. The distance is in sizes of the objects. */
  walk(way: number[], distance: number) {
    const pace = this.skybox.framing.extent?.radius ?? 1;
    this.move((from, share) => walked(from, way, distance * pace * share));
  }

  /** Ease to a goal. It is `automatic` if every window flies it by itself. */
  fly({ yaw, pitch, fov }: Goal, duration: number, automatic = true) {
    const from = this.#traits;
    const to = { yaw, pitch, fov: Math.min(fov ?? this.flight?.to.fov ?? from.fov, MAX_FOV[from.projection]) };
    this.velocity = undefined;
    this.flight = { from, to, duration: automatic && this.skybox.autoplay.held ? 0 : duration, elapsed: 0, automatic };
    this.skybox.frames.redraw();
  }

  /** Stop whatever is under way, because something else has taken the camera. */
  interrupt() {
    this.velocity = this.flight = undefined;
    this.skybox.windows.arrive();
    this.skybox.tour.stop();
  }

  /** Returns whether it is still moving. */
  advance(seconds: number) {
    const { flight, velocity, skybox } = this;
    if (flight) {
      const { from, to, duration, automatic } = flight;
      flight.elapsed += seconds;
      if (flight.elapsed >= duration) this.flight = undefined;
      skybox.state.set(this.flight ? between(from, to, ease(flight.elapsed / duration)) : to, { automatic });
      skybox.windows.noteFlight();
    } else if (velocity) {
      const kept = Math.exp(-seconds / FRICTION);
      this.turn(velocity[0] * FRICTION * (1 - kept), velocity[1] * FRICTION * (1 - kept));
      const isSlow = Math.hypot(...velocity) * kept < this.#traits.fov / 100;
      this.velocity = isSlow ? undefined : velocity.map((speed) => speed * kept);
    } else if (this.spinning && seconds && !skybox.windows.following) {
      const { yaw, autorotate } = this.#traits;
      this.turn(autorotate * seconds * this.#spinDirection, 0, { automatic: true, endless: true });
      if (this.#traits.yaw === yaw) this.#spinDirection *= -1;
    }
    return Boolean(this.flight || this.velocity || this.spinning);
  }
}
