// Pictures and other things that come as one piece, and that Python may replace many times a second.

import {
  Data3DTexture,
  FloatType,
  type PixelFormatGPU,
  RedFormat,
  RGBAFormat,
  RGFormat,
  UnsignedByteType,
} from "three";
import type { Gpu } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { createTarget, samplerOptions, type Sampling } from "../gpu/targets";
import type { Host, Model } from "../platform/host";
import { Asset } from "./asset";
import { type Bytes, decode, type PackedPicture } from "./decode";

export interface Disposable {
  dispose(): void;
}

/** Makes something to draw with from a part's note and bytes. */
export type Realise<Value, Note = PackedPicture> = (note: Note, bytes: Bytes) => Promise<Value>;

export class PictureAsset<Value extends Disposable, Note = PackedPicture> extends Asset {
  /** Read it as late as can be: it is disposed of when a newer one has loaded. */
  value?: Value;
  /** Rises with each. */
  version = 0;
  /** Each is called when Python has given it other content. */
  readonly watchers = new Set<() => void>();
  #newest?: { note: Note; bytes: Promise<Bytes> };
  #isLoading = false;

  constructor(
    readonly host: Host,
    readonly id: string,
    readonly realise: Realise<Value, Note>,
  ) {
    super();
  }

  protected async load() {
    const model = await this.host.model(this.id);
    const follow = () => {
      void this.#take(model);
      for (const watcher of this.watchers) watcher();
    };
    model.on("picture", follow, this.signal);
    await this.#take(model);
  }

  /** Of those that come while one is loading, only the newest is loaded next. */
  async #take(model: Model) {
    const note = model.get("picture") as Note & { data: string };
    this.#newest = { note, bytes: this.host.bytes(note.data) }; // At once, since Python will write over them.
    this.#newest.bytes.catch(() => {});
    this.settled = false;
    if (this.#isLoading) return;
    this.#isLoading = true;
    for (let next; !this.signal.aborted && (next = this.#newest);) {
      this.#newest = undefined;
      try {
        const value = await this.realise(next.note, await next.bytes);
        (this.signal.aborted ? value : this.value)?.dispose();
        [this.value, this.error] = [value, ""];
        this.version++;
      } catch (error) {
        if (!this.#newest) this.error = (error as Error).message;
      }
      this.settled = !this.#newest;
      this.announce();
    }
    this.#isLoading = false;
  }

  dispose() {
    super.dispose();
    this.value?.dispose();
  }
}

/** A picture as a target, for one way of sampling it. */
export const asTarget =
  (gpu: Gpu, sampling: Sampling & { flip: boolean }) => async (picture: PackedPicture, bytes: Bytes) => {
    const size = gpu.fit(picture);
    const source = await decode(picture, bytes, size, {});
    const floats = gpu.filtersFloats || sampling.filter === "nearest" ? "rgba32f" : "rgba16f";
    const target = createTarget(size, { ...sampling, format: picture.format === "rgba32f" ? floats : "rgba8" });
    copyOf(gpu, source, { flip: sampling.flip }).draw(target);
    source.dispose();
    return target;
  };

/** A picture as it comes, with its top row at v = 0, beside its note. */
export const asTexture =
  <Note extends PackedPicture>(gpu: Gpu, sampling: (note: Note) => Sampling = () => ({})) =>
  async (note: Note, bytes: Bytes) => {
    const size = gpu.fit(note);
    const texture = await decode(note, bytes, size, sampling(note));
    gpu.renderer.initTexture(texture);
    return { texture, ...size, note, dispose: () => texture.dispose() };
  };

/** See media/volume.py. */
export type PackedVolume = PackedPicture & { depth: number; channels: number };

export const asVolume = (gpu: Gpu, sampling: Sampling) => async (volume: PackedVolume, bytes: Bytes) => {
  const { width, height, depth, channels, format } = volume;
  const most = gpu.gl.getParameter(gpu.gl.MAX_3D_TEXTURE_SIZE);
  if (Math.max(width, height, depth) > most)
    throw new Error(`this GPU's 3D textures have at most ${most} texels a side.`);
  const isFloat = format === "f4";
  const texture = new Data3DTexture(isFloat ? new Float32Array(bytes.slice().buffer) : bytes, width, height, depth);
  const bits = !isFloat ? "8" : gpu.filtersFloats || sampling.filter === "nearest" ? "32F" : "16F";
  const options = samplerOptions(sampling);
  Object.assign(texture, options, {
    format: [RedFormat, RGFormat][channels - 1] ?? RGBAFormat,
    type: isFloat ? FloatType : UnsignedByteType,
    internalFormat: ("RGBA".slice(0, channels) + bits) as PixelFormatGPU,
    wrapR: options.wrapS,
    needsUpdate: true,
  });
  return { texture, width, height, depth, dispose: () => texture.dispose() };
};
