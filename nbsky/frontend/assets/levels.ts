// Which of a sky's levels a picture gets as its whole cube. tests/test_twins.py holds this to transport/viewport.py.

/** A whole cube's side for each row of pixels, which is sharp at the default fov. */
export const SIDE_PER_ROW = 1.3;
/** The most bytes for a skybox's whole cubes. */
export const CUBE_BYTES = 140e6;

/** GPU memory for so many texels, with their mipmaps. */
export const bytesFor = (texels: number, hdr: boolean) => (texels * (hdr ? 32 : 16)) / 3;

/** The first level after the preview with at least this side, or else the last that is within both limits. */
export function cubeLevel(
  { sides, hdr }: { sides: number[]; hdr: boolean },
  side: number,
  bytes: number,
  maxSide = Infinity,
) {
  const fits = (each: number) => each <= maxSide && bytesFor(6 * each ** 2, hdr) <= bytes;
  return sides.findLastIndex((each, level) => !level || (fits(each) && (level === 1 || sides[level - 1] < side)));
}
