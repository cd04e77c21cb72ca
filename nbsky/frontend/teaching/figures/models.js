// The corners of the figures' models. Pure geometry: each is its attributes, as one row a vertex.

const QUAD = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
];
const range = (length) => [...Array(length).keys()];

/** As faceDirection in shaders/directions.glsl, so that a face's picture fits its quad. */
function facePoint(face, u, v) {
  const [x, y, side] = [2 * u - 1, 2 * v - 1, face & 1 ? -1 : 1];
  return [
    [side, -y, side * x],
    [x, side, -side * y],
    [side * x, -y, -side],
  ][face >> 1];
}

/**
 * @param {number} [cuts] Cells along each side of a face.
 * @returns {Record<string, number[][]>} A cube from -1 to 1, one face after another in GL's order.
 */
export function cube(cuts = 1) {
  const face = range(cuts * cuts).flatMap((cell) =>
    QUAD.map(([u, v]) => [((cell % cuts) + u) / cuts, (Math.floor(cell / cuts) + v) / cuts]),
  );
  const corners = (make) => range(6).flatMap((index) => face.map((corner) => make(index, corner)));
  return {
    position: corners((index, corner) => facePoint(index, ...corner)),
    normal: corners((index) => facePoint(index, 0.5, 0.5)),
    corner: corners((index, corner) => corner),
  };
}

/** @returns {Record<string, number[][]>} A ball of radius 1: a finely cut cube, blown up. */
export function ball() {
  const position = cube(8).position.map((point) => point.map((part) => part / Math.hypot(...point)));
  return { position, normal: position };
}

/** @returns {Record<string, number[][]>} The twelve edges of a cube from -1 to 1, for wire.vert.glsl. */
export function wire() {
  const point = (bits) => [1, 2, 4].map((bit) => (bits & bit ? 1 : -1));
  const edges = range(8).flatMap((from) =>
    [1, 2, 4].filter((bit) => !(from & bit)).map((bit) => [point(from), point(from | bit)]),
  );
  const corners = (make) => edges.flatMap((ends) => QUAD.map(([end, side]) => make(ends, end, side)));
  return {
    position: corners((ends, end) => ends[end]),
    other: corners((ends, end, side) => [...ends[1 - end], end === side ? 1 : -1]),
  };
}
