import { copyOf } from "../gpu/copy.js";
import { Texture } from "../gpu/texture.js";
import { Asset } from "./asset.js";
import { decode } from "./decode.js";

/** A flat picture as a 2D texture with mipmaps. Its top row is at v = 0, or at v = 1 with `flip`. */
export class PictureAsset extends Asset {
  /** @returns {(() => Promise<void>) | null} The one load there is. */
  nextLoad() {
    return this.texture ? null : () => this.#load(this.model.get("full"));
  }

  async #load(picture) {
    const { gpu } = this;
    const shrink = Math.min(1, gpu.maxSize / Math.max(picture.width, picture.height));
    const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * shrink)));
    const [decoded] = await decode(picture, [{ box: [0, 0, picture.width, picture.height], width, height }]);
    const source = Texture.of(gpu, decoded);
    decoded.pixels.close?.();

    const texture = new Texture(gpu, width, height, {
      format: source.format.endsWith("f") ? "rgba32f" : "rgba8",
      mipmaps: true,
    });
    copyOf(source, { flip: this.options.flip }).drawInto(texture);
    source.dispose();
    this.replace(texture.mipmap());
  }
}
