// Shadertoy's Sound pass: a picture whose pixels are samples.

import type { WebGLRenderTarget } from "three";
import { PIECE, type Track } from "../assets/sound";
import { SOUND_ROW } from "../glsl/builtins";
import type { Gpu } from "../gpu/gpu";
import type { Draw } from "../gpu/guard";
import { createTarget } from "../gpu/targets";
import { clamp } from "../platform/numbers";

/** It starts again before a sample's number would pass 32 bits, after 13 hours. */
const LENGTH = PIECE * Math.floor(2 ** 31 / PIECE);

/** `draw` gives the work that fills a target with the samples from some number on. */
export function shaderTrack(gpu: Gpu, draw: (target: WebGLRenderTarget, first: number) => Draw): Track {
  return {
    length: LENGTH,
    async piece(number, _, signal) {
      const target = createTarget({ width: SOUND_ROW, height: Math.ceil(PIECE / SOUND_ROW) }, { format: "rgba32f" });
      try {
        await gpu.guard.run(draw(target, number * PIECE), signal);
        const pixels = await gpu.read(target);
        return [0, 1].map((channel) =>
          new Float32Array(PIECE).map((_, at) => clamp(pixels[4 * at + channel] || 0, -1, 1)),
        );
      } finally {
        target.dispose();
      }
    },
  };
}
