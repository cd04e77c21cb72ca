// A cube whose mipmaps Python has blurred. See widgets/shader/prefiltered.py.

import { CubeTexture, HalfFloatType } from "three";
import { type Bytes, halves, rawTexture } from "../assets/decode";

export async function asPrefiltered({ side, levels }: { side: number; levels: number }, bytes: Bytes) {
  const pixels = await halves(bytes);
  let end = 0;
  const face = (width: number) =>
    rawTexture(pixels.subarray(end, (end += 4 * width ** 2)), { width, height: width }, "rgba16f");
  const [texture, ...mipmaps] = Array.from(
    { length: levels },
    (_, level) => new CubeTexture(Array.from({ length: 6 }, () => face(side >> level))),
  );
  Object.assign(texture, { mipmaps, type: HalfFloatType, generateMipmaps: false, needsUpdate: true });
  return { texture, width: side, height: side, dispose: () => texture.dispose() };
}
