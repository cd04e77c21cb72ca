// Where most of a model is. A scan has stray points far from the rest, and three.js's own box has room for every morph
// target at once. Either would leave the model a speck in the picture.

import { Box3, type BufferAttribute, type Mesh, type Object3D, Triangle, Vector3 } from "three";

const MOST_SAMPLES = 20_000;
/** The share of the points, or of the area, that may be stray at each end of each axis. */
const STRAY = 0.02;

/** Calls `visit` with each point or triangle, or one in every `stride`, as the file's first pose has it. */
function eachPiece(part: Mesh, stride: number, visit: (corners: Vector3[]) => void) {
  const { index, attributes } = part.geometry;
  const corners = Array.from({ length: part.isMesh ? 3 : 1 }, () => new Vector3());
  const count = (index ?? attributes.position).count;
  for (let first = 0; first + corners.length <= count; first += stride * corners.length) {
    corners.forEach((corner, at) => {
      const vertex = index ? index.getX(first + at) : first + at;
      if (part.isMesh) part.getVertexPosition(vertex, corner);
      else corner.fromBufferAttribute(attributes.position as BufferAttribute, vertex);
      corner.applyMatrix4(part.matrixWorld);
    });
    visit(corners);
  }
}

/** Around all but the stray shares. */
function coreOf(samples: { point: number[]; weight: number }[]) {
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  const [low, high] = [1, -1].map((way) =>
    [0, 1, 2].map((axis) => {
      let passed = 0;
      samples.sort((a, b) => way * (a.point[axis] - b.point[axis]));
      return samples.find(({ weight }) => (passed += weight) >= STRAY * total)!.point[axis];
    }),
  );
  return new Box3(new Vector3(...low), new Vector3(...high));
}

/** In the space of the root's parent. */
export function bulkOf(root: Object3D) {
  const [parts, bulk] = [[] as Mesh[], new Box3()];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if ("isInstancedMesh" in object) bulk.expandByObject(object);
    else if ((object as Mesh).geometry?.attributes.position) parts.push(object as Mesh);
  });
  const count = parts.reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count, 0);
  const samples: { point: number[]; weight: number }[] = [];
  const hasFaces = parts.some(({ isMesh }) => isMesh);
  for (const part of parts) {
    // Small parts, such as a base of two triangles, must not fall between samples.
    const own = (part.geometry.index ?? part.geometry.attributes.position).count;
    const stride = Math.ceil(Math.min(count / MOST_SAMPLES, own / 300)) || 1;
    const share = part.isMesh === hasFaces || !hasFaces ? stride : 0;
    eachPiece(part, stride, (corners) => {
      const weight = share * (part.isMesh ? new Triangle(...corners).getArea() : 1);
      if (Number.isFinite(weight)) for (const corner of corners) samples.push({ point: corner.toArray(), weight });
    });
  }
  if (!samples.length) return bulk;
  const core = coreOf(samples);
  const near = core.expandByScalar(core.min.distanceTo(core.max) || Infinity);
  for (const part of parts) {
    eachPiece(part, 1, (corners) =>
      corners.forEach((corner) => near.containsPoint(corner) && bulk.expandByPoint(corner)),
    );
  }
  return bulk;
}
