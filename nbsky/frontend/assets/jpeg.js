// Two short cuts for a large JPEG, where the browser has WebCodecs: decoding straight to a smaller size, and keeping
// the file's own planes of brightness and colour, which are half the work of RGBA and under half its memory.

/** Below this there is little to save. */
const MIN_PIXELS = 2 ** 21;
/** How many pixels, across and down, share one colour sample in each format. */
const SHARING = { I420: [2, 2], I422: [2, 1], I444: [1, 1] };

async function planesOf(frame, width, height) {
  const { fullRange, matrix } = frame.colorSpace;
  const [across, down] = SHARING[frame.format];
  const isJfif = fullRange && (matrix === "smpte170m" || matrix === "bt470bg");
  if (!isJfif || frame.displayWidth !== width || width % across || height % down) return null;
  const bytes = new Uint8Array(frame.allocationSize());
  return (await frame.copyTo(bytes)).map(({ offset, stride }, plane) => {
    const rows = plane ? height / down : height;
    return { pixels: bytes.subarray(offset, offset + stride * rows), width: stride, height: rows, format: "r8" };
  });
}

/**
 * @param {object} picture A packed Picture.
 * @param {{box: number[], width: number, height: number}} part As for `decode`.
 * @returns {Promise<import("./decode.js").Decoded[] | null>} Y, Cb and Cr, or RGBA alone. Null leaves it to `decode`.
 */
export async function decodeJpeg(picture, { box, width, height }) {
  const isPlain = picture.format === "jpeg" && !picture.managed && !picture.oriented;
  const pixels = picture.width * picture.height;
  if (!globalThis.ImageDecoder || !isPlain || pixels < MIN_PIXELS || box[2] * box[3] < pixels) return null;
  const decoder = new ImageDecoder({
    data: picture.data,
    type: "image/jpeg",
    colorSpaceConversion: "none",
    ...(width < picture.width && { desiredWidth: width, desiredHeight: height }),
  });
  // It has lower limits than createImageBitmap, which also gives the error if the file is at fault.
  const { image: frame } = await decoder.decode().catch(() => ({}));
  try {
    if (!frame) return null;
    if (frame.format in SHARING) return await planesOf(frame, width, height);
    // The desired size is only a hint.
    const resize = { resizeWidth: width, resizeHeight: height, resizeQuality: "medium" };
    const bitmap = await createImageBitmap(frame, { colorSpaceConversion: "none", ...resize });
    return [{ pixels: bitmap, width, height, format: "rgba8" }];
  } finally {
    frame?.close();
    decoder.close();
  }
}
