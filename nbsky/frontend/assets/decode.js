// From the bytes that Python packed (sky/packing.py) to pixels ready for upload.

/** Raw formats: the array type and the number of channels. */
const RAW = {
  rgb8: [Uint8Array, 3],
  rgba8: [Uint8Array, 4],
  rgb16f: [Uint16Array, 3],
  rgba32f: [Float32Array, 4],
};

/** @typedef {{pixels: ImageBitmap | ArrayBufferView, width: number, height: number, format: string}} Decoded */

/** Crop raw rows. They shrink only past the GPU's limit, which Python's own limit makes rare, so by skipping. */
function cropRaw(picture, [left, top, boxWidth, boxHeight], width, height) {
  const [Type, channels] = RAW[picture.format];
  const {
    buffer,
    byteOffset = 0,
    byteLength,
  } = ArrayBuffer.isView(picture.data) ? picture.data : { buffer: picture.data, byteLength: picture.data.byteLength };
  const all = new Type(buffer.slice(byteOffset, byteOffset + byteLength)); // A copy, for alignment.
  if (width === picture.width && height === picture.height) return all;
  const pixels = new Type(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    const row = (top + Math.floor(((y + 0.5) * boxHeight) / height)) * picture.width + left;
    for (let x = 0; x < width; x++) {
      const from = (row + Math.floor(((x + 0.5) * boxWidth) / width)) * channels;
      for (let channel = 0; channel < channels; channel++) pixels[to++] = all[from + channel];
    }
  }
  return pixels;
}

/**
 * @param {object} picture A packed Picture.
 * @returns {boolean} Whether it is plain rows rather than an image file.
 */
export const isRaw = (picture) => picture.format in RAW;

/**
 * Decode parts of one picture, off the main thread where it is an image file. Close the bitmaps after use.
 * @param {object} picture A packed Picture.
 * @param {{box: number[], width: number, height: number}[]} parts Each one's x, y, width and height in the
 *   picture, and the size to give it.
 * @returns {Promise<Decoded[]>} One for each part.
 */
export async function decode(picture, parts) {
  if (isRaw(picture)) {
    return parts.map(({ box, width, height }) => ({
      pixels: cropRaw(picture, box, width, height),
      width,
      height,
      format: picture.format,
    }));
  }
  const options = { premultiplyAlpha: "none", colorSpaceConversion: picture.managed ? "default" : "none" };
  const blob = new Blob([picture.data], { type: `image/${picture.format}` });
  const isWhole = ({ box }) => box[2] === picture.width && box[3] === picture.height;
  // Cropping in the same call as decoding would measure some browsers' boxes before the EXIF rotation.
  const source = parts.every(isWhole) ? blob : await createImageBitmap(blob, options);
  const cut = async (part) => {
    const { box, width, height } = part;
    const resize =
      width === box[2] && height === box[3]
        ? {}
        : { resizeWidth: width, resizeHeight: height, resizeQuality: "medium" };
    const pixels = await createImageBitmap(source, ...(isWhole(part) ? [] : box), { ...options, ...resize });
    return { pixels, width, height, format: "rgba8" };
  };
  try {
    return await Promise.all(parts.map(cut));
  } finally {
    source.close?.();
  }
}
