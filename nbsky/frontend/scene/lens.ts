// Directions and screen positions. Pure geometry, as in sky/model/directions.py and projections.py.

import { Euler, Matrix3, Matrix4, Quaternion, Vector3 } from "three";
import { clamp } from "../platform/numbers";
import type { Dome } from "./dome";

export const RADIAN = Math.PI / 180;
export const MAX_FOV = { perspective: 179, fisheye: 360, planet: 360, equirect: 180 };

export type Projection = keyof typeof MAX_FOV;

/** In degrees, as are all angles here. */
export interface Angles {
  yaw: number;
  pitch: number;
  roll: number;
  fov: number;
}

/** Into [-180, 180). One already there is untouched. */
export const wrap = (degrees: number) =>
  degrees >= -180 && degrees < 180 ? degrees : ((((degrees + 180) % 360) + 360) % 360) - 180;

/** The turn that takes a camera, which looks along -Z, to these angles. */
export const orientation = ({ yaw, pitch, roll = 0 }: { yaw: number; pitch: number; roll?: number }) =>
  new Quaternion().setFromEuler(new Euler(pitch * RADIAN, -yaw * RADIAN, -roll * RADIAN, "YXZ"));

export const direction = (yaw: number, pitch: number) =>
  new Vector3(0, 0, -1).applyQuaternion(orientation({ yaw, pitch }));

export const anglesOf = ({ x, y, z }: Vector3) => ({
  yaw: wrap(Math.atan2(x, -z) / RADIAN),
  pitch: Math.atan2(y, Math.hypot(x, z)) / RADIAN,
});

/** From the sky's axes to the world's, for a sky that is turned to the right. */
export const skyTurn = (skyYaw: number) => orientation({ yaw: skyYaw, pitch: 0 });

/**
 * One view of the sky: a pose, a projection and a shape of screen. Its directions are in the sky's own axes, which
 * are the world's unless there is a `sky_yaw`.
 */
export class Lens {
  readonly projection: Projection;
  /** From the camera to the sky. */
  readonly rotation: Matrix3;
  /** What sky.frag.glsl sees at the top edge: a tangent, or for fisheye and equirect an angle. */
  readonly reach: number;
  #inverse: Matrix3;

  constructor(
    { yaw, pitch, roll, fov, projection, sky_yaw: skyYaw = 0 }: Angles & { projection: Projection; sky_yaw?: number },
    readonly aspect: number,
    readonly dome?: Dome,
  ) {
    const turn = orientation({ yaw: yaw - skyYaw, pitch: projection === "planet" ? pitch - 90 : pitch, roll });
    const half = (Math.min(fov, MAX_FOV[projection]) * RADIAN) / 2;
    this.projection = projection;
    this.rotation = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(turn));
    this.#inverse = this.rotation.clone().transpose();
    this.reach = { perspective: Math.tan(half), planet: fov / 40, fisheye: half, equirect: half }[projection];
  }

  /** For sky.frag.glsl and ray.glsl. */
  get defines() {
    return { [this.projection.toUpperCase()]: true, DOME: Boolean(this.dome) };
  }

  get uniforms() {
    const { rotation, reach, aspect, dome } = this;
    return { rotation, reach: [reach * aspect, reach], ...(dome && { dome: [...dome.eye, dome.radius] }) };
  }

  /** A unit direction's x and y, -1 to 1 from the bottom left, if it is in view. */
  project(world: Vector3) {
    const place = this.place(world);
    return place.every((part) => Math.abs(part) <= 1) ? place : undefined;
  }

  /** The same, in view or not. Behind a perspective camera they are not finite. */
  place(world: Vector3) {
    const { x, y, z } = (this.dome?.rayTo(world) ?? world.clone()).applyMatrix3(this.#inverse);
    let place = [Math.atan2(x, -z), Math.asin(clamp(y, -1, 1))];
    if (this.projection !== "equirect") {
      const depth = Math.max(this.projection === "planet" ? 1 - z : -z, 0);
      const stretch = this.projection === "fisheye" ? Math.acos(clamp(-z, -1, 1)) / (Math.hypot(x, y) || 1) : 1 / depth;
      place = [x * stretch, y * stretch];
    }
    return [place[0] / (this.reach * this.aspect), place[1] / this.reach];
  }

  /** The direction at such a place, in perspective. */
  ray(x: number, y: number) {
    return new Vector3(x * this.reach * this.aspect, y * this.reach, -1).applyMatrix3(this.rotation);
  }

  /** How far from the view's axis a place is, given in half heights from the centre. */
  angleAt(offset: number) {
    const along = offset * this.reach;
    const angles = { perspective: Math.atan(along), planet: 2 * Math.atan(along), fisheye: along, equirect: along };
    return angles[this.projection] / RADIAN;
  }

  /** On a screen of some height. They are fewest at the centre. */
  pixelsPerRadian(height: number, offset = 0) {
    return (0.01 * height) / 2 / ((this.angleAt(offset + 0.01) - this.angleAt(offset)) * RADIAN);
  }

  /** The cube face size whose texels are as fine as the pixels of a screen of some height. */
  faceSize(height: number) {
    // Perspective and the planet magnify their edges, so they are judged part of the way out.
    const out = { perspective: 0.5, planet: 1, fisheye: 0, equirect: 0 }[this.projection];
    const most = this.projection === "perspective" ? 2 * this.pixelsPerRadian(height) : Infinity;
    return 2 * Math.min(this.pixelsPerRadian(height, out * this.aspect), most);
  }
}

/** A view of objects, which do not turn with the sky. */
export const worldLens = (pose: Angles & { projection: Projection }, size: { width: number; height: number }) =>
  new Lens({ ...pose, sky_yaw: 0 }, size.width / size.height);
