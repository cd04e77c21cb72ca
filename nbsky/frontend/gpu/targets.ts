// three.js's render targets, in the few forms that nbsky uses.

import * as THREE from "three";
import { type Gpu, sameSize, type Size, type Surface } from "./gpu";

const FORMATS = {
  r8: { format: THREE.RedFormat, type: THREE.UnsignedByteType },
  r16f: { format: THREE.RedFormat, type: THREE.HalfFloatType },
  r32f: { format: THREE.RedFormat, type: THREE.FloatType },
  rgba8: { format: THREE.RGBAFormat, type: THREE.UnsignedByteType },
  rgba16f: { format: THREE.RGBAFormat, type: THREE.HalfFloatType },
  rgba32f: { format: THREE.RGBAFormat, type: THREE.FloatType },
} as const;

type Target = THREE.WebGLRenderTarget;

/** What a picture is drawn in: bytes for the screen, or floats for light. */
export type PictureFormat = "rgba8" | "rgba32f";

export const formatOf = (surface: Surface): PictureFormat =>
  (surface as Partial<Target>).texture?.type === THREE.FloatType ? "rgba32f" : "rgba8";

export interface Sampling {
  filter?: "nearest" | "linear" | "mipmap";
  /** "around" repeats sideways only, as a panorama does. */
  wrap?: "clamp" | "repeat" | "around";
}

export interface TargetOptions extends Sampling {
  format?: keyof typeof FORMATS;
  depth?: boolean;
}

/** A sampling as the properties of a three.js texture. */
export function samplerOptions({ filter = "nearest", wrap = "clamp" }: Sampling) {
  const magFilter = filter === "nearest" ? THREE.NearestFilter : THREE.LinearFilter;
  return {
    magFilter,
    minFilter: filter === "mipmap" ? THREE.LinearMipmapLinearFilter : magFilter,
    generateMipmaps: filter === "mipmap",
    wrapS: wrap === "clamp" ? THREE.ClampToEdgeWrapping : THREE.RepeatWrapping,
    wrapT: wrap === "repeat" ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping,
  };
}

function targetOptions(options: TargetOptions) {
  return { ...FORMATS[options.format ?? "rgba8"], ...samplerOptions(options), depthBuffer: options.depth ?? false };
}

/** Zero at first. */
export function createTarget({ width, height }: Size, options: TargetOptions = {}) {
  return new THREE.WebGLRenderTarget(width, height, targetOptions(options));
}

export function createCube(side: number, options: TargetOptions) {
  return new THREE.WebGLCubeRenderTarget(side, targetOptions(options));
}

/** With depth and antialiasing. Its texture gets the finished picture after each draw. */
export function createMultisampled({ width, height }: Size, format?: PictureFormat, samples = 4) {
  const options = { ...targetOptions({ depth: true, format }), samples, resolveDepthBuffer: false };
  return new THREE.WebGLRenderTarget(width, height, options);
}

/** Keep a target for as long as its size is right. */
export function resized(old: Target | undefined, size: Size, create: (size: Size) => Target) {
  if (old && sameSize(old, size)) return old;
  old?.dispose();
  return create(size);
}

/** Keep a target for as long as it has a surface's size and format. */
export function matching(old: Target | undefined, surface: Surface) {
  const format = formatOf(surface);
  if (old && sameSize(old, surface) && formatOf(old) === format) return old;
  old?.dispose();
  return createTarget(surface, { format });
}

/** Two targets that take turns, because a pass cannot read the texture that it is drawing into. */
export class PingPong {
  /** The latest picture, and where the next one goes. */
  read: Target;
  write: Target;

  constructor(
    size: Size,
    readonly options: TargetOptions,
  ) {
    this.read = createTarget(size, options);
    this.write = createTarget(size, options);
  }

  swap() {
    [this.read, this.write] = [this.write, this.read];
  }

  clear(gpu: Gpu) {
    gpu.clear(this.read);
    gpu.clear(this.write);
  }

  dispose() {
    this.read.dispose();
    this.write.dispose();
  }
}
