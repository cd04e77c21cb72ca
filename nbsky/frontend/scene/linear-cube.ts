// A small copy of a sky as three.js wants it: linear light, in the world's axes.

import type { LightingSky } from "../assets/sky";
import type { Gpu } from "../gpu/gpu";
import { Pass } from "../gpu/pass";
import { createCube } from "../gpu/targets";
import fragment from "../shaders/environment.frag.glsl";
import { direction, RADIAN } from "./lens";

/** It is the caller's to dispose of. The sky's gain is not in it, and nor is its sun unless it `keepsSun`. */
export function linearCube(gpu: Gpu, { cube, lighting, hdr, gain, side = 256 }: LightingSky, keepsSun: boolean) {
  const sun = keepsSun ? null : lighting!.sun;
  const small = createCube(side, { format: "rgba16f", filter: "linear" });
  const uniforms = {
    source: cube!.texture,
    level: Math.max(0, Math.log2(cube!.width / side)),
    hdr,
    sunDirection: sun ? direction(sun.yaw, sun.pitch) : [0, 0, 0],
    // Shrinking smears the sun over a few more texels.
    sunCosine: sun?.radius ? Math.cos((sun.radius + (4 * 90) / side) * RADIAN) : 2,
    sunCeiling: (sun?.ceiling ?? 0) / gain,
  };
  Pass.shared(gpu, { fragment }).set(uniforms).fillCube(small);
  return small;
}
