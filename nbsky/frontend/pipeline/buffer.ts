import type { WebGLRenderTarget } from "three";
import { type Gpu, sameSize, type Size } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { createTarget, PingPong, type Sampling } from "../gpu/targets";

type Reading = Sampling & { flip?: boolean };

const nameOf = ({ filter, wrap, flip = false }: Reading) => `${filter} ${wrap} ${flip}`;

/** One of a shader's buffers: a pair of 32-bit float targets, zero at first. */
export class Buffer {
  /** How many times the two have swapped since they were zero. */
  swaps = 0;
  pair = new PingPong({ width: 1, height: 1 }, { format: "rgba32f" });
  /** What shrinking has cut off, to come back if the buffer grows again. */
  #uncropped?: WebGLRenderTarget;
  /** A three.js texture has one way of being sampled, so any other way needs a copy. */
  #copies = new Map<string, { target: WebGLRenderTarget; current: boolean }>();

  constructor(
    readonly gpu: Gpu,
    readonly format: "rgba32f" | "rgba8" = "rgba32f",
  ) {}

  /** Every texel keeps its coordinates, as on Shadertoy, because shaders keep their variables in the corner. */
  reshape(size: Size, { filter = "nearest", wrap = "clamp" }: Sampling = {}) {
    const old = this.pair;
    const options = { format: this.format, filter: this.gpu.filtersFloats ? filter : "nearest", wrap } as const;
    if (sameSize(old.read, size) && nameOf(old.options) === nameOf(options)) return;
    this.pair = new PingPong(size, options);
    this.#paste([this.#uncropped, old.read], this.pair.read);
    this.#paste([this.#uncropped, old.write], this.pair.write);
    if (size.width < old.read.width || size.height < old.read.height) {
      const earlier = this.#uncropped;
      const most = (side: keyof Size) => Math.max(old.read[side], earlier?.[side] ?? 0);
      this.#uncropped = createTarget({ width: most("width"), height: most("height") }, { format: "rgba32f" });
      this.#paste([earlier, old.read], this.#uncropped);
      earlier?.dispose();
    }
    old.dispose();
    this.#dropCopies();
  }

  #paste(layers: (WebGLRenderTarget | undefined)[], target: WebGLRenderTarget) {
    for (const { texture, width, height } of layers.filter((layer) => layer !== undefined)) {
      copyOf(this.gpu, texture).draw(target, { viewport: { x: 0, y: 0, width, height } });
    }
  }

  /** Have the two change places, and so the latest picture be the one before. */
  exchange() {
    this.pair.swap();
    this.#outdateCopies();
  }

  /** Call after drawing into `pair.write`. */
  swap() {
    this.exchange();
    this.swaps++;
    this.changed();
  }

  /** Call after drawing into `pair.read`. */
  changed() {
    this.#outdateCopies();
  }

  #outdateCopies() {
    for (const copy of this.#copies.values()) copy.current = false;
  }

  /** The latest picture, for one way of reading it. Without a way, it is for `texelFetch`. */
  texture(reading?: Reading) {
    const { gpu, pair } = this;
    if (!reading || nameOf(reading) === nameOf(pair.options)) return pair.read.texture;
    const format = gpu.filtersFloats || reading.filter === "nearest" ? "rgba32f" : "rgba16f";
    const { target = createTarget(pair.read, { ...reading, format }), current } =
      this.#copies.get(nameOf(reading)) ?? {};
    if (!current) copyOf(gpu, pair.read.texture, { flip: reading.flip }).draw(target);
    this.#copies.set(nameOf(reading), { target, current: true });
    return target.texture;
  }

  /** To zero, or to a picture of its size. */
  clear(initial?: WebGLRenderTarget) {
    this.pair.clear(this.gpu);
    this.#paste([initial], this.pair.read);
    this.swaps = 0;
    this.#uncropped?.dispose();
    this.#uncropped = undefined;
    this.changed();
  }

  #dropCopies() {
    for (const { target } of this.#copies.values()) target.dispose();
    this.#copies.clear();
  }

  dispose() {
    this.pair.dispose();
    this.#uncropped?.dispose();
    this.#dropCopies();
  }
}
