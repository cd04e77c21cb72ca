// A layer's values or labels: unpacked from what widgets/layers/packing.py sends, and as textures.

import * as THREE from "three";
import { type Bytes, inflated, type PackedPicture } from "../../../assets/decode";
import type { Gpu } from "../../../gpu/gpu";
import { samplerOptions } from "../../../gpu/targets";
import type { Description } from "./description";

/** Stands for NaN and infinity, which GPUs do not treat alike. layers.glsl knows it by its size. */
export const MISSING = Math.fround(1e30);

export type Numbers = Uint8Array | Float32Array;

async function unpack(format: string, bytes: Bytes): Promise<Numbers> {
  const planes = await inflated(bytes);
  if (format === "u1") return planes;
  const count = planes.length / 4;
  const words = new Uint32Array(count);
  const values = new Float32Array(words.buffer);
  for (let at = 0; at < count; at++) {
    words[at] =
      planes[at] | (planes[at + count] << 8) | (planes[at + 2 * count] << 16) | (planes[at + 3 * count] << 24);
    if (!(Math.abs(values[at]) < MISSING)) values[at] = MISSING;
  }
  return values;
}

export const goesRound = ({ shape, span }: Description) => shape === "panorama" && span[1] - span[0] >= 360;

/** Every so many texels, where the GPU cannot hold all. */
function fitted(gpu: Gpu, values: Numbers, [width, height]: number[]) {
  const size = gpu.fit({ width, height });
  if (size.width === width && size.height === height) return { ...size, values };
  const pick = (at: number, from: number, to: number) => Math.floor(((at + 0.5) * from) / to);
  const index = (at: number) =>
    pick(Math.floor(at / size.width), height, size.height) * width + pick(at % size.width, width, size.width);
  return { ...size, values: values.slice(0, size.width * size.height).map((_, at) => values[index(at)]) };
}

/** A sequence's frame says what its labels are. */
export type NumbersNote = PackedPicture & Partial<Pick<Description, "labels" | "colors">>;

/** The pointer reads the numbers themselves. */
export const asNumbers = (gpu: Gpu, layer: Description) => async (note: NumbersNote, bytes: Bytes) => {
  const numbers = await unpack(note.format, bytes);
  const texture = numbersTexture(gpu, layer, numbers);
  return { texture, numbers, note, dispose: () => texture.dispose() };
};

function numbersTexture(gpu: Gpu, layer: Description, numbers: Numbers) {
  const { values, width, height } = fitted(gpu, numbers, layer.size);
  const type = numbers instanceof Uint8Array ? THREE.UnsignedByteType : THREE.FloatType;
  const filter = layer.kind === "values" && gpu.filtersFloats ? "linear" : "nearest";
  const texture = new THREE.DataTexture(values, width, height, THREE.RedFormat, type);
  // A pass that all widgets share goes on naming it, and would keep the numbers in memory.
  texture.addEventListener("dispose", () => (texture.image.data = null));
  return Object.assign(texture, samplerOptions({ filter, wrap: goesRound(layer) ? "around" : "clamp" }), {
    needsUpdate: true,
  });
}

/** Multiplied by their alpha, in rows of 256. The last place is clear, for a label that is missing. */
function colorBytes({ colors }: Description, rows = 1) {
  const bytes = new Uint8Array(4 * 256 * rows);
  const byteAt = (at: number) => parseInt(colors.slice(2 * at, 2 * at + 2), 16);
  for (let at = 0; at < Math.min(colors.length / 2, bytes.length); at++)
    bytes[at] = (byteAt(at) * (at % 4 < 3 ? byteAt(at | 3) : 255)) / 255;
  return bytes;
}

const tables = new WeakMap<Description, Uint32Array>();

/** The first 256, each as one number. */
export function colorTable(layer: Description) {
  if (!tables.has(layer)) {
    const view = new DataView(colorBytes(layer).buffer);
    tables.set(
      layer,
      new Uint32Array(256).map((_, at) => view.getUint32(4 * at)),
    );
  }
  return tables.get(layer)!;
}

export function colorsTexture(layer: Description) {
  const bytes = colorBytes(layer, 257);
  return Object.assign(new THREE.DataTexture(bytes, 256, bytes.length / 4 / 256), { needsUpdate: true });
}
