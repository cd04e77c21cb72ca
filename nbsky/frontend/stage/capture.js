// Sends pixels to Python.

import { PAGE } from "./sync.js";

/** Jupyter's server closes the connection on a message over 10 MiB. */
const CHUNK_BYTES = 4 << 20;

/**
 * @param {import("./sync.js").Sync} sync The stage's link to Python.
 * @param {number} id The capture command's number.
 * @param {import("../gpu/texture.js").Attachment} surface Bytes go as RGB, floats as RGBA; top row first.
 */
export function sendCapture(sync, id, surface) {
  const { width, height } = surface;
  const pixels = surface.readPixels();
  const float = pixels instanceof Float32Array;
  const channels = float ? 4 : 3;
  const rows = new pixels.constructor(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = (height - 1 - y) * width * 4; x < width; x++, from += 4) {
      for (let channel = 0; channel < channels; channel++) rows[to++] = pixels[from + channel];
    }
  }
  const header = { id, page: PAGE, shape: [height, width, channels], dtype: float ? "<f4" : "u1" };
  for (let start = 0; start < rows.byteLength; start += CHUNK_BYTES) {
    const end = start + CHUNK_BYTES;
    sync.send("capture", { ...header, last: end >= rows.byteLength }, [rows.buffer.slice(start, end)]);
  }
}
