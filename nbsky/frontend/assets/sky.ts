// A sky as one cube texture, made only as sharp as the screen needs.

import type { Texture, WebGLCubeRenderTarget } from "three";
import { type Defines, Pass } from "../gpu/pass";
import { createCube } from "../gpu/targets";
import toCube from "../shaders/to-cube.frag.glsl";
import { Asset } from "./asset";
import { decode, isRaw, type PackedPicture } from "./decode";
import { decodeJpeg } from "./jpeg";

/** One tile is a panorama that covers `span`. Six are front, right, back, left, up and down. */
interface PackedSky {
  pictures: PackedPicture[];
  tiles: { picture: number; box: number[]; turns: number }[];
  /** Yaw at the left and right, and pitch at the top and bottom. */
  span: number[];
  hdr: boolean;
}

export interface Lighting {
  /** The light from all but the sun: as RGB, averaged over the ways that a surface may face, and as one number, on the ground. */
  ambient: number[];
  overhead: number;
  sun: { yaw: number; pitch: number; color: number[]; irradiance: number; radius: number; ceiling: number } | null;
}

/** A picture that panorama.glsl can read. */
interface Panorama {
  textures: Texture[];
  defines: Defines;
  uniforms: Record<string, unknown>;
  /** Of the cube that it will become. */
  side: number;
}

/** Where front, right, back, left, up and down are in GL's order of +X, -X, +Y, -Y, +Z, -Z. */
const GL_FACES = [4, 0, 5, 1, 2, 3];
const [MIN_DEMAND, MAX_FACE] = [512, 4096];
/** A small panorama gets a larger cube than it has pixels for, so that its poles stay round. */
const MIN_PANORAMA_FACE = 384;
/** Texels of the cube to fill in one go: about a frame's work for a software renderer. */
const BAND = 2 ** 20;

/** The face size that loses nothing. A cube is coarsest in the middle of a face, at size / 2 texels a radian. */
function nativeSize({ tiles, span }: PackedSky) {
  if (tiles.length === 6) return Math.max(...tiles.map(({ box }) => Math.max(box[2], box[3])));
  return Math.ceil((tiles[0].box[2] * 360) / (span[1] - span[0]) / Math.PI);
}

export class SkyAsset extends Asset {
  /** In GL orientation: front is +Z, so a world direction is looked up with its z negated. */
  cube?: WebGLCubeRenderTarget;
  /** A sharper version than `cube`, whose own cube is not whole yet. It takes a slow GPU seconds to fill one. */
  panorama?: Panorama;
  /** Whether texels are linear light, to be multiplied by `gain`; otherwise they are sRGB as stored. */
  hdr = false;
  gain = 1;
  /** How fine the sharpest version is, in texels a radian. */
  detail = 0;
  /** Whether `cube` is more than the preview. */
  complete = false;
  /** What has been made from the sky, and goes with it. */
  readonly derived = new Map<string, WebGLCubeRenderTarget>();
  /** The largest face size that has been asked for. */
  demand = 0;
  /** How many times the full sky was halved for the sharpest version. */
  #halvings = Infinity;

  get drawable() {
    return Boolean(this.cube ?? this.panorama);
  }

  /** Null until a scene needs it. */
  get lighting() {
    return (this.model?.get("lighting") ?? null) as Lighting | null;
  }

  /** Ask for a face size. The sky only ever gets sharper. */
  need(side: number) {
    this.demand = Math.max(this.demand, side, MIN_DEMAND);
    this.refresh();
    return this;
  }

