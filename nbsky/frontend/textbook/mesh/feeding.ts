// A geometry whose attributes have the names that one vertex shader gives them.

import type { BufferGeometry, InstancedBufferGeometry } from "three";
import { PREFIX } from "../../glsl/builtins";
import type { ProgramPass } from "../../glsl/program";
import { shapeOf } from "../../inspector/code/types";
import type { MeshKit } from "../../pipeline/mesh";
import { isPair } from "../starts";
import { affectsPicture, type Input, inputsOf } from "./attributes";
import { bitangentsOf, tangentsOf } from "./tangents";

const WORDS: Record<string, string | undefined> = {
  ...{ position: "positions", normal: "normals", uv: "texture coordinates", uv1: "second texture coordinates" },
  ...{ tangent: "tangents", bitangent: "bitangents", color: "colours" },
};

/** Give a geometry of triangles what it lacks and can be worked out. */
function complete(kit: MeshKit, geometry: BufferGeometry, wanted: (string | undefined)[]) {
  const { attributes } = geometry;
  const needs = (...names: string[]) => !attributes[names[0]] && names.some((name) => wanted.includes(name));
  if (needs("normal", "tangent", "bitangent")) geometry.computeVertexNormals();
  if (needs("tangent", "bitangent")) geometry.setAttribute("tangent", tangentsOf(kit, geometry));
  if (needs("bitangent")) geometry.setAttribute("bitangent", bitangentsOf(kit, geometry));
}

/** For an input that nothing feeds: white, the identity, or zero. WebGL draws nothing if an integer input has no array. */
function placeholder(kit: MeshKit, { type, source }: Input, count: number) {
  const { scalar = "float", rows = 1, columns = 1 } = shapeOf(type) ?? {};
  const size = columns > 1 ? rows * columns : Math.min(rows, 3);
  const values = new ({ int: Int32Array, uint: Uint32Array }[scalar as "int"] ?? Float32Array)(count * size);
  if (source === "color") values.fill(1);
  for (let at = 0; columns > 1 && at < values.length; at++) values[at] = Number((at % size) % (rows + 1) === 0);
  return new kit.BufferAttribute(values, size);
}

/** WebGL would fill in a w of 1, and a matrix would then move the direction as if it were a point. */
function asDirections(kit: MeshKit, vectors: BufferGeometry["attributes"][string]) {
  const wide = new kit.BufferAttribute(new Float32Array(4 * vectors.count), 4);
  for (let at = 0; at < wide.count; at++) wide.setXYZ(at, vectors.getX(at), vectors.getY(at), vectors.getZ(at));
  return wide;
}

function complaint({ name, type, source, doubtful }: Input, { attributes, userData }: BufferGeometry) {
  const [attribute, what] = [`the attribute ${type} ${name}`, WORDS[source!] ?? source];
  const standIn = source === "color" ? "white" : type.startsWith("mat") ? "the identity" : "zero";
  if (!source) {
    const named = type.startsWith("vec") ? "Give it a usual name, such as aNormal or aTexCoords, or pass" : "Pass";
    return `Nothing feeds ${attribute}, so it is ${standIn}. ${named} a BufferGeometry with an attribute called ${name}.`;
  }
  if (!attributes[source]) return `Nothing feeds ${attribute}, so it is ${standIn}: the geometry has no ${what}.`;
  if (doubtful) {
    const way = `Call it a_${source} if that is right, or else give a BufferGeometry an attribute called ${name}.`;
    return `Only its location, ${doubtful}, says what ${attribute} is, so it gets the ${what}. ${way}`;
  }
  return userData.partial?.includes(source)
    ? `Some of the model's meshes have no ${what}, so ${attribute} is zero there.`
    : [];
}

/** The result shares no GPU buffer with `shape`, so it can be disposed of by itself. `unfed` is in words. */
export function feed(kit: MeshKit, shape: BufferGeometry, hasFaces: boolean, pass: ProgramPass) {
  const inputs = inputsOf(pass, Object.keys(shape.attributes));
  if (hasFaces)
    complete(
      kit,
      shape,
      inputs.map(({ source }) => source),
    );
  const { attributes, index, drawRange, instanceCount } = shape as InstancedBufferGeometry;
  const geometry = new (shape.constructor as typeof BufferGeometry)().setIndex(index?.clone() ?? null);
  Object.assign(geometry, { drawRange, instanceCount, boundingSphere: new kit.Sphere() });
  // three.js counts the vertices by the attribute that is called position.
  const copies = new Map([["position", attributes.position.clone()]]);
  geometry.setAttribute("position", copies.get("position")!);
  for (const input of inputs) {
    const { name, source = "" } = input;
    if (attributes[source] && !copies.has(source)) copies.set(source, attributes[source].clone());
    const isWidened =
      input.type === "vec4" && /^(normal|bitangent)$/.test(source) && attributes[source]?.itemSize === 3;
    const fed = isWidened ? asDirections(kit, attributes[source]) : copies.get(source);
    geometry.setAttribute(name, fed ?? placeholder(kit, input, attributes.position.count));
    // A name that GLSL ES 3.00 has taken, such as `texture`, is compiled with a prefix.
    geometry.setAttribute(PREFIX + name, geometry.attributes[name]);
  }
  // In three.js's own dialect, a geometry with no colours is simply white. A book's `uv` is its own variable.
  const isImplied = ({ name }: Input) => (name === "color" || isPair(pass)) && !pass.vertex!.declared.has(name);
  const named = inputs.filter((input) => !input.source || (!isImplied(input) && affectsPicture(input.name, pass)));
  return { geometry, unfed: named.flatMap((input) => complaint(input, shape)) };
}
