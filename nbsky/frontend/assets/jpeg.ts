// Two short cuts for a large JPEG, where the browser has WebCodecs: decoding straight to a smaller size, and keeping
// the file's own planes of brightness and colour, which are half the work of RGBA and under half its memory.

import type { Texture } from "three";
import type { Sampling } from "../gpu/targets";
import { bitmapTexture, type PackedPicture, type Part, rawTexture } from "./decode";

/** Below this there is little to save. */
const MIN_PIXELS = 2 ** 21;
/** How many pixels, across and down, share one colour sample in each format. */
const SHARING: Record<string, number[] | undefined> = { I420: [2, 2], I422: [2, 1], I444: [1, 1] };

async function planesOf(frame: VideoFrame, [across, down]: number[], { width, height }: Part, sampling: Sampling) {
  const { fullRange, matrix } = frame.colorSpace;
  const isJfif = fullRange && (matrix === "smpte170m" || matrix === "bt470bg");
  if (!isJfif || frame.displayWidth !== width || width % across || height % down) return undefined;
  const bytes = new Uint8Array(frame.allocationSize());
  return (await frame.copyTo(bytes)).map(({ offset, stride }, plane) => {
    const rows = plane ? height / down : height;
    return rawTexture(bytes.subarray(offset, offset + stride * rows), { width: stride, height: rows }, "r8", sampling);
  });
}

/** Y, Cb and Cr, or RGBA alone. Undefined leaves the picture to `decode`. */
export async function decodeJpeg(
  picture: PackedPicture,
  data: Uint8Array<ArrayBuffer>,
  part: Part,
  sampling: Sampling,
): Promise<Texture[] | undefined> {
  const { box, width, height } = part;
  const isPlain = picture.format === "jpeg" && !picture.managed && !picture.oriented;
  const pixels = picture.width * picture.height;
  if (!globalThis.ImageDecoder || !isPlain || pixels < MIN_PIXELS || box[2] * box[3] < pixels) return undefined;
  const smaller = width < picture.width && { desiredWidth: width, desiredHeight: height };
  const decoder = new ImageDecoder({ data, type: "image/jpeg", colorSpaceConversion: "none", ...smaller });
  // It has lower limits than createImageBitmap, which also gives the error if the file is at fault.
  const frame = (await decoder.decode().catch(() => undefined))?.image;
  try {
    if (!frame) return undefined;
    const sharing = SHARING[frame.format ?? ""];
    if (sharing) return await planesOf(frame, sharing, part, sampling);
    // The desired size is only a hint.
    const resize = { resizeWidth: width, resizeHeight: height, resizeQuality: "medium" } as const;
    return [bitmapTexture(await createImageBitmap(frame, { colorSpaceConversion: "none", ...resize }), sampling)];
  } finally {
    frame?.close();
    decoder.close();
  }
}
