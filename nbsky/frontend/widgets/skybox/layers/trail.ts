// Paint on the sphere, in one cube.
//
// Fading every texel each frame would cost more than drawing the sky. So old paint stays as it is, and new paint is
// made stronger by as much as the old has faded: `gain`. The picture divides by it.

import * as THREE from "three";
import type { Gpu } from "../../../gpu/gpu";
import { Pass } from "../../../gpu/pass";
import { createCube } from "../../../gpu/targets";
import { TimedStrokes } from "../../reveal/timed-strokes";
import type { Stroke } from "./description";
import fragment from "./paint.frag.glsl";

const SIDE = 1024;
/** Half the length of `ends` in paint.frag.glsl. */
const SEGMENTS_A_PASS = 32;
/** Less than half a screen level. */
export const GONE = 0.0018;
/** Half floats end at 65,504, so past this the fade is applied after all. */
const MAX_GAIN = 4096;

/** For each face in GL's order: a world direction's depth, and its x and y there. The inverse of `faceDirection`. */
const FACES: ((x: number, y: number, z: number) => number[])[] = [
  (x, y, z) => [x, z, -y],
  (x, y, z) => [-x, -z, -y],
  (x, y, z) => [y, x, -z],
  (x, y, z) => [-y, x, z],
  (x, y, z) => [-z, x, -y],
  (x, y, z) => [z, -x, -y],
];
/** The angle from a face's middle to its corners. */
const CORNER = Math.atan(Math.SQRT2);

/** The texels of a face that may lie within `reach` radians of some points, if any do. */
export function touched(face: number, points: number[][], reach: number) {
  const [low, high] = [[1, 1], [-1, -1]]; // prettier-ignore
  for (const [x, y, z] of points) {
    const [depth, ...place] = FACES[face](x, y, z);
    const angle = Math.atan2(Math.hypot(...place), depth);
    if (angle - reach > CORNER) continue;
    const spread = angle + reach < 1.5 ? Math.tan(angle + reach) - Math.tan(angle) : Infinity;
    place.forEach((part, axis) => {
      const middle = spread < Infinity ? part / depth : 0;
      low[axis] = Math.max(-1, Math.min(low[axis], middle - spread));
      high[axis] = Math.min(1, Math.max(high[axis], middle + spread));
    });
  }
  const [x, y] = low.map((side) => Math.floor(((side + 1) / 2) * SIDE));
  const [right, top] = high.map((side) => Math.ceil(((side + 1) / 2) * SIDE));
  return right > x && top > y ? { x, y, width: right - x, height: top - y } : undefined;
}

export class Trail {
  /** It takes GPU memory only while there is paint. */
  cube?: THREE.WebGLCubeRenderTarget;
  gain = 1;
  /** How strong the newest paint still is. */
  #strength = 0;
  #timed = new TimedStrokes<Stroke>();

  constructor(readonly gpu: Gpu) {}

  get drawing() {
    return this.#timed.drawing;
  }

  add(stroke: Stroke, strength = 1) {
    const { points, duration } = stroke;
    if (strength < GONE) return;
    if (duration) return this.#timed.add(points, duration, stroke, 1);
    const ends = points.length > 1 ? points.slice(1) : points;
    const segments = ends.map((point, at) => [...points[at], ...point]);
    this.#paint(segments, stroke, strength);
  }

  advance(seconds: number, decay: number) {
    const keep = decay ** (60 * seconds);
    this.#strength *= keep;
    if (this.#strength < GONE) this.#wipe();
    else this.gain /= keep;
    if (this.gain > MAX_GAIN) {
      const pass = Pass.shared(this.gpu, { fragment, blend: true }, { FADE: true });
      pass.material.setValues({ blendSrc: THREE.ZeroFactor, blendDst: THREE.SrcColorFactor });
      pass.set({ gain: this.gain }).fillCube(this.cube!);
      this.gain = 1;
    }
    for (const { brush, segments } of this.#timed.advance(seconds)) this.#paint(segments, brush);
  }

  /** Each segment is two unit vectors, end to end. */
  #paint(segments: number[][], { radius, softness, erases = false }: Stroke, strength = 1) {
    if (erases && !this.cube) return;
    const cube = (this.cube ??= createCube(SIDE, { format: "r16f", filter: "linear" }));
    const pass = Pass.shared(this.gpu, { fragment, blend: true });
    pass.material.setValues({
      blendEquation: erases ? THREE.MinEquation : THREE.MaxEquation,
      blendDst: THREE.OneFactor,
    });
    this.#strength = Math.max(this.#strength, strength);
    for (let start = 0; start < segments.length; start += SEGMENTS_A_PASS) {
      const some = segments.slice(start, start + SEGMENTS_A_PASS);
      const ends = new Float32Array(6 * SEGMENTS_A_PASS);
      ends.set(some.flat());
      pass.set({ ends, count: some.length, radius, softness, erases, gain: this.gain * strength });
      const points = some.flatMap((segment) => [segment.slice(0, 3), segment.slice(3)]);
      const longest = Math.max(...some.map(([a, b, c, x, y, z]) => Math.hypot(x - a, y - b, z - c)));
      for (let face = 0; face < 6; face++) {
        const scissor = touched(face, points, radius + 0.6 * longest);
        if (scissor) pass.draw(cube, { face, scissor });
      }
    }
  }

  #wipe() {
    this.cube?.dispose();
    this.cube = undefined;
    this.gain = 1;
    this.#strength = 0;
  }

  clear() {
    this.#wipe();
    this.#timed.clear();
  }
}
