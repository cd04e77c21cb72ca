// Where a skinned mesh is in its present pose, so that its shadow and its clicks follow a clip that walks away.
// Skinning every vertex again each frame would be too slow. A box around each bone's vertices is moved instead.

import { Box3, type BufferGeometry, Matrix4, type SkinnedMesh, Sphere, Vector3 } from "three";

const known = new WeakMap<BufferGeometry, Box3[]>();

/** For each bone, around the vertices that it has any hold on. */
function boxesOf({ geometry }: SkinnedMesh) {
  if (known.has(geometry)) return known.get(geometry)!;
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const [boxes, point] = [[] as Box3[], new Vector3()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    point.fromBufferAttribute(position, vertex);
    for (let slot = 0; slot < 4; slot++) {
      if (!skinWeight.getComponent(vertex, slot)) continue;
      (boxes[skinIndex.getComponent(vertex, slot)] ??= new Box3()).expandByPoint(point);
    }
  }
  known.set(geometry, boxes);
  return boxes;
}

export function fitToBones(mesh: SkinnedMesh) {
  const { bones, boneInverses } = mesh.skeleton;
  const [all, matrix] = [new Box3(), new Matrix4()];
  boxesOf(mesh).forEach((box, at) => {
    if (!bones[at]) return;
    matrix.multiplyMatrices(mesh.bindMatrixInverse, bones[at].matrixWorld).multiply(boneInverses[at]);
    all.union(box.clone().applyMatrix4(matrix.multiply(mesh.bindMatrix)));
  });
  mesh.boundingBox = all;
  mesh.boundingSphere = all.getBoundingSphere(new Sphere());
}
