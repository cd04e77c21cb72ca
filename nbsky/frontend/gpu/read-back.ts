// Finds out whether the browser tells the truth about pixels. Against fingerprinting, some hand back noise instead.

import { WebGLRenderTarget } from "three";
import fragment from "../shaders/known-pattern.frag.glsl";
import type { Gpu } from "./gpu";
import { Pass } from "./pass";

const SIDE = 64;

export const FALSE_READ_BACK =
  "this browser does not let pages read the pixels that they draw. That is usually a defence against fingerprinting, " +
  "such as Firefox's privacy.resistFingerprinting. Allow this site to read canvas data, or use another browser.";

/** One byte of known-pattern.frag.glsl, by its place in rows of RGBA. */
function patternAt(index: number) {
  const [pixel, channel] = [index >> 2, index & 3];
  const mixed = ((pixel % SIDE) + 1) * 40503 + Math.floor(pixel / SIDE) * 1234567;
  return channel === 3 ? 255 : (mixed >> (8 * channel)) & 255;
}

/** Draws a known pattern on the GPU, and returns whether every byte of it comes back. */
export function gpuReadsBack(gpu: Gpu) {
  const [pass, target] = [new Pass(gpu, { fragment }), new WebGLRenderTarget(SIDE, SIDE, { depthBuffer: false })];
  const bytes = new Uint8Array(4 * SIDE ** 2);
  pass.draw(target);
  gpu.renderer.readRenderTargetPixels(target, 0, 0, SIDE, SIDE, bytes);
  pass.dispose();
  target.dispose();
  return bytes.every((byte, index) => byte === patternAt(index));
}

/** The same for a 2D canvas. That is read only for people to look at, so noise too faint to see is allowed. */
export function canvasReadsBack() {
  const context = Object.assign(document.createElement("canvas"), { width: SIDE, height: 1 }).getContext("2d")!;
  const bytes = Uint8ClampedArray.from({ length: 4 * SIDE }, (_, index) => patternAt(index));
  context.putImageData(new ImageData(bytes, SIDE), 0, 0);
  return context.getImageData(0, 0, SIDE, 1).data.every((byte, index) => Math.abs(byte - bytes[index]) < 8);
}
