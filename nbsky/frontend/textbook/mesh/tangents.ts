// Tangents as glTF has them: xyz points along rising u, and cross(normal, xyz) * w along rising v.

import type { BufferGeometry, Vector3 } from "three";
import type { MeshKit } from "../../pipeline/mesh";

/** For each vertex, the sums of the directions in which u and v rise on its triangles. */
function gradients({ Vector3 }: MeshKit, { index, attributes: { position, uv } }: BufferGeometry) {
  const sums = [0, 1].map(() => new Float32Array(3 * position.count));
  const [origin, first, second, direction] = [0, 1, 2, 3].map(() => new Vector3());
  for (let at = 0; uv && at + 2 < (index ?? position).count; at += 3) {
    const [a, b, c] = [at, at + 1, at + 2].map((corner) => index?.getX(corner) ?? corner);
    origin.fromBufferAttribute(position, a);
    first.fromBufferAttribute(position, b).sub(origin);
    second.fromBufferAttribute(position, c).sub(origin);
    const [u1, v1] = [uv.getX(b) - uv.getX(a), uv.getY(b) - uv.getY(a)];
    const [u2, v2] = [uv.getX(c) - uv.getX(a), uv.getY(c) - uv.getY(a)];
    // By area, and not by the gradient's length, which a sliver in the texture makes huge.
    const weight = Math.sign(u1 * v2 - u2 * v1) * direction.crossVectors(first, second).length();
    const add = (sum: Float32Array, ofFirst: number, ofSecond: number) => {
      direction.copy(first).multiplyScalar(ofFirst).addScaledVector(second, ofSecond).setLength(weight);
      for (const vertex of [a, b, c])
        origin
          .fromArray(sum, 3 * vertex)
          .add(direction)
          .toArray(sum, 3 * vertex);
    };
    if (!weight) continue;
    add(sums[0], v2, -v1);
    add(sums[1], -u2, u1);
  }
  return sums;
}

function perpendicular(vector: Vector3, normal: Vector3) {
  return vector.normalize().addScaledVector(normal, -vector.dot(normal));
}

/** Where the texture coordinates say nothing, a tangent is still a unit vector on the surface. */
export function tangentsOf(kit: MeshKit, geometry: BufferGeometry) {
  const { position, normal: normals } = geometry.attributes;
  const [alongU, alongV] = gradients(kit, geometry);
  const tangents = new kit.BufferAttribute(new Float32Array(4 * position.count), 4);
  const [normal, tangent, bitangent] = [0, 1, 2].map(() => new kit.Vector3());
  for (let at = 0; at < position.count; at++) {
    normal.fromBufferAttribute(normals, at).normalize();
    perpendicular(tangent.fromArray(alongU, 3 * at), normal);
    if (!(tangent.length() > 1e-3)) perpendicular(tangent.set(1, 0, 0), normal);
    if (!(tangent.length() > 1e-3)) perpendicular(tangent.set(0, 0, 1), normal);
    const isMirrored = normal.cross(tangent.normalize()).dot(bitangent.fromArray(alongV, 3 * at)) < 0;
    tangents.setXYZW(at, tangent.x, tangent.y, tangent.z, isMirrored ? -1 : 1);
  }
  return tangents;
}

export function bitangentsOf(kit: MeshKit, { attributes: { normal: normals, tangent: tangents } }: BufferGeometry) {
  const bitangents = new kit.BufferAttribute(new Float32Array(3 * normals.count), 3);
  const [normal, tangent] = [0, 1].map(() => new kit.Vector3());
  for (let at = 0; at < normals.count; at++) {
    normal.fromBufferAttribute(normals, at).cross(tangent.fromBufferAttribute(tangents, at));
    normal.setLength(tangents.itemSize > 3 ? tangents.getW(at) : 1).toArray(bitangents.array, 3 * at);
  }
  return bitangents;
}
