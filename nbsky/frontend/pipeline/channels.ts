// What a pass's samplers read: buffers, pictures, skies, the keyboard, and things that move.

import type { DataTexture, Texture, WebGLRenderTarget } from "three";
import type { Asset } from "../assets/asset";
import type { Assets } from "../assets/assets";
import { rawTexture } from "../assets/decode";
import type { Feed } from "../assets/feed";
import { asVolume } from "../assets/picture";
import { MicrophoneFeed, WebcamFeed } from "../assets/senses";
import type { SkyAsset } from "../assets/sky";
import { CUBE_SIDE } from "../glsl/builtins";
import type { Gpu, Size } from "../gpu/gpu";
import { copyOf, Pass } from "../gpu/pass";
import { createCube, createTarget, resized, type Sampling } from "../gpu/targets";
import copyCube from "../shaders/copy-cube.frag.glsl";
import type { Buffer } from "./buffer";
import { asPrefiltered } from "./prefiltered";

const MOVING = ["video", "animation", "sound", "webcam", "microphone"] as const;

/** See widgets/shader/channels.py. */
export interface Binding extends Sampling {
  kind: "buffer" | "cube" | "picture" | "sky" | "keyboard" | "volume" | (typeof MOVING)[number];
  /** A buffer's name or an asset's id; null for what is lacking, and for a device. */
  ref: string | null;
  flip: boolean;
  /** Whether a sky's mipmaps are blurred for each roughness. It then comes as one piece. */
  prefiltered?: boolean;
}

export const moves = ({ kind }: Binding) => (MOVING as readonly string[]).includes(kind);

type Found = Size & { texture: Texture; depth?: number; time?: number };

/** What a binding has loaded. `version` changes whenever `read` would give something else. */
interface Source {
  asset: Pick<Asset, "settled">;
  read(): Found | undefined;
  version(): unknown;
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
  #sources = new Map<Binding, Source>();
  #feeds = new Set<Feed>();
  /** What the feeds were last told. */
  #cued = { time: 0, isRunning: false };
  /** Each feed's picture, for one way of sampling it. */
  #copies = new Map<string, { target: WebGLRenderTarget; feed: Feed; version: number }>();
  #keyboards = new Map<string, { texture: DataTexture; keys?: Uint8Array }>();

  constructor(
    readonly gpu: Gpu,
    readonly buffers: Map<string, Buffer>,
  ) {}

