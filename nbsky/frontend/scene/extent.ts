// How much room objects take up.

import { Box3, type BufferGeometry, type Matrix4, type Object3D, Vector3 } from "three";

type Solid = Object3D & { geometry: BufferGeometry; boundingBox?: Box3 | null };

export interface Extent {
  /** A sphere around the objects, floors aside. */
  centre: Vector3;
  radius: number;
  boxes: Box3[];
  /** The lowest point of all, and the top of the floor that they stand on, if there is one. */
  bottom: number;
  floor?: number;
}

/** A thing's box in the world, or in the space that `view` leads to from there. Empty if it has no sound vertices. */
export function boxOf({ geometry, matrixWorld, boundingBox, userData }: Solid, view?: Matrix4) {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  // A model's skinned or instanced mesh may be nowhere near its geometry.
  const box = ((userData.ofModel && boundingBox) || geometry.boundingBox!)
    .clone()
    .applyMatrix4(view?.clone().multiply(matrixWorld) ?? matrixWorld);
  return Number.isFinite(box.min.distanceTo(box.max)) ? box : new Box3();
}

const union = (boxes: Box3[]) => boxes.reduce((all, box) => all.union(box), new Box3());
export const boundsOf = (things: Solid[], view?: Matrix4) => union(things.map((thing) => boxOf(thing, view)));

export const cornersOf = ({ min, max }: Box3) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) => new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z));

/** Which boxes are floors: what everything else stands on shades nothing, and may be many times its size. */
function floorsAmong(boxes: Box3[]) {
  const isSlab = ({ min, max }: Box3) => max.y - min.y < 0.1 * Math.min(max.x - min.x, max.z - min.z);
  const { min, max } = union(boxes.filter((box) => !isSlab(box)));
  return boxes.map((box) => isSlab(box) && box.max.y <= min.y + 0.1 * (max.y - min.y));
}

/** Leave out floors. */
export function standing<Thing extends Solid>(things: Thing[]) {
  const floors = floorsAmong(things.map((thing) => boxOf(thing)));
  return things.filter((_, at) => !floors[at]);
}

export const modelOf = ({ userData }: Object3D) => userData.ofModel as (Object3D & { bulk: Box3 }) | undefined;

/** A model counts as one thing, with any base that it has, and without its stray points. */
export function measure(things: Solid[]): Extent | undefined {
  const wholes = new Set(things.map((thing) => modelOf(thing) ?? thing));
  const all = [...wholes].map((each) => ("bulk" in each ? each.bulk : boxOf(each))).filter((each) => !each.isEmpty());
  const isFloor = floorsAmong(all);
  const boxes = all.filter((_, at) => !isFloor[at]);
  const [box, floors] = [union(boxes), union(all.filter((_, at) => isFloor[at]))];
  if (box.isEmpty()) return undefined;
  return {
    centre: box.getCenter(new Vector3()),
    radius: box.min.distanceTo(box.max) / 2 || 1,
    boxes,
    bottom: Math.min(box.min.y, floors.min.y),
    floor: floors.isEmpty() ? undefined : floors.max.y,
  };
}

/** Clipping planes that cut nothing off, and waste no depth on the empty space before the nearest thing. */
export function clippingPlanes(things: Solid[], eye: Vector3) {
  let [near, far] = [Infinity, 1e4];
  for (const box of things.map((thing) => boxOf(thing)).filter((each) => !each.isEmpty())) {
    const [gap, size] = [box.distanceToPoint(eye), box.min.distanceTo(box.max)];
    near = Math.min(near, Math.max(gap / 10, Math.min(0.05, size / 100)) || 0.05);
    far = Math.max(far, 10 * (gap + size));
  }
  return { near: Number.isFinite(near) ? near : 0.05, far };
}
