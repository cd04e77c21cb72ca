// The page's halves of what tests/test_twins.py compares.

import { CUBE_BYTES, cubeLevel, SIDE_PER_ROW } from "../../nbsky/frontend/assets/levels";
import { Program } from "../../nbsky/frontend/glsl/program";
import * as textbook from "../../nbsky/frontend/textbook/textbook";

export const uniformsOf = (image: string) => [...new Program({ image }).uniforms.values()];

export const levelFor = (shape: { sides: number[]; hdr: boolean }, height: number) =>
  cubeLevel(shape, SIDE_PER_ROW * height, CUBE_BYTES);

/** Those that a user can set, and then the names of the camera's. */
export function pairOf(image: string, vertex: string) {
  const all = [...new Program({ image, vertex }, {}, textbook).uniforms.values()];
  return [all.filter(({ isFilled }) => !isFilled), all.flatMap(({ name, isFilled }) => (isFilled ? name : []))];
}