  /** Ask for what they read. Returns whether some version of each is there, and whether the last is. */
  prepare(bindings: Binding[], assets: Assets, sound?: Feed) {
    this.#feeds = new Set(sound && [sound]);
    this.#sources.clear();
    for (const binding of bindings) {
      const source = moves(binding) ? this.#moving(binding, assets) : this.#still(binding, assets);
      if (source) this.#sources.set(binding, source);
    }
    const names = bindings.map((binding) => JSON.stringify(binding));
    for (const [name, { target }] of this.#copies)
      if (!names.includes(name) && this.#copies.delete(name)) target.dispose();
    this.cue(this.#cued.time, this.#cued.isRunning);
    const sources = [...this.#sources];
    const isThere = ({ asset, read }: Source) => asset.settled || Boolean(read());
    return {
      present: sources.every(([, source]) => isThere(source)),
      // Only a sky has a preview. Anything else is as good as it gets, or is being replaced.
      settled: sources.every(([{ kind }, source]) => (kind === "sky" ? source.asset.settled : isThere(source))),
    };
  }

  #still(binding: Binding, assets: Assets): Source | undefined {
    const { kind, ref, filter, wrap, prefiltered } = binding;
    if (ref && kind === "sky" && !prefiltered) {
      const sky = assets.sky(ref, SKY_FACE);
      const cube = cubeOf(this.gpu, sky, binding);
      return { asset: sky, read: () => cube, version: () => cube?.texture.id };
    }
    if (!ref || (kind !== "picture" && kind !== "volume" && !prefiltered)) return undefined;
    const asset = prefiltered
      ? assets.still(ref, "prefiltered", asPrefiltered)
      : kind === "picture"
        ? assets.picture(ref, binding)
        : assets.still(ref, `${filter} ${wrap}`, asVolume(this.gpu, binding));
    return { asset, read: () => asset.value, version: () => asset.value?.texture.id };
  }

  #moving(binding: Binding, assets: Assets): Source {
    const { kind, ref } = binding;
    const reel = ref ? assets.reel(ref) : undefined;
    if (reel && !reel.isReady) return { asset: reel, read: () => undefined, version: () => 0 };
    const sound = reel && assets.sound(reel, kind === "sound");
    const device = () =>
      kind === "webcam" ? new WebcamFeed(assets.senses.webcam) : new MicrophoneFeed(assets.senses.microphone);
    const feed = !reel ? assets.own<Feed>(kind, device) : kind === "sound" ? sound! : assets.film(reel);
    for (const each of [feed, sound]) if (each) this.#feeds.add(each);
    return { asset: feed, read: () => this.#copy(feed, binding), version: () => `${feed.version}` };
  }

  #copy(feed: Feed, binding: Binding) {
    const { gpu } = this;
    const { picture, version, time } = feed;
    if (!picture) return undefined;
    const name = JSON.stringify(binding);
    const old = this.#copies.get(name);
    const target = resized(old?.target, gpu.fit(picture), (size) => createTarget(size, binding));
    const isCurrent = old?.target === target && old.feed === feed && old.version === version;
    if (!isCurrent) copyOf(gpu, picture.texture, { flip: binding.flip }).draw(target);
    this.#copies.set(name, { target, feed, version });
    return { texture: target.texture, width: target.width, height: target.height, time };
  }

  /** Tell all that moves what the time is. */
  cue(time: number, isRunning: boolean) {
    this.#cued = { time, isRunning };
    for (const feed of this.#feeds) feed.cue(time, isRunning);
  }

  /** The same, and wait until each holds exactly what belongs to that time. */
  async reach(time: number, signal: AbortSignal) {
    this.#cued = { time, isRunning: false };
    await Promise.all([...this.#feeds].map((feed) => feed.reach(time, signal)));
  }

  /** Changes when a picture has, or a sky has become sharper. */
  get version() {
    return [...this.#sources.values()].map((source) => source.version()).join();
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

  #read(binding: Binding, filters: boolean, keys?: Uint8Array): Found | undefined {
    if (binding.kind === "keyboard") return this.#keyboard(binding, keys);
    const buffer = this.buffers.get(binding.ref!);
    if (!buffer) return this.#sources.get(binding)?.read();
    if (binding.kind === "cube") return { texture: buffer.texture(), width: CUBE_SIDE, height: CUBE_SIDE };
    const isPlain = !filters && !binding.flip && binding.filter !== "mipmap";
    const { width, height } = buffer.pair.read;
    return { texture: buffer.texture(isPlain ? undefined : binding), width, height };
  }

  /** Each sampler's texture, and its size under each dialect's name. `filters`: the pass does more than `texelFetch`. */
  values(samplers: Record<string, Binding>, filters: boolean, keys?: Uint8Array) {
    const values: Record<string, unknown> = {};
    const times = [0, 0, 0, 0];
    for (const [name, binding] of Object.entries(samplers)) {
      const found = this.#read(binding, filters, keys);
      values[name] = found?.texture;
      values[`${name}Resolution`] = found && [found.width, found.height, found.depth ?? 1];
      if (/^iChannel\d$/.test(name)) times[Number(name.at(-1))] = found?.time ?? 0;
    }
    const sizes = [0, 1, 2, 3].map((n) => (values[`iChannel${n}Resolution`] ?? [0, 0, 0]) as number[]);
    sizes.forEach((size, n) => {
      values[`iCh${n}`] = { sampler: values[`iChannel${n}`] ?? null, size, time: times[n], loaded: Math.sign(size[2]) };
    });
    return { ...values, iChannelResolution: sizes.flat(), iChannelTime: times };
  }

  dispose() {
    for (const { texture } of this.#keyboards.values()) texture.dispose();
    for (const { target } of this.#copies.values()) target.dispose();
  }
}
