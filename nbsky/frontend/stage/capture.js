// Sends pixels to Python.

import { PAGE } from "./sync.js";

/** Jupyter's server closes the connection on a message over 10 MiB. */
const CHUNK_BYTES = 4 << 20;

/** Bytes go as RGB and floats as RGBA, top row first. */
function send(sync, id, surface) {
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

/**
 * Carry out a capture command.
 * @param {import("./stage.js").Stage} stage What to capture.
 * @param {{id: number, buffer: string | null, size: number[] | null}} command From Python.
 * @returns {boolean} False if it must be tried again at the next frame.
 */
export function capture(stage, { id, buffer, size }) {
  const { sync, gpu } = stage;
  if (!sync.live) return true;
  const [width, height] = size ?? stage.size;
  const captured =
    Math.max(width, height) > gpu.maxSize
      ? { error: `this GPU draws at most ${gpu.maxSize} pixels a side.` }
      : stage.captureSurface(buffer, width, height);
  if (!captured) return false;
  if (captured.error) sync.send("capture", { id, error: captured.error });
  else send(sync, id, captured.surface);
  captured.surface?.dispose();
  return true;
}
