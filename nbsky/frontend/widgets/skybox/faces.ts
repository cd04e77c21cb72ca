// Where a sky's tiles lie on the sphere.

import { Matrix3, Vector3 } from "three";
import type { Place, Tiles } from "../../assets/tiles";

type Grid = Pick<Tiles, "across">;

/** For each face in GL's order, from a world direction to how far it goes along the face's rows, columns and axis. */
export const FACES = [
  [0, 0, 1, 0, -1, 0, 1, 0, 0],
  [0, 0, -1, 0, -1, 0, -1, 0, 0],
  [1, 0, 0, 0, 0, -1, 0, 1, 0],
  [1, 0, 0, 0, 0, 1, 0, -1, 0],
  [1, 0, 0, 0, -1, 0, 0, 0, -1],
  [-1, 0, 0, 0, -1, 0, 0, 0, 1],
].map((rows) => new Matrix3().fromArray(rows).transpose());
const TO_WORLD = FACES.map((face) => face.clone().transpose());

/** The point of the cube at x and y, which run from 0 to 1 across a tile. */
export function pointOf(grid: Grid, [level, face, column, row]: Place, x = 0.5, y = 0.5) {
  const across = grid.across(level);
  return new Vector3((2 * (column + x)) / across - 1, (2 * (row + y)) / across - 1, 1).applyMatrix3(TO_WORLD[face]);
}

/** The tiles of the next level that cover the same. */
export function childrenOf(grid: Grid, [level, face, column, row]: Place): Place[] {
  if (grid.across(level + 1) === grid.across(level)) return [[level + 1, face, column, row]];
  return [0, 1, 2, 3].map((n) => [level + 1, face, 2 * column + (n % 2), 2 * row + (n >> 1)]);
}

export function contains(grid: Grid, [level, face, column, row]: Place, direction: Vector3) {
  const { x, y, z } = direction.clone().applyMatrix3(FACES[face]);
  const cell = (part: number) => Math.floor(((part / z + 1) / 2) * grid.across(level));
  return z > 0 && cell(x) === column && cell(y) === row;
}
