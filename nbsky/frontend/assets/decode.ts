// From the bytes that Python packed (sky/model/wire.py) to textures.

import * as THREE from "three";
import type { Size } from "../gpu/gpu";
import { type Sampling, samplerOptions } from "../gpu/targets";

export interface PackedPicture extends Size {
  /** The id of its bytes. */
  data: string;
  format: string;
  /** Whether the file has a colour profile, and an EXIF orientation, to apply. */
  managed: boolean;
  oriented: boolean;
  gain: number;
}

/** A box of a picture, as x, y, width and height from the top left, and the size to give it. */
export interface Part extends Size {
  box: number[];
}

type Bytes = Uint8Array<ArrayBuffer>;

const RAW = {
  r8: [Uint8Array, 1, THREE.RedFormat, THREE.UnsignedByteType],
  rgb8: [Uint8Array, 3, THREE.RGBFormat, THREE.UnsignedByteType],
  rgba8: [Uint8Array, 4, THREE.RGBAFormat, THREE.UnsignedByteType],
  rgb16f: [Uint16Array, 3, THREE.RGBFormat, THREE.HalfFloatType],
  rgba32f: [Float32Array, 4, THREE.RGBAFormat, THREE.FloatType],
} as const;
type RawFormat = keyof typeof RAW;

export const isRaw = (picture: PackedPicture) => picture.format in RAW;

/** Rows without padding. The first is at v = 0. */
export function rawTexture(pixels: THREE.TypedArray, size: Size, name: RawFormat, sampling: Sampling = {}) {
  const [, , format, type] = RAW[name];
  const internalFormat = name.toUpperCase() as THREE.PixelFormatGPU;
  const texture = new THREE.DataTexture(pixels, size.width, size.height, format, type);
  return Object.assign(texture, samplerOptions(sampling), { internalFormat, needsUpdate: true });
}

/** Disposing of the texture closes the bitmap. */
export function bitmapTexture(bitmap: ImageBitmap, sampling: Sampling) {
  const texture = Object.assign(new THREE.Texture(bitmap), samplerOptions(sampling), { needsUpdate: true });
  texture.addEventListener("dispose", () => bitmap.close());
  return texture;
}

/** Raw rows shrink only past the GPU's limit, which Python's own limit makes rare, so by skipping. */
function cropRaw(picture: PackedPicture, bytes: Bytes, { box: [left, top, across, down], width, height }: Part) {
  const [Type, channels] = RAW[picture.format as RawFormat];
  const all = new Type(bytes.slice().buffer); // A copy, for alignment.
  if (width === picture.width && height === picture.height) return all;
  const pixels = new Type(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    const row = (top + Math.floor(((y + 0.5) * down) / height)) * picture.width + left;
    for (let x = 0; x < width; x++) {
      const from = (row + Math.floor(((x + 0.5) * across) / width)) * channels;
      for (let channel = 0; channel < channels; channel++) pixels[to++] = all[from + channel];
    }
  }
  return pixels;
}

/** A texture for each part of one picture. An image file is decoded off the main thread. */
export async function decode(picture: PackedPicture, bytes: Bytes, parts: Part[], sampling: Sampling) {
  if (isRaw(picture)) {
    return parts.map((part) => rawTexture(cropRaw(picture, bytes, part), part, picture.format as RawFormat, sampling));
  }
  const options = { premultiplyAlpha: "none", colorSpaceConversion: picture.managed ? "default" : "none" } as const;
  const file = new Blob([bytes], { type: `image/${picture.format}` });
  const isWhole = ({ box }: Part) => box[2] === picture.width && box[3] === picture.height;
  // Cropping in the same call as decoding would measure some browsers' boxes before the EXIF rotation.
  const whole = parts.every(isWhole) ? undefined : await createImageBitmap(file, options);
  const cut = async ({ box: [x, y, across, down], width, height }: Part) => {
    const resize = { resizeWidth: width, resizeHeight: height, resizeQuality: "medium" } as const;
    const how = width === across && height === down ? options : { ...options, ...resize };
    const bitmap = whole ? createImageBitmap(whole, x, y, across, down, how) : createImageBitmap(file, how);
    return bitmapTexture(await bitmap, sampling);
  };
  return Promise.all(parts.map(cut)).finally(() => whole?.close());
}
