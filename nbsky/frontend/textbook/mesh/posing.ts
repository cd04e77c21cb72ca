// A whole model as one geometry in the world: its nodes, instances, bones and morph targets are worked out here, so
// that a vertex shader which knows nothing of them draws it rightly.

import type { BufferGeometry, InstancedMesh, Matrix4, Mesh, Object3D, SkinnedMesh } from "three";
import type { MeshKit } from "../../pipeline/mesh";
import { materialOf, partOf, primitiveOf } from "./model-parts";

/** With every instance counted. More would take gigabytes. */
const MAX_VERTICES = 10_000_000;

interface Placed {
  object: Mesh;
  part: BufferGeometry;
  matrix: Matrix4;
}

function placesOf({ Matrix4 }: MeshKit, object: Mesh) {
  const { instanceMatrix, count } = object as InstancedMesh;
  if (!instanceMatrix) return [object.matrixWorld];
  const instance = (at: number) => new Matrix4().fromArray(instanceMatrix.array, 16 * at);
  return Array.from({ length: count }, (_, at) => instance(at).premultiply(object.matrixWorld));
}

/** For a skinned mesh, the function that writes a vertex's matrix into `into`. */
function skinning({ object, part, matrix }: Placed, into: Matrix4) {
  const { skeleton, bindMatrix, bindMatrixInverse } = object as SkinnedMesh;
  const { skinIndex, skinWeight } = part.attributes;
  if (!skeleton || !skinIndex || !skinWeight) return undefined;
  const bones = skeleton.bones.map(({ matrixWorld }, at) =>
    [bindMatrixInverse, matrixWorld, skeleton.boneInverses[at], bindMatrix].reduce(
      (product, factor) => product.multiply(factor),
      matrix.clone(),
    ),
  );
  const [sum, indices, weights] = [into.elements, skinIndex.array, skinWeight.array];
  return (vertex: number) => {
    for (let at = 0; at < 16; at++) sum[at] = 0;
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      const weight = weights[slot];
      const bone = weight ? bones[indices[slot]]?.elements : undefined;
      if (bone) for (let at = 0; at < 16; at++) sum[at] += weight * bone[at];
    }
  };
}

/** Add a part's morph targets to its copy in the whole, which starts at vertex `first`. */
function morph({ object, part }: Placed, whole: BufferGeometry, first: number) {
  for (const name of ["position", "normal"] as const) {
    part.morphAttributes[name]?.forEach(({ array: changes }, target) => {
      const [weight, values] = [object.morphTargetInfluences?.[target], whole.attributes[name].array];
      if (weight) for (let at = 0; at < changes.length; at++) values[3 * first + at] += weight * changes[at];
    });
  }
}

/** Move that copy's positions, normals and tangents into the world. It runs for each vertex in each frame of a clip. */
function pose(kit: MeshKit, placed: Placed, whole: BufferGeometry, first: number) {
  const own = placed.part.attributes;
  const [positions, normals, tangents] = ["position", "normal", "tangent"].map(
    (name) => own[name] && whole.attributes[name].array,
  );
  const [matrix, vector] = [placed.matrix.clone(), new kit.Vector3()];
  const [skin, normalMatrix] = [skinning(placed, matrix), new kit.Matrix3().getNormalMatrix(matrix)];
  const handedness = Math.sign(matrix.determinant()) || 1;
  for (let at = first, end = first + own.position.count; at < end; at++) {
    skin?.(at - first);
    vector
      .fromArray(positions, 3 * at)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * at);
    if (!normals) continue;
    if (skin) normalMatrix.getNormalMatrix(matrix);
    vector
      .fromArray(normals, 3 * at)
      .applyNormalMatrix(normalMatrix)
      .toArray(normals, 3 * at);
    if (!tangents) continue;
    vector
      .fromArray(tangents, 4 * at)
      .transformDirection(matrix)
      .toArray(tangents, 4 * at);
    tangents[4 * at + 3] *= handedness;
  }
}

const total = (numbers: number[]) => numbers.reduce((sum, number) => sum + number, 0);

/** `userData.partial` names the attributes that only some of the parts have. */
function joined(kit: MeshKit, all: Placed[]) {
  const whole = new kit.BufferGeometry();
  const parts = all.map(({ part }) => part);
  const count = total(parts.map(({ attributes }) => attributes.position.count));
  const corners = new Uint32Array(total(parts.map(({ index, attributes }) => (index ?? attributes.position).count)));
  let [first, corner] = [0, 0];
  for (const placed of all) {
    const { index, attributes } = placed.part;
    for (const [name, { array, itemSize }] of Object.entries(attributes)) {
      if (name.startsWith("skin")) continue;
      const into = (whole.attributes[name] ??= new kit.BufferAttribute(new Float32Array(count * itemSize), itemSize));
      if (into.itemSize === itemSize) into.array.set(array, first * itemSize);
    }
    morph(placed, whole, first);
    pose(kit, placed, whole, first);
    // A mirror turns a triangle's corners the other way round, which would make its front its back.
    const isMirrored = placed.object.isMesh && placed.matrix.determinant() < 0;
    const [listed, length] = [index?.array, (index ?? attributes.position).count];
    for (let at = 0; at < length; at++) {
      const from = isMirrored ? at + 2 - 2 * (at % 3) : at;
      corners[corner++] = first + (listed ? listed[from] : from);
    }
    first += attributes.position.count;
  }
  whole.userData.partial = Object.keys(whole.attributes).filter((name) => parts.some((part) => !part.attributes[name]));
  return whole.setIndex(new kit.BufferAttribute(corners, 1));
}

/** A geometry for each kind of primitive that the model has, and `byMaterial` for each material too. Throws if it is too large. */
export function posed(kit: MeshKit, model: Object3D, withTangents: boolean, byMaterial: boolean) {
  const objects: Mesh[] = [];
  model.updateMatrixWorld(true);
  model.traverseVisible((object) => (object as Mesh).geometry?.attributes.position && objects.push(object as Mesh));
  const copies = (object: Mesh) => ("instanceMatrix" in object ? object.count : 1);
  const count = total(objects.map((object) => object.geometry.attributes.position.count * copies(object)));
  if (count > MAX_VERTICES) {
    const [has, limit] = [count, MAX_VERTICES].map((number) => number.toLocaleString("en"));
    throw new Error(`the model has ${has} vertices, and a shader's may have ${limit}. Use a simpler one.`);
  }
  const groups = new Map<string, Placed[]>();
  for (const object of objects) {
    const [part, primitive] = [partOf(kit, object, withTangents), primitiveOf(object)];
    const placed = placesOf(kit, object).map((matrix) => ({ object, part, matrix }));
    const key = primitive + (byMaterial ? materialOf(object).uuid : "");
    if (placed.length) groups.set(key, [...(groups.get(key) ?? []), ...placed]);
  }
  return [...groups.values()].map((all) => ({
    primitive: primitiveOf(all[0].object),
    geometry: joined(kit, all),
    origin: all[0].object,
  }));
}
