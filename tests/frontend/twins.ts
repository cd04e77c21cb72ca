// The page's halves of what tests/test_twins.py compares.

import { CUBE_BYTES, cubeLevel, SIDE_PER_ROW } from "../../nbsky/frontend/assets/levels";
import { Program } from "../../nbsky/frontend/glsl/program";

export const uniformsOf = (image: string) => [...new Program({ image }).uniforms.values()];

export const levelFor = (shape: { sides: number[]; hdr: boolean }, height: number) =>
  cubeLevel(shape, SIDE_PER_ROW * height, CUBE_BYTES);
