// What a pass's samplers read: buffers, pictures, skies and the keyboard.

import type { DataTexture, Texture } from "three";
import type { Assets } from "../assets/assets";
import { rawTexture } from "../assets/decode";
import type { SkyAsset } from "../assets/sky";
import { CUBE_SIDE } from "../glsl/builtins";
import type { Gpu, Size } from "../gpu/gpu";
import { Pass } from "../gpu/pass";
import { createCube, type Sampling } from "../gpu/targets";
import copyCube from "../shaders/copy-cube.frag.glsl";
import type { Buffer } from "./buffer";

/** See widgets/shader/channels.py. */
export interface Binding extends Sampling {
  kind: "buffer" | "cube" | "picture" | "sky" | "keyboard" | "volume";
  /** A buffer's name or an asset's id; null for what is lacking. */
  ref: string | null;
  flip: boolean;
}

export const KEYBOARD = { width: 256, height: 3 };
/** A shader may zoom in on a sky as far as it likes, so it gets a sharp one. */
const SKY_FACE = 2048;

/** A sky with a very bright sun is stored divided by a gain, which a user's shader knows nothing about. */
function cubeOf(gpu: Gpu, { cube, gain, hdr, derived }: SkyAsset, { filter }: Sampling) {
  if (!cube || (gain === 1 && filter === "mipmap")) return cube;
  if (!derived.has(filter!)) {
    derived.set(filter!, createCube(cube.width, { format: hdr ? "rgba16f" : "rgba8", filter }));
    const pass = Pass.shared(gpu, { fragment: copyCube }).set({ source: cube.texture, gain });
    gpu.withoutMipmaps(() => pass.fillCube(derived.get(filter!)!), "NEAREST"); // Or each texel takes a trace of the next.
  }
  return derived.get(filter!);
}

export class Channels {
  #loaded = new Map<Binding, (Size & { texture: Texture }) | undefined>();
  #keyboards = new Map<string, { texture: DataTexture; keys?: Uint8Array }>();

  constructor(
    readonly gpu: Gpu,
    readonly buffers: Map<string, Buffer>,
  ) {}

  /** Ask for the pictures and skies. Returns whether some version of each is there, and whether the last is. */
  prepare(bindings: Binding[], assets: Assets) {
    let settled = true;
    this.#loaded.clear();
    for (const binding of bindings.filter(({ kind, ref }) => ref && (kind === "sky" || kind === "picture"))) {
      const asset = binding.kind === "sky" ? assets.sky(binding.ref!, SKY_FACE) : assets.picture(binding.ref!, binding);
      this.#loaded.set(binding, "target" in asset ? asset.target : cubeOf(this.gpu, asset as SkyAsset, binding));
      settled &&= asset.settled;
    }
    return { present: settled || [...this.#loaded.values()].every(Boolean), settled };
  }

  /** Changes when a picture or a sky has become sharper. */
  get version() {
    return [...this.#loaded.values()].map((loaded) => loaded?.texture.id).join();
  }

  #keyboard(binding: Binding, keys?: Uint8Array) {
    const name = JSON.stringify(binding);
    const blank = () => rawTexture(new Uint8Array(KEYBOARD.width * KEYBOARD.height), KEYBOARD, "r8", binding);
    const { texture, keys: before } = this.#keyboards.get(name) ?? { texture: blank() };
    if (keys && keys !== before) (texture.image.data as Uint8Array).set(keys);
    texture.setValues({ flipY: binding.flip });
    texture.needsUpdate = keys !== before;
    this.#keyboards.set(name, { texture, keys });
    return { texture, ...KEYBOARD };
  }

  #read(binding: Binding, filters: boolean, keys?: Uint8Array) {
    if (binding.kind === "keyboard") return this.#keyboard(binding, keys);
    const buffer = this.buffers.get(binding.ref!);
    if (!buffer) return this.#loaded.get(binding);
    if (binding.kind === "cube") return { texture: buffer.texture(), width: CUBE_SIDE, height: CUBE_SIDE };
    const isPlain = !filters && !binding.flip && binding.filter !== "mipmap";
    const { width, height } = buffer.pair.read;
    return { texture: buffer.texture(isPlain ? undefined : binding), width, height };
  }

  /** Each sampler's texture, and its size under each dialect's name. `filters`: the pass does more than `texelFetch`. */
  values(samplers: Record<string, Binding>, filters: boolean, keys?: Uint8Array) {
    const values: Record<string, unknown> = {};
    for (const [name, binding] of Object.entries(samplers)) {
      const found = this.#read(binding, filters, keys);
      values[name] = found?.texture;
      values[`${name}Resolution`] = found && [found.width, found.height, 1];
    }
    const sizes = [0, 1, 2, 3].map((n) => (values[`iChannel${n}Resolution`] ?? [0, 0, 0]) as number[]);
    sizes.forEach((size, n) => {
      values[`iCh${n}`] = { sampler: values[`iChannel${n}`] ?? null, size, time: 0, loaded: size[2] };
    });
    return { ...values, iChannelResolution: sizes.flat() };
  }

  dispose() {
    for (const { texture } of this.#keyboards.values()) texture.dispose();
  }
}
