// A model's meshes, lines and points as plain geometries, each still in its own space and its rest pose.

import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute, Mesh, MeshPhysicalMaterial } from "three";
import type { MeshKit, MeshView } from "../../pipeline/mesh";
import { tangentsOf } from "./tangents";

export const primitiveOf = (object: Mesh): MeshView["primitive"] =>
  object.isMesh ? "triangles" : "isLine" in object ? "lines" : "points";

export const materialOf = (object: Mesh) => [object.material].flat()[0] as Partial<MeshPhysicalMaterial>;

/** A file may pack an attribute into small integers, or between others. */
function asFloats(kit: MeshKit, attribute: BufferAttribute | InterleavedBufferAttribute) {
  const { count, itemSize: size } = attribute;
  const values = new Float32Array(count * size);
  for (let at = 0; at < values.length; at++) values[at] = attribute.getComponent(Math.floor(at / size), at % size);
  return new kit.BufferAttribute(values, size);
}

/** A strip or a loop of lines becomes separate segments, so that parts can be joined. */
function cornersOf(object: Mesh) {
  const { index, attributes } = object.geometry;
  const corners = index ? [...index.array] : [...Array(attributes.position.count).keys()];
  if (!("isLine" in object) || "isLineSegments" in object) return corners;
  const path = "isLineLoop" in object ? [...corners, corners[0]] : corners;
  return path.slice(1).flatMap((corner, at) => [path[at], corner]);
}

/** glTF counts v down from a picture's top. In a shader's channels, as in OpenGL, it counts up from the bottom. */
function turnUvs({ attributes: { uv, uv1 } }: BufferGeometry, { map }: Partial<MeshPhysicalMaterial>) {
  map?.updateMatrix();
  if (map) ((map.channel ? uv1 : uv) as BufferAttribute | undefined)?.applyMatrix3(map.matrix);
  for (const each of [uv, uv1]) for (let at = 0; at < each?.count; at++) each.setY(at, 1 - each.getY(at));
}

/** The vertices' own colours, or else that of the material. */
function colorsOf(kit: MeshKit, { attributes }: BufferGeometry, { color }: Partial<MeshPhysicalMaterial>) {
  const [own, plain] = [attributes.color, color?.clone().convertLinearToSRGB().toArray() ?? [1, 1, 1]];
  const colors = new kit.BufferAttribute(new Float32Array(4 * attributes.position.count), 4);
  const shade = color?.clone();
  for (let at = 0; at < colors.count; at++) {
    // A shader's colours go to the screen as they are, so these are as the screen shows them.
    const [r, g, b] = (own && shade?.fromBufferAttribute(own, at).convertLinearToSRGB()) ?? plain;
    colors.setXYZW(at, r, g, b, own?.itemSize > 3 ? own.getW(at) : 1);
  }
  return colors;
}

function plainGeometry(kit: MeshKit, object: Mesh) {
  const { attributes, morphAttributes, userData } = object.geometry;
  const material = materialOf(object);
  let geometry = new kit.BufferGeometry().setIndex(cornersOf(object));
  for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, asFloats(kit, attribute));
  for (const name of ["position", "normal"] as const)
    geometry.morphAttributes[name] = morphAttributes[name]?.map((target) => asFloats(kit, target)) ?? [];
  if (!userData.hasUprightUvs) turnUvs(geometry, material);
  geometry.setAttribute("color", colorsOf(kit, geometry, material));
  if (!object.isMesh) return geometry;
  // glTF asks for flat faces where a file has no normals.
  if (material.flatShading) geometry = geometry.toNonIndexed();
  if (material.flatShading || !geometry.attributes.normal) geometry.computeVertexNormals();
  return geometry;
}

const known = new WeakMap<BufferGeometry, WeakMap<object, BufferGeometry>>();

/** Remembered, since a model that plays a clip is posed again in every frame. */
export function partOf(kit: MeshKit, object: Mesh, withTangents: boolean) {
  const byMaterial = known.get(object.geometry) ?? known.set(object.geometry, new WeakMap()).get(object.geometry)!;
  if (!byMaterial.has(object.material)) byMaterial.set(object.material, plainGeometry(kit, object));
  const part = byMaterial.get(object.material)!;
  const { normal, tangent } = part.attributes;
  if (withTangents && normal && !tangent) part.setAttribute("tangent", tangentsOf(kit, part));
  return part;
}
