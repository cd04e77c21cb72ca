// A sky blurred for each roughness, as the mipmap levels of one small cube.

import { Pass } from "../../gpu/pass.js";
import { Texture } from "../../gpu/texture.js";
import source from "../../shaders/reflections.frag.glsl";
import { direction, RADIAN } from "../lens.js";

const SIZE = 128;
/** The level for roughness 1. lit.glsl has the inverse of `roughnessAt`. */
const ROUGHEST = 5;
const roughnessAt = (level) => 0.1 + 0.9 * (level / ROUGHEST) ** (1 / 0.75);

/**
 * @param {import("../../assets/sky.js").SkyAsset} sky A loaded sky with its lighting.
 * @returns {Texture} Its blurred copies, in linear light, to be multiplied by its gain. It lives as long as the sky.
 */
export function blurredSky(sky) {
  if (sky.blurred) return sky.blurred;
  const { gpu, texture, hdr, gain } = sky;
  const pass = (BLUR) => Pass.shared(gpu, "reflections", { fragment: source }, { BLUR });
  const [linear, blurred] = [0, 1].map(
    () => new Texture(gpu, SIZE, SIZE, { format: "rgba16f", cube: true, mipmaps: true }),
  );

  const { sun } = sky.model.get("lighting");
  const shrink = pass(false).set({
    source: texture.sampled(),
    level: Math.max(0, Math.log2(texture.width / SIZE)),
    hdr,
    sunDirection: sun ? direction(sun.yaw, sun.pitch) : [0, 0, 0],
    // Shrinking smears the sun over a few more texels.
    sunCosine: sun?.radius ? Math.cos((sun.radius + (4 * 90) / SIZE) * RADIAN) : 2,
    sunCeiling: (sun?.ceiling ?? 0) / gain,
  });
  shrink.fillCube(linear);
  shrink.fillCube(blurred);
  linear.mipmap();
  for (let level = 1; level <= ROUGHEST; level++) {
    pass(true)
      .set({ source: linear.sampled(), roughness: roughnessAt(level) })
      .fillCube(blurred, level);
  }
  linear.dispose();
  return (sky.blurred = blurred);
}
