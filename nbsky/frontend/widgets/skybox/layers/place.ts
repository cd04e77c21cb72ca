// From the screen to a direction, and from a direction to a layer's texel. Pure geometry, as in layers.glsl.

import { Matrix3, Vector3 } from "three";
import { anglesOf, type Lens, RADIAN } from "../../../scene/lens";
import type { Description } from "./description";

/** The unit direction at x and y, 0 to 1 from the top left. There is none outside a fisheye's disc. */
export function directionAt(lens: Lens, [across, down]: number[]) {
  const [x, y] = [(2 * across - 1) * lens.aspect * lens.reach, (1 - 2 * down) * lens.reach];
  const radius = Math.hypot(x, y) || 1e-9;
  if (lens.projection === "fisheye" && radius > Math.PI) return undefined;
  const local = {
    perspective: [x, y, -1],
    fisheye: [(x * Math.sin(radius)) / radius, (y * Math.sin(radius)) / radius, -Math.cos(radius)],
    planet: [2 * x, 2 * y, radius ** 2 - 1],
    equirect: [Math.sin(x) * Math.cos(y), Math.sin(y), -Math.cos(x) * Math.cos(y)],
  }[lens.projection];
  const ray = new Vector3().fromArray(local).applyMatrix3(lens.rotation).normalize();
  return lens.dome?.skyAlong(ray) ?? ray;
}

/** Which of front, right, back, left, up and down a direction is on, and where: -1 to 1, with y up. */
function onCube({ x, y, z }: Vector3) {
  const most = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  const [face, right, up] =
    most === Math.abs(y)
      ? [y > 0 ? 4 : 5, x, z * Math.sign(y)]
      : most === Math.abs(x)
        ? [x > 0 ? 1 : 3, z * Math.sign(x), y]
        : [z < 0 ? 0 : 2, -x * Math.sign(z), y];
  return [face, right / most, up / most];
}

/** The index of the texel in a direction, if the layer reaches there. */
export function texelAt({ shape, size: [width, height], span, turn, fov }: Description, world: Vector3) {
  const own = world.clone().applyMatrix3(new Matrix3().fromArray(turn));
  let [u, v] = [NaN, NaN];
  if (shape === "panorama") {
    const { yaw, pitch } = anglesOf(own);
    u = (((yaw - span[0] + 720) % 360) / (span[1] - span[0])) * width;
    v = ((span[2] - pitch) / (span[2] - span[3])) * height;
  } else if (shape === "cube") {
    const [[face, x, y], cell] = [onCube(own), height / 2];
    [u, v] = [((face % 3) + 0.5) * cell + (x * (cell - 2)) / 2, (face > 2 ? 1.5 : 0.5) * cell - (y * (cell - 2)) / 2];
  } else if (own.z < 0) {
    const scale = height / 2 / Math.tan((fov * RADIAN) / 2) / -own.z;
    [u, v] = [width / 2 + own.x * scale, height / 2 - own.y * scale];
  }
  if (!(u >= 0 && u < width && v >= 0 && v <= height)) return undefined;
  return Math.min(Math.floor(v), height - 1) * width + Math.floor(u);
}
