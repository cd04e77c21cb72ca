// Where a camera goes when it turns, zooms, walks or flies, and where it may not go. Pure geometry.

import { Vector3 } from "three";
import { clamp } from "../../platform/numbers";
import { type Angles, anglesOf, Lens, MAX_FOV, orientation, type Projection, RADIAN, wrap } from "../../scene/lens";

export interface Pose extends Angles {
  position: number[];
}

export const ANGLES = ["yaw", "pitch", "roll", "fov"] as const;
export const POSE = [...ANGLES, "position"] as const;

const vector = (parts: number[]) => new Vector3().fromArray(parts);

/** From 0 to 1, starting and ending gently. */
export const ease = (t: number) => t * t * t * (t * (6 * t - 15) + 10);

/** Part of the way from one pose to another, for the traits that `to` names. */
export function between(from: Pose, to: Partial<Pose>, t: number) {
  const part: Partial<Pose> = {};
  for (const name of ["yaw", "roll"] as const) {
    if (to[name] !== undefined) part[name] = wrap(from[name] + wrap(to[name] - from[name]) * t);
  }
  if (to.pitch !== undefined) part.pitch = from.pitch + (to.pitch - from.pitch) * t;
  if (to.fov !== undefined) part.fov = from.fov * (to.fov / from.fov) ** t; // Zoom looks even when it is even in ratio.
  if (to.position) part.position = vector(from.position).lerp(vector(to.position), t).toArray();
  return part;
}

/** Face another way. With a `centre`, go round it, so that it keeps its place on the screen. */
export function facing(from: Pose, yaw: number, pitch: number, centre?: Vector3): Partial<Pose> {
  const to = { yaw: wrap(yaw), pitch: clamp(pitch, -90, 90) };
  if (!centre) return to;
  const turn = orientation(to).multiply(orientation({ ...from, roll: 0 }).invert());
  return { ...to, position: vector(from.position).sub(centre).applyQuaternion(turn).add(centre).toArray() };
}

/** See `factor` times as much. */
export function zoomed(from: Pose, factor: number, projection: Projection) {
  const fov = Math.min(from.fov, MAX_FOV[projection]);
  const isFlat = projection === "perspective";
  const wanted = isFlat ? (2 * Math.atan(factor * Math.tan((fov * RADIAN) / 2))) / RADIAN : fov * factor;
  return { fov: clamp(wanted, Math.min(fov, 5), Math.max(fov, isFlat ? 140 : MAX_FOV[projection])) };
}

/** Be `factor` times as far from some objects. */
export function backedAway(from: Pose, factor: number, { centre, radius }: { centre: Vector3; radius: number }) {
  const offset = vector(from.position).sub(centre);
  const radii = radius / (offset.length() || 1);
  offset.multiplyScalar(clamp(factor, Math.min(1, 0.1 * radii), Math.max(1, 100 * radii)));
  return { position: offset.add(centre).toArray() };
}

/** Walk on the level. */
export function walked({ yaw, position }: Pose, [right, up, forward]: number[], distance: number) {
  const way = new Vector3(right, up, -forward).applyQuaternion(orientation({ yaw, pitch: 0 }));
  return { position: vector(position).addScaledVector(way, distance).toArray() };
}

/** The degrees by which a perspective view reaches past a picture that covers `span`. */
export function overhang(pose: Pose, aspect: number, [left, right, top, bottom]: number[]) {
  const lens = new Lens({ ...pose, projection: "perspective" }, aspect);
  const rim = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => anglesOf(lens.ray(x, y))));
  const sideways = rim.map(({ yaw }) => Math.abs(wrap(yaw - (left + right) / 2)) - (right - left) / 2);
  return Math.max(0, ...sideways) + Math.max(0, ...rim.flatMap(({ pitch }) => [pitch - top, bottom - pitch]));
}

/** As much of a move as does not take the camera further out of bounds. `move` gives any share of it. */
export function limited(from: Pose, move: (share: number) => Partial<Pose>, trespass: (pose: Pose) => number) {
  const isAllowed = (share: number) => trespass({ ...from, ...move(share) }) <= trespass(from) + 1e-9;
  if (isAllowed(1)) return move(1);
  let share = 0;
  for (let step = 1 / 2; step > 1e-4; step /= 2) if (isAllowed(share + step)) share += step;
  return share ? move(share) : {};
}
