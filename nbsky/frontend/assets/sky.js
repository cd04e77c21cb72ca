// A sky as one cube texture, made only as sharp as the screen needs.

import { Pass } from "../gpu/pass.js";
import { Texture } from "../gpu/texture.js";
import toCube from "../shaders/to-cube.frag.glsl";
import { Asset } from "./asset.js";
import { decode, isRaw } from "./decode.js";
import { decodeJpeg } from "./jpeg.js";
import { Panorama } from "./panorama.js";

/** Where front, right, back, left, up and down are in GL's order of +X, -X, +Y, -Y, +Z, -Z. */
const GL_FACES = [4, 0, 5, 1, 2, 3];
const MAX_FACE = 4096;
/** A small panorama gets a larger cube than it has pixels for, so that its poles stay round. */
const MIN_PANORAMA_FACE = 384;

/** The face size that loses nothing. A cube is coarsest in the middle of a face, at size / 2 texels a radian. */
function nativeSize({ tiles, span }) {
  if (tiles.length === 6) return Math.max(...tiles.map(({ box }) => Math.max(box[2], box[3])));
  return Math.ceil((tiles[0].box[2] * 360) / (span[1] - span[0]) / Math.PI);
}

/** Each part with its pixels, in order; or the planes of a panorama. */
async function decodeParts(pictures, parts) {
  const planes = parts.length === 1 && (await decodeJpeg(pictures[0], parts[0]));
  if (planes) return planes;
  const decodeOne = async (picture, index) => {
    const own = parts.filter((part) => part.picture === index);
    (await decode(picture, own)).forEach((decoded, i) => Object.assign(own[i], decoded));
  };
  await Promise.all(pictures.map(decodeOne));
  return parts;
}

/** A cube in GL orientation: front is +Z, so a world direction is looked up with its z negated. */
export class SkyAsset extends Asset {
  /** Whether texels are linear light, to be multiplied by `gain`; otherwise they are sRGB as stored. */
  hdr = false;
  gain = 1;
  /** How fine the sharpest version is, in texels a radian. */
  detail = 0;
  /** @type {Texture | null} For rough reflections; see skybox/scene/reflections.js. */
  blurred = null;
  /** @type {Panorama | null} A sharper version than `texture`, whose cube is not whole yet. */
  panorama = null;
  #previewed = false;
  #demand = 512;
  /** How many times the full sky was halved for the current texture. */
  #halvings = Infinity;

  /**
   * Ask for enough detail. The sky only ever gets sharper.
   * @param {number} size A face size in texels: twice the screen's pixels a radian.
   * @returns {this} The asset.
   */
  need(size) {
    if (size > this.#demand) {
      this.#demand = size;
      if (this.model && this.nextLoad()) this.refresh();
    }
    return this;
  }

  /** @returns {boolean} Whether there is a cube or a panorama to draw. */
  get drawable() {
    return Boolean(this.texture ?? this.panorama);
  }

  /** Bring `texture` up to date now, for a user that cannot draw a panorama. */
  finishCube() {
    while (this.panorama) this.#fillBand();
  }

  /** @returns {(() => Promise<boolean | void>) | null} The preview, the sky at the size needed, then its cube. */
  nextLoad() {
    const [preview, full] = [this.model.get("preview"), this.model.get("full")];
    if (preview && !this.#previewed) return () => this.#startPreview(preview);
    if (!full) return null;
    const halvings = full.pictures.some(isRaw)
      ? 0
      : Math.max(0, Math.floor(Math.log2(nativeSize(full) / this.#demand)));
    if (halvings >= this.#halvings) return this.panorama && (() => this.#fillInTurn());
    return async () => {
      await this.#load(full, halvings);
      this.#halvings = halvings;
    };
  }

  /** The sky is decoded meanwhile, and any fault is reported from that. */
  async #startPreview(preview) {
    this.#previewed = true;
    const announce = () => this.announce();
    this.#load(preview, 0, () => this.drawable).then(announce, announce);
    return false;
  }

  /** Each band waits for the pictures that were asked for before it. */
  async #fillInTurn() {
    await new Promise((resolve) => setTimeout(resolve));
    await this.gpu.fence().wait();
    if (this.panorama) this.#fillBand();
    return !this.panorama;
  }

  #fillBand() {
    if (this.panorama.fillBand()) this.#adopt(this.panorama.cube);
  }

  #adopt(cube) {
    this.#dropInterim();
    this.replace(cube.mipmap());
  }

  #dropInterim() {
    [this.panorama, this.blurred].forEach((each) => each?.dispose());
    this.panorama = this.blurred = null;
  }

  async #load(packed, halvings, overtaken = () => false) {
    const { gpu } = this;
    const { pictures, tiles, span, hdr } = packed;
    const largest = Math.max(...tiles.flatMap(({ box }) => box.slice(2)));
    const scale = Math.min(2 ** -halvings, gpu.maxSize / largest);
    const parts = tiles.map((tile) => {
      const [width, height] = tile.box.slice(2).map((side) => Math.max(1, Math.round(side * scale)));
      return { ...tile, width, height };
    });
    // Whatever version is there is drawn before the GPU gets busy with this one.
    const pause = this.drawable && new Promise((resolve) => setTimeout(resolve));
    const [decoded] = await Promise.all([decodeParts(pictures, parts), pause]);

    if (!this.disposed && !overtaken()) {
      const native = Math.min(Math.ceil(nativeSize(packed) * scale), MAX_FACE, gpu.maxSize);
      const makeCube = (size) =>
        new Texture(gpu, size, size, { format: hdr ? "rgba16f" : "rgba8", cube: true, mipmaps: true });
      Object.assign(this, { hdr, gain: Math.max(...pictures.map((picture) => picture.gain)) });
      if (parts.length === 1) {
        // Even, so that no texel lies on an axis: some GPUs get atan(-0, x) wrong.
        const size = Math.max(native + (native % 2), MIN_PANORAMA_FACE);
        this.#dropInterim();
        this.panorama = new Panorama(gpu, decoded, span, () => makeCube(size));
        this.detail = native / 2;
      } else {
        this.#adopt(this.#withFaces(makeCube(native), decoded, pictures));
        this.detail = 0.75 * native; // A face's texels crowd together towards its corners.
      }
    }
    decoded.forEach(({ pixels }) => pixels.close?.());
  }

  #withFaces(cube, parts, pictures) {
    const { gpu } = this;
    parts.forEach((part, index) => {
      const { pixels, width, height, format, turns } = part;
      const [face, gain] = [GL_FACES[index], pictures[part.picture].gain / this.gain];
      if (!turns && format === cube.format && width === cube.width && height === cube.width) {
        cube.upload(pixels, face);
      } else {
        const source = Texture.of(gpu, part);
        const pass = Pass.shared(gpu, "to-cube", { fragment: toCube });
        pass.set({ source: source.sampled(), turns, gain }).drawInto(cube, { face });
        source.dispose();
      }
    });
    return cube;
  }

  /** Free the GPU memory. */
  dispose() {
    this.#dropInterim();
    super.dispose();
  }
}
