// A sky blurred for each roughness, as the mipmap levels of one small cube.

import { Pass, withDefines } from "../../gpu/pass.js";
import { Attachment, Texture } from "../../gpu/texture.js";
import source from "../../shaders/reflections.frag.glsl";
import { direction, RADIAN } from "../lens.js";

const SIZE = 128;
/** The level for roughness 1. lit.glsl has the inverse of `roughnessAt`. */
const ROUGHEST = 5;
const roughnessAt = (level) => 0.1 + 0.9 * (level / ROUGHEST) ** (1 / 0.75);

function fill(cube, level, pass) {
  for (let face = 0; face < 6; face++) {
    const surface = new Attachment(cube, { face, level });
    pass.set({ face }).draw(surface);
    surface.dispose();
  }
}

/**
 * @param {import("../../assets/sky.js").SkyAsset} sky A loaded sky with its lighting.
 * @returns {Texture} Its blurred copies, in linear light, to be multiplied by its gain. It lives as long as the sky.
 */
export function blurredSky(sky) {
  if (sky.blurred) return sky.blurred;
  const { gpu, texture, hdr, gain } = sky;
  const pass = (BLUR) =>
    gpu.shared(`reflections pass ${BLUR}`, () => new Pass(gpu, { fragment: withDefines(source, { BLUR }) }));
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
  fill(linear, 0, shrink);
  fill(blurred, 0, shrink);
  linear.mipmap();
  for (let level = 1; level <= ROUGHEST; level++) {
    fill(blurred, level, pass(true).set({ source: linear.sampled(), roughness: roughnessAt(level) }));
  }
  linear.dispose();
  return (sky.blurred = blurred);
}
