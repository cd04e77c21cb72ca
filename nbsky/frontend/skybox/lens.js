// Directions and screen positions. Pure geometry, as in sky/directions.py and sky/projections.py.

export const RADIAN = Math.PI / 180;
export const MAX_FOV = { perspective: 179, fisheye: 360, planet: 360, equirect: 180 };

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(degrees: number) => number} Into [-180, 180). */
export const wrap = (degrees) =>
  degrees >= -180 && degrees < 180 ? degrees : ((((degrees + 180) % 360) + 360) % 360) - 180;

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * @param {number} yaw In degrees.
 * @param {number} pitch In degrees.
 * @returns {number[]} A unit vector.
 */
export function direction(yaw, pitch) {
  const level = Math.cos(pitch * RADIAN);
  return [Math.sin(yaw * RADIAN) * level, Math.sin(pitch * RADIAN), -Math.cos(yaw * RADIAN) * level];
}

/**
 * @param {{yaw: number, pitch: number, roll?: number}} angles In degrees.
 * @returns {number[][]} The camera's right, up and backward axes in the world.
 */
export function axes({ yaw, pitch, roll = 0 }) {
  const [right, up] = [direction(yaw + 90, 0), direction(yaw, pitch + 90)];
  const [cos, sin] = [Math.cos(roll * RADIAN), Math.sin(roll * RADIAN)];
  return [
    right.map((r, i) => r * cos - up[i] * sin),
    right.map((r, i) => r * sin + up[i] * cos),
    direction(yaw, pitch).map((f) => -f),
  ];
}

/** One view of the sky: a pose, a projection and a shape of screen. */
export class Lens {
  /**
   * @param {{yaw: number, pitch: number, roll: number, fov: number, projection: string}} pose In degrees.
   * @param {number} aspect The screen's width over its height.
   */
  constructor({ yaw, pitch, roll, fov, projection }, aspect) {
    fov = Math.min(fov, MAX_FOV[projection]);
    Object.assign(this, { yaw, pitch, roll, fov, projection, aspect });
    this.axes = axes({ yaw, pitch: projection === "planet" ? pitch - 90 : pitch, roll });
    const half = (fov * RADIAN) / 2;
    /** What sky.frag.glsl sees at the top edge: a tangent, or for fisheye and equirect an angle. */
    this.reach = { perspective: Math.tan(half), planet: fov / 40 }[projection] ?? half;
  }

  /**
   * @param {number[]} world A unit direction.
   * @returns {number[] | null} Its x and y, -1 to 1 from the bottom left if it is in view; null if behind.
   */
  project(world) {
    const [x, y, z] = this.axes.map((axis) => dot(axis, world));
    let place;
    if (this.projection === "equirect") {
      place = [Math.atan2(x, -z), Math.asin(clamp(y, -1, 1))];
    } else if (this.projection === "fisheye") {
      const stretch = Math.acos(clamp(-z, -1, 1)) / (Math.hypot(x, y) || 1);
      place = [x * stretch, y * stretch];
    } else {
      const depth = this.projection === "planet" ? 1 - z : -z;
      if (depth <= 1e-9) return null;
      place = [x / depth, y / depth];
    }
    return [place[0] / (this.reach * this.aspect), place[1] / this.reach];
  }

  /**
   * @param {number} offset From the centre, in half heights of the screen.
   * @returns {number} How far from the view's axis that is, in degrees.
   */
  angleAt(offset) {
    const along = offset * this.reach;
    return ({ perspective: Math.atan(along), planet: 2 * Math.atan(along) }[this.projection] ?? along) / RADIAN;
  }

  #pixelsPerRadian(height, offset) {
    return (0.01 * height) / 2 / ((this.angleAt(offset + 0.01) - this.angleAt(offset)) * RADIAN);
  }

  /**
   * @param {number} height The screen's, in pixels.
   * @returns {number} Pixels a radian where they are fewest, which is the centre.
   */
  coarsest(height) {
    return this.#pixelsPerRadian(height, 0);
  }

  /**
   * @param {number} height The screen's, in pixels.
   * @returns {number} The cube face size whose texels are as fine as its pixels.
   */
  faceSize(height) {
    // Perspective and the planet magnify their edges, so they are judged part of the way out.
    const out = { perspective: 0.5, planet: 1 }[this.projection] ?? 0;
    const wanted = this.#pixelsPerRadian(height, out * this.aspect);
    return 2 * (this.projection === "perspective" ? Math.min(wanted, 2 * this.coarsest(height)) : wanted);
  }
}
