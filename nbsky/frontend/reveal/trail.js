// The trail: a float ping-pong pair, and a record of where it can be other than zero.

import { PingPong } from "../gpu/pingpong.js";

/** The length of `segments` in trail.frag.glsl. */
const BATCH = 32;
/** A little under GONE in trail.frag.glsl, so the GPU is sure to have reached zero first. */
const GONE = 0.0017;
const EVERYWHERE = [0, 0, 1, 1];

/** @typedef {number[] | null} Box Left, bottom, right and top, 0 to 1; null is empty. */

/** @type {(a: Box, b: Box) => Box} */
const union = (a, b) => (a && b ? a.map((side, i) => (i < 2 ? Math.min : Math.max)(side, b[i])) : (a ?? b));

/**
 * @param {Box} box A part of a surface.
 * @param {{width: number, height: number}} surface The surface.
 * @returns {import("../gpu/gpu.js").Rect} The pixels that the box touches.
 */
export function toPixels(box, { width, height }) {
  const [left, bottom, right, top] = (box ?? [0, 0, 0, 0]).map((side) => Math.min(Math.max(side, 0), 1));
  const [x, y] = [Math.floor(left * width), Math.floor(bottom * height)];
  return { x, y, width: Math.ceil(right * width) - x, height: Math.ceil(top * height) - y };
}

/** What has been painted and has not yet faded. It takes GPU memory only while there is some. */
export class Trail {
  /** @type {PingPong | null} */
  targets = null;
  /** Boxes of paint, oldest first, with bounds on the weakest and strongest stroke in each. */
  #patches = [];
  /** Where the two targets differ. */
  #changed = null;

  /** @param {import("../gpu/gpu.js").Gpu} gpu The context. */
  constructor(gpu) {
    this.gpu = gpu;
  }

  /** @returns {Box} Where there may be any trail. */
  get bounds() {
    return this.#patches.reduce((all, { box }) => union(all, box), null);
  }

  /**
   * Fade, then paint. Only texels that can change are shaded.
   * @param {import("../gpu/pass.js").Pass} pass The trail pass.
   * @param {number[][]} segments Each x0, y0, x1, y1, from 0 to 1 from the bottom left.
   * @param {{keep: number, aspect: number, radius: number, softness: number}} brush The pass's uniforms.
   * @param {{size: number, everywhere: boolean}} options The targets' side, and whether the pass has been edited
   *   and so may paint anywhere.
   */
  advance(pass, segments, brush, { size, everywhere }) {
    if (!this.targets && !segments.length && !everywhere) return;
    size = Math.min(size, this.gpu.maxSize);
    // 8 bits would stick at 25/255, and half floats drift when each step takes off very little.
    this.targets ??= new PingPong(this.gpu, size, size, { format: "r32f" });
    if (this.targets.width !== size) {
      this.targets.resize(size, size, { stretch: true });
      this.#changed = EVERYWHERE;
    }
    let start = 0;
    do {
      const keep = start ? 1 : brush.keep;
      this.#pass(pass, segments.slice(start, (start += BATCH)), { ...brush, keep }, everywhere);
    } while (start < segments.length);
    if (!this.#patches.length) this.clear();
  }

  #pass(pass, segments, brush, everywhere) {
    const { targets } = this;
    const margin = 2 / targets.width; // Filtering spreads a texel this far.
    const [wide, tall] = [brush.radius / brush.aspect + margin, brush.radius + margin];
    const around = ([x0, y0, x1, y1]) => [
      Math.min(x0, x1) - wide,
      Math.min(y0, y1) - tall,
      Math.max(x0, x1) + wide,
      Math.max(y0, y1) + tall,
    ];
    const painted = everywhere ? EVERYWHERE : segments.map(around).reduce(union, null);
    const changed = union(painted, brush.keep < 1 ? this.bounds : null);
    if (!changed) return;

    const flat = new Float32Array(BATCH * 4);
    flat.set(segments.flat());
    pass.set({ ...brush, previous: targets.read.texture.sampled(), count: segments.length, segments: flat });
    // The target being written is two passes old, so it also lacks what the last pass changed.
    pass.draw(targets.write, { scissor: toPixels(union(changed, this.#changed), targets) });
    targets.swap();
    this.#changed = changed;

    for (const patch of this.#patches)
      Object.assign(patch, { weakest: patch.weakest * brush.keep, strongest: patch.strongest * brush.keep });
    this.#patches = this.#patches.filter(({ strongest }) => strongest > GONE);
    const newest = this.#patches.at(-1);
    if (painted && newest?.weakest > 0.8) Object.assign(newest, { box: union(newest.box, painted), strongest: 1 });
    else if (painted) this.#patches.push({ box: painted, weakest: 1, strongest: 1 });
  }

  /** Wipe it, and free its memory. */
  clear() {
    this.targets?.dispose();
    this.targets = this.#changed = null;
    this.#patches = [];
  }
}
