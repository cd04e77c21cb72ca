// The corners of the figures' three models. Pure geometry: each is its attributes, as one row a vertex.

const QUAD = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
const range = (length) => [...Array(length).keys()];

/** As faceDirection in shaders/directions.glsl, so that a face's picture fits its quad. */
function facePoint(face, u, v) {
  const [x, y, side] = [2 * u - 1, 2 * v - 1, face & 1 ? -1 : 1];
  return [[side, -y, side * x], [x, side, -side * y], [side * x, -y, -side]][face >> 1];
}

/** @returns {Record<string, number[][]>} A cube from -1 to 1: six corners for each face, in GL's order of faces. */
export function cube() {
  const corners = (make) => range(6).flatMap((face) => QUAD.map((corner) => make(face, corner)));
  return {
    position: corners((face, corner) => facePoint(face, ...corner)),
    normal: corners((face) => facePoint(face, 0.5, 0.5)),
    corner: corners((face, corner) => corner),
  };
}

/** @returns {Record<string, number[][]>} A ball of radius 1: a finely cut cube, blown up. */
export function ball() {
  const cuts = 8;
  const position = range(6 * cuts * cuts).flatMap((cell) =>
    QUAD.map(([u, v]) => {
      const point = facePoint(cell % 6, ((Math.floor(cell / 6) % cuts) + u) / cuts, (Math.floor(cell / 6 / cuts) + v) / cuts);
      return point.map((part) => part / Math.hypot(...point));
    }),
  );
  return { position, normal: position };
}

/** @returns {Record<string, number[][]>} The twelve edges of a cube from -1 to 1, for wire.vert.glsl. */
export function wire() {
  const point = (bits) => [1, 2, 4].map((bit) => (bits & bit ? 1 : -1));
  const edges = range(8).flatMap((from) => [1, 2, 4].filter((bit) => !(from & bit)).map((bit) => [point(from), point(from | bit)]));
  const corners = (make) => edges.flatMap((ends) => QUAD.map(([end, side]) => make(ends, end, side)));
  return {
    position: corners((ends, end) => ends[end]),
    other: corners((ends, end, side) => [...ends[1 - end], end === side ? 1 : -1]),
  };
}
