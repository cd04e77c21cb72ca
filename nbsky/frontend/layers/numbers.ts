// A layer's values or labels: unpacked from what widgets/layers/packing.py sends, and as textures.

import * as THREE from "three";
import type { Gpu } from "../gpu/gpu";
import { samplerOptions } from "../gpu/targets";
import type { Host } from "../runtime/host";
import type { Description } from "./description";

/** Stands for NaN and infinity, which GPUs do not treat alike. layers.glsl knows it by its size. */
export const MISSING = Math.fround(1e30);

export interface Numbers {
  values: Uint8Array | Float32Array;
  hasHoles: boolean;
}

export async function unpackNumbers(host: Host, { source, dtype }: Description): Promise<Numbers> {
  const stream = new Blob([await host.bytes(source)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  if (dtype === "u1") return { values: planes, hasHoles: false };
  const count = planes.length / 4;
  const words = new Uint32Array(count);
  const values = new Float32Array(words.buffer);
  let hasHoles = false;
  for (let at = 0; at < count; at++) {
    words[at] =
      planes[at] | (planes[at + count] << 8) | (planes[at + 2 * count] << 16) | (planes[at + 3 * count] << 24);
    if (Math.abs(values[at]) < MISSING) continue;
    values[at] = MISSING;
    hasHoles = true;
  }
  return { values, hasHoles };
}

export const goesRound = ({ shape, span }: Description) => shape === "panorama" && span[1] - span[0] >= 360;

/** Every so many texels, where the GPU cannot hold all. */
function fitted(gpu: Gpu, values: Numbers["values"], [width, height]: number[]) {
  const size = gpu.fit({ width, height });
  if (size.width === width && size.height === height) return { ...size, values };
  const pick = (at: number, from: number, to: number) => Math.floor(((at + 0.5) * from) / to);
  const index = (at: number) =>
    pick(Math.floor(at / size.width), height, size.height) * width + pick(at % size.width, width, size.width);
  return { ...size, values: values.slice(0, size.width * size.height).map((_, at) => values[index(at)]) };
}

export function numbersTexture(gpu: Gpu, layer: Description, numbers: Numbers) {
  const { values, width, height } = fitted(gpu, numbers.values, layer.size);
  const type = layer.dtype === "u1" ? THREE.UnsignedByteType : THREE.FloatType;
  const filter = layer.kind === "values" && gpu.filtersFloats ? "linear" : "nearest";
  const texture = new THREE.DataTexture(values, width, height, THREE.RedFormat, type);
  return Object.assign(texture, samplerOptions({ filter, wrap: goesRound(layer) ? "around" : "clamp" }), {
    needsUpdate: true,
  });
}

/** In rows of 256, multiplied by their alpha. A clear one follows the last, for a label that is missing. */
export function colorsTexture({ colors, kind }: Description) {
  const rows = kind === "values" ? 1 : Math.floor(colors.length / 8 / 256) + 1;
  const bytes = new Uint8Array(4 * 256 * rows);
  const byteAt = (at: number) => parseInt(colors.slice(2 * at, 2 * at + 2), 16);
  for (let at = 0; at < colors.length / 2; at++) bytes[at] = (byteAt(at) * (at % 4 < 3 ? byteAt(at | 3) : 255)) / 255;
  return Object.assign(new THREE.DataTexture(bytes, 256, rows), { needsUpdate: true });
}
