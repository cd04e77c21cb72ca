// A sky as one cube texture, made only as sharp as the screen needs.

import { Pass, withDefines } from "../gpu/pass.js";
import { Attachment, Texture } from "../gpu/texture.js";
import toCube from "../shaders/to-cube.frag.glsl";
import { Asset } from "./asset.js";
import { decode, isRaw } from "./decode.js";

/** Where front, right, back, left, up and down are in GL's order of +X, -X, +Y, -Y, +Z, -Z. */
const GL_FACES = [4, 0, 5, 1, 2, 3];
const MAX_FACE = 4096;
/** A small panorama gets a larger cube than it has pixels for, so that its poles stay round. */
const MIN_PANORAMA_FACE = 384;

/** The face size that loses nothing. A cube is coarsest in the middle of a face, at size / 2 texels a radian. */
function nativeSize({ tiles, span }) {
  if (tiles.length === 6) return Math.max(...tiles.map(({ box }) => Math.max(box[2], box[3])));
  const { box, turns } = tiles[0];
  return Math.ceil((box[2 + (turns & 1)] * 360) / (span[1] - span[0]) / Math.PI);
}

/** A cube in GL orientation: front is +Z, so a world direction is looked up with its z negated. */
export class SkyAsset extends Asset {
  /** Whether texels are linear light, to be multiplied by `gain`; otherwise they are sRGB as stored. */
  hdr = false;
  gain = 1;
  /** How fine the picture in the texture is, in texels a radian. */
  detail = 0;
  /** @type {Texture | null} For rough reflections; see skybox/scene/reflections.js. */
  blurred = null;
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

  /** @returns {(() => Promise<void>) | null} The preview first, then the full sky at the size that is needed. */
  nextLoad() {
    const [preview, full] = [this.model.get("preview"), this.model.get("full")];
    if (preview && !this.texture) return () => this.#load(preview, 0);
    if (!full) return null;
    const halvings = full.pictures.some(isRaw)
      ? 0
      : Math.max(0, Math.floor(Math.log2(nativeSize(full) / this.#demand)));
    if (halvings >= this.#halvings) return null;
    return async () => {
      await this.#load(full, halvings);
      this.#halvings = halvings;
    };
  }

  async #load(packed, halvings) {
    const { gpu } = this;
    const { pictures, tiles, span, hdr } = packed;
    const isPanorama = tiles.length === 1;
    const largest = Math.max(...tiles.flatMap(({ box }) => box.slice(2)));
    const scale = Math.min(2 ** -halvings, gpu.maxSize / largest);
    const wanted = Math.max(Math.ceil(nativeSize(packed) * scale), isPanorama ? MIN_PANORAMA_FACE : 1);
    // Even for a panorama, so that no texel lies on an axis: some GPUs get atan(-0, x) wrong.
    const size = Math.min(isPanorama ? wanted + (wanted % 2) : wanted, MAX_FACE, gpu.maxSize);

    const parts = tiles.map((tile) => {
      const [width, height] = tile.box.slice(2).map((side) => Math.max(1, Math.round(side * scale)));
      return { ...tile, width, height };
    });
    const decodeOne = async (picture, index) => {
      const own = parts.filter((part) => part.picture === index);
      (await decode(picture, own)).forEach((decoded, i) => Object.assign(own[i], decoded));
    };
    // Whatever version is there is drawn before the GPU gets busy with this one.
    await Promise.all([...pictures.map(decodeOne), new Promise((resolve) => setTimeout(resolve))]);
    if (this.disposed) return parts.forEach(({ pixels }) => pixels.close?.());

    const cube = new Texture(gpu, size, size, { format: hdr ? "rgba16f" : "rgba8", cube: true, mipmaps: true });
    const pass = gpu.shared(
      `to-cube pass ${isPanorama}`,
      () => new Pass(gpu, { fragment: withDefines(toCube, { PANORAMA: isPanorama }) }),
    );
    const gain = Math.max(...pictures.map((picture) => picture.gain));
    parts.forEach(({ pixels, width, height, format, turns, picture }, index) => {
      const faces = isPanorama ? GL_FACES : [GL_FACES[index]];
      if (!isPanorama && !turns && format === cube.format && width === size && height === size) {
        cube.upload(pixels, faces[0]);
      } else {
        const source = new Texture(gpu, width, height, { format }).upload(pixels);
        const wrap = isPanorama && !turns && span[1] - span[0] >= 360 ? "around" : "clamp";
        pass.set({
          source: source.sampled({ wrap }),
          turns,
          gain: pictures[picture].gain / gain,
          span: span.map((degrees) => degrees / 360),
        });
        for (const face of faces) {
          const surface = new Attachment(cube, { face });
          pass.set({ face }).draw(surface);
          surface.dispose();
        }
        source.dispose();
      }
      pixels.close?.();
    });
    this.blurred?.dispose();
    Object.assign(this, { hdr, gain, blurred: null });
    // A face's texels crowd together towards its corners. A panorama has no finer detail to put there.
    this.detail = isPanorama ? Math.min(size, nativeSize(packed) * scale) / 2 : 0.75 * size;
    this.replace(cube.mipmap());
  }

  /** Free the GPU memory. */
  dispose() {
    this.blurred?.dispose();
    super.dispose();
  }
}
