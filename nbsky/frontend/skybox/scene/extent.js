// How much room objects take up.

/** @typedef {{centre: number[], radius: number, bottom: number}} Extent */

const versions = new WeakMap();

/** A geometry's own box. three.js computes it once, and does not notice new vertices. */
function localBox(geometry) {
  const version = geometry.attributes?.position?.version;
  if (!geometry.boundingBox || versions.get(geometry) !== version) geometry.computeBoundingBox();
  versions.set(geometry, version);
  return geometry.boundingBox;
}

/**
 * @param {object} thing A three.js object with a geometry.
 * @returns {object[]} The corners of its box in the world, as Vector3; none if it is empty.
 */
export function corners(thing) {
  const box = thing.geometry && localBox(thing.geometry);
  if (!box || box.isEmpty() || !Number.isFinite(box.max.distanceTo(box.min))) return [];
  const { min, max } = box;
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => {
    return min
      .clone()
      .set((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z)
      .applyMatrix4(thing.matrixWorld);
  });
}

/**
 * @param {object[]} points Vector3s.
 * @returns {{low: number[], high: number[]}} The least and greatest x, y and z.
 */
export function range(points) {
  const extreme = (pick, start) =>
    ["x", "y", "z"].map((axis) => points.reduce((best, point) => pick(best, point[axis]), start));
  return { low: extreme(Math.min, Infinity), high: extreme(Math.max, -Infinity) };
}

/**
 * @param {object} thing A three.js object with a geometry.
 * @param {number[]} point A place in the world.
 * @returns {boolean} Whether it is in or on the thing's box.
 */
export function contains(thing, point) {
  const { low, high } = range(corners(thing));
  return point.every((part, i) => part >= low[i] - 1e-6 && part <= high[i] + 1e-6);
}

/**
 * Leave out floors: what everything else stands on shades nothing, and may be many times its size.
 * @param {object[]} things three.js objects with geometries.
 * @returns {object[]} The others.
 */
export function standing(things) {
  const boxes = things.map((thing) => ({ thing, ...range(corners(thing)) }));
  const isSlab = ({ low, high }) => high[1] - low[1] < 0.1 * Math.min(high[0] - low[0], high[2] - low[2]);
  const { low, high } = range(boxes.filter((box) => !isSlab(box)).flatMap(({ thing }) => corners(thing)));
  const isFloor = (box) => isSlab(box) && box.high[1] <= low[1] + 0.1 * (high[1] - low[1]);
  return boxes.filter((box) => !isFloor(box)).map(({ thing }) => thing);
}

/**
 * @param {object[]} things three.js objects with geometries.
 * @returns {Extent | null} A sphere around them, floors aside, and their lowest point.
 */
export function measure(things) {
  const points = standing(things).flatMap(corners);
  if (!points.length) return null;
  const { low, high } = range(points);
  const radius = Math.hypot(...high.map((side, i) => side - low[i])) / 2 || 1;
  return { centre: low.map((side, i) => (side + high[i]) / 2), radius, bottom: range(things.flatMap(corners)).low[1] };
}
