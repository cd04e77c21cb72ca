// From the bytes that Python packed (sky/io/packing.py) to textures.

import * as THREE from "three";
import { sameSize, type Size } from "../gpu/gpu";
import { type Sampling, samplerOptions } from "../gpu/targets";

export interface PackedPicture extends Size {
  format: string;
  /** Whether the file has a colour profile to apply. */
  managed?: boolean;
}

export type Bytes = Uint8Array<ArrayBuffer>;

const RAW = {
  r8: [Uint8Array, 1, THREE.RedFormat, THREE.UnsignedByteType],
  rgb8: [Uint8Array, 3, THREE.RGBFormat, THREE.UnsignedByteType],
  rgba8: [Uint8Array, 4, THREE.RGBAFormat, THREE.UnsignedByteType],
  rgba16f: [Uint16Array, 4, THREE.RGBAFormat, THREE.HalfFloatType],
  rgba32f: [Float32Array, 4, THREE.RGBAFormat, THREE.FloatType],
} as const;
type RawFormat = keyof typeof RAW;

const HALF_ONE = 0x3c00;

/** Rows without padding. The first is at v = 0. */
export function rawTexture(pixels: THREE.TypedArray, size: Size, name: RawFormat, sampling: Sampling = {}) {
  const [, , format, type] = RAW[name];
  const internalFormat = name.toUpperCase() as THREE.PixelFormatGPU;
  const texture = new THREE.DataTexture(pixels, size.width, size.height, format, type);
  return Object.assign(texture, samplerOptions(sampling), { internalFormat, needsUpdate: true });
}

/** Raw rows shrink only past the GPU's limit, which is rare, so by skipping. */
function rawPixels(picture: PackedPicture, bytes: Bytes, { width, height }: Size) {
  const [Type, channels] = RAW[picture.format as RawFormat];
  const all = new Type(bytes.slice().buffer); // A copy, for alignment.
  if (width === picture.width && height === picture.height) return all;
  const pixels = new Type(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * picture.height) / height) * picture.width;
    for (let x = 0; x < width; x++) {
      const from = (row + Math.floor(((x + 0.5) * picture.width) / width)) * channels;
      for (let channel = 0; channel < channels; channel++) pixels[to++] = all[from + channel];
    }
  }
  return pixels;
}

export async function inflated(bytes: Bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Undoes `halves` in packing.py. */
export async function halves(bytes: Bytes) {
  const data = await inflated(bytes);
  const count = (data.length - 1) / 6;
  const step = (at: number) => {
    const folded = data[1 + at] | (data[1 + at + 3 * count] << 8);
    return (folded >> 1) ^ -(folded & 1);
  };
  const pixels = new Uint16Array(4 * count);
  for (let at = 0, green = 0, red = 0, blue = 0; at < count; at++) {
    green += step(at);
    red += step(at + count);
    blue += step(at + 2 * count);
    pixels[4 * at] = (green + red) << data[0];
    pixels[4 * at + 1] = green << data[0];
    pixels[4 * at + 2] = (green + blue) << data[0];
    pixels[4 * at + 3] = HALF_ONE;
  }
  return pixels;
}

/** A picture at some size. An image file is decoded off the main thread. */
export async function decode(
  picture: PackedPicture,
  bytes: Bytes,
  size: Size,
  sampling: Sampling,
): Promise<THREE.Texture> {
  const { format, managed } = picture;
  if (format === "deflated") return decode({ ...picture, format: "rgba8" }, await inflated(bytes), size, sampling);
  if (format === "halves") return rawTexture(await halves(bytes), size, "rgba16f", sampling);
  if (format in RAW) return rawTexture(rawPixels(picture, bytes, size), size, format as RawFormat, sampling);
  const bitmap = await createImageBitmap(new Blob([bytes], { type: `image/${format}` }), {
    premultiplyAlpha: "none",
    colorSpaceConversion: managed ? "default" : "none",
    ...(!sameSize(picture, size) && { resizeWidth: size.width, resizeHeight: size.height, resizeQuality: "medium" }),
  });
  const texture = Object.assign(new THREE.Texture(bitmap), samplerOptions(sampling), { needsUpdate: true });
  texture.addEventListener("dispose", () => bitmap.close());
  return texture;
}
