// The trail: a float ping-pong pair, and a record of where it can be other than zero.

import type { Gpu, Size } from "../../gpu/gpu";
import { copyOf, type Pass } from "../../gpu/pass";
import { PingPong } from "../../gpu/targets";
import { clamp } from "../../platform/numbers";

/** The length of `segments` in trail.frag.glsl. */
export const SEGMENTS_A_PASS = 32;
/** A little under GONE in trail.frag.glsl, so the GPU is sure to have reached zero first. */
const GONE = 0.0017;
const EVERYWHERE = [0, 0, 1, 1];

/** Left, bottom, right and top, from 0 to 1. Undefined is empty. */
type Box = number[] | undefined;

/** The uniforms of trail.frag.glsl that the widget gives. */
export interface Brush {
  keep: number;
  aspect: number;
  radius: number;
  softness: number;
}

const union = (a: Box, b: Box) => (a && b ? a.map((side, i) => (i < 2 ? Math.min : Math.max)(side, b[i])) : (a ?? b));

/** The pixels of a surface that a box touches. */
export function toPixels(box: Box, { width, height }: Size) {
  const [left, bottom, right, top] = (box ?? [0, 0, 0, 0]).map((side) => clamp(side, 0, 1));
  const [x, y] = [Math.floor(left * width), Math.floor(bottom * height)];
  return { x, y, width: Math.ceil(right * width) - x, height: Math.ceil(top * height) - y };
}

/** 8 bits would stick at 25/255. Half floats drift when each step takes off very little, but any GPU filters them. */
export const trailFormat = (gpu: Gpu) => (gpu.filtersFloats ? "r32f" : "r16f");

/** What has been painted and has not yet faded. It takes GPU memory only while there is some. */
export class Trail {
  targets?: PingPong;
  /** Boxes of paint, oldest first, with bounds on the weakest and strongest stroke in each. */
  #patches: { box: Box; weakest: number; strongest: number }[] = [];
  /** Where the two targets differ. */
  #changed: Box;

  constructor(readonly gpu: Gpu) {}

  /** Where there may be any trail. */
  get bounds() {
    return this.#patches.reduce<Box>((all, { box }) => union(all, box), undefined);
  }

  /** How strong it may be anywhere, from 0 to 1. */
  get strength() {
    return this.#patches.at(-1)?.strongest ?? 0;
  }

  /**
   * Fade, then paint segments, each x0, y0, x1, y1 from the bottom left. Only texels that can change are shaded,
   * unless the pass has been `edited` and so may paint anywhere.
   */
  advance(pass: Pass, segments: number[][], brush: Brush, { side, edited }: { side: number; edited: boolean }) {
    if (!this.targets && !segments.length && !edited) return;
    const old = this.targets;
    const size = this.gpu.fit({ width: side, height: side });
    if (old?.read.width !== size.width) {
      this.targets = new PingPong(size, { format: trailFormat(this.gpu), filter: "linear" });
      if (old) copyOf(this.gpu, old.read.texture).draw(this.targets.read);
      this.#changed = old && EVERYWHERE;
      old?.dispose();
    }
    for (let start = 0; start === 0 || start < segments.length; start += SEGMENTS_A_PASS) {
      const keep = start ? 1 : brush.keep;
      this.#pass(pass, segments.slice(start, start + SEGMENTS_A_PASS), { ...brush, keep }, edited);
    }
    if (!this.#patches.length) this.clear();
  }

  #pass(pass: Pass, segments: number[][], brush: Brush, edited: boolean) {
    const targets = this.targets!;
    const margin = 2 / targets.read.width; // Filtering spreads a texel this far.
    const [wide, tall] = [brush.radius / brush.aspect + margin, brush.radius + margin];
    const around = (x: number, y: number) => [x - wide, y - tall, x + wide, y + tall];
    const ends = segments.flatMap(([x0, y0, x1, y1]) => [around(x0, y0), around(x1, y1)]);
    const painted = edited ? EVERYWHERE : ends.reduce<Box>(union, undefined);
    const changed = union(painted, brush.keep < 1 ? this.bounds : undefined);
    if (!changed) return;

    const flat = new Float32Array(SEGMENTS_A_PASS * 4);
    flat.set(segments.flat());
    pass.set({ ...brush, previous: targets.read.texture, count: segments.length, segments: flat });
    // The target being written is two passes old, so it also lacks what the last pass changed.
    pass.draw(targets.write, { scissor: toPixels(union(changed, this.#changed), targets.write) });
    targets.swap();
    this.#changed = changed;

    for (const patch of this.#patches) {
      patch.weakest *= brush.keep;
      patch.strongest *= brush.keep;
    }
    this.#patches = this.#patches.filter(({ strongest }) => strongest > GONE);
    const newest = this.#patches.at(-1);
    if (!painted) return;
    if (newest && newest.weakest > 0.8) Object.assign(newest, { box: union(newest.box, painted), strongest: 1 });
    else this.#patches.push({ box: painted, weakest: 1, strongest: 1 });
  }

  /** Wipe it, and free its memory. */
  clear() {
    this.targets?.dispose();
    this.targets = this.#changed = undefined;
    this.#patches = [];
  }
}