  protected nextStep() {
    const [preview, full] = ["preview", "full"].map((key) => this.model!.get(key) as PackedSky | null);
    if (preview && !this.drawable) return () => this.#load(preview, 0);
    if (full && this.demand) {
      const spare = Math.floor(Math.log2(nativeSize(full) / this.demand));
      const halvings = full.pictures.some(isRaw) ? 0 : Math.max(0, spare);
      if (halvings !== this.#halvings) return () => this.#load(full, halvings, true);
    }
    return this.panorama && (() => this.#fillCube(this.panorama!));
  }

  async #load(packed: PackedSky, halvings: number, isFull = false) {
    const { gpu, host } = this;
    const { pictures, tiles, span, hdr } = packed;
    const scale = Math.min(2 ** -halvings, gpu.maxSize / Math.max(...tiles.flatMap(({ box }) => box.slice(2))));
    const scaled = (side: number) => Math.max(1, Math.round(side * scale));
    const parts = tiles.map((tile) => ({ ...tile, width: scaled(tile.box[2]), height: scaled(tile.box[3]) }));
    const isPanorama = tiles.length === 1;
    const sampling = { filter: "linear", wrap: isPanorama && span[1] - span[0] >= 360 ? "around" : "clamp" } as const;

    const decodeOne = async (picture: PackedPicture, index: number) => {
      const [bytes, own] = [await host.bytes(picture.data), parts.filter((part) => part.picture === index)];
      const quick = isPanorama ? await decodeJpeg(picture, bytes, own[0], sampling) : undefined;
      return quick ?? decode(picture, bytes, own, sampling);
    };
    const textures: Texture[][] = await Promise.all(pictures.map(decodeOne));
    if (this.signal.aborted) return textures.flat().forEach((texture) => texture.dispose());

    const side = Math.min(Math.ceil(nativeSize(packed) * scale), MAX_FACE, gpu.maxSize);
    this.hdr = hdr;
    this.gain = Math.max(...pictures.map(({ gain }) => gain));
    if (isFull) this.#halvings = halvings;
    this.#dropPanorama();
    if (isPanorama) {
      const [source, blueness = null, redness = null] = textures[0];
      this.panorama = {
        textures: textures[0],
        defines: { PANORAMA: true, PLANAR: Boolean(blueness) },
        uniforms: { source, blueness, redness, span: span.map((degrees) => degrees / 360) },
        // Even, so that no texel lies on an axis: some GPUs get atan(-0, x) wrong.
        side: Math.max(side + (side % 2), MIN_PANORAMA_FACE),
      };
      this.detail = side / 2;
      return;
    }
    const cube = this.#createCube(side);
    parts.forEach(({ picture, turns }, index) => {
      const source = textures[picture].shift()!;
      cube.texture.mipmapsAutoUpdate = index === 5;
      const pass = Pass.shared(gpu, { fragment: toCube });
      pass.set({ source, turns, gain: pictures[picture].gain / this.gain }).draw(cube, { face: GL_FACES[index] });
      source.dispose();
    });
    this.detail = 0.75 * side; // A face's texels crowd together towards its corners.
    this.#adopt(cube);
  }

  #createCube(side: number) {
    return createCube(side, { format: this.hdr ? "rgba16f" : "rgba8", filter: "mipmap" });
  }

  /** In bands, each after the frames that were asked for before it. */
  async #fillCube({ side, defines, uniforms }: Panorama) {
    const cube = this.#createCube(side);
    const rows = Math.ceil(side / Math.ceil(side ** 2 / BAND));
    await new Promise((resolve) => setTimeout(resolve, 40)); // The panorama itself is shown first.
    for (let face = 0; face < 6; face++) {
      for (let y = 0; y < side; y += rows) {
        await this.gpu.idle();
        if (this.signal.aborted) return cube.dispose();
        cube.texture.mipmapsAutoUpdate = face === 5 && y + rows >= side;
        const pass = Pass.shared(this.gpu, { fragment: toCube }, defines);
        pass.set(uniforms).draw(cube, { face, scissor: { x: 0, y, width: side, height: rows } });
      }
    }
    this.#dropPanorama();
    this.#adopt(cube);
  }

  #adopt(cube?: WebGLCubeRenderTarget) {
    for (const old of [this.cube, ...this.derived.values()]) old?.dispose();
    this.derived.clear();
    this.cube = cube;
    this.complete = this.#halvings < Infinity;
  }

  #dropPanorama() {
    this.panorama?.textures.forEach((texture) => texture.dispose());
    this.panorama = undefined;
  }

  dispose() {
    super.dispose();
    this.#dropPanorama();
    this.#adopt(undefined);
  }
}
