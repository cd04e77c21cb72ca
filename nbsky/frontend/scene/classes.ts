// How the things that a description names are made, changed and told to do something.
// Most go straight to three.js. The tables hold those of pythreejs's that three.js no longer has, or never had.

import * as THREE from "three";
import { ParametricGeometry } from "three/addons/geometries/ParametricGeometry.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { splitVersion, withChunks } from "../glsl/assemble";
import * as exported from "./exports";

export type Thing = Record<string, unknown>;

function thickLines(geometry: LineSegmentsGeometry, positions: Float32Array, colors: Float32Array | null) {
  geometry.setPositions(positions);
  return colors ? geometry.setColors(colors) : geometry;
}

function shaderMaterial(material: THREE.ShaderMaterial, vertex: string, fragment: string) {
  const text = (code: string) => splitVersion(withChunks(code, THREE.ShaderChunk)).text;
  const glslVersion = splitVersion(fragment).modern ? THREE.GLSL3 : null;
  material.setValues({ vertexShader: text(vertex), fragmentShader: text(fragment), glslVersion, toneMapped: false });
  material.userData.sources = { vertex, fragment };
  return material;
}

function textTexture(text: string, fontFace: string, size: number, color: string, square: boolean) {
  const context = document.createElement("canvas").getContext("2d")!;
  const font = (context.font = `${size}px ${fontFace}`);
  const sides = [Math.ceil(context.measureText(text).width) + 2, size + 2];
  const [width, height] = square ? sides.fill(Math.max(...sides)) : sides;
  Object.assign(context.canvas, { width, height });
  Object.assign(context, { font, fillStyle: color, textAlign: "center", textBaseline: "middle" });
  context.fillText(text, width / 2, height / 2);
  return new THREE.CanvasTexture(context.canvas);
}

function faceNormals(mesh: THREE.Mesh, size: number, color: THREE.Color) {
  const { attributes } = mesh.geometry.index ? mesh.geometry.toNonIndexed() : mesh.geometry;
  const ends = [];
  for (let first = 0; first < attributes.position.count; first += 3) {
    const face = new THREE.Triangle().setFromAttributeAndIndices(attributes.position, first, first + 1, first + 2);
    const middle = face.getMidpoint(new THREE.Vector3());
    ends.push(middle, face.getNormal(new THREE.Vector3()).multiplyScalar(size).add(middle));
  }
  const geometry = new THREE.BufferGeometry().setFromPoints(ends);
  const lines = new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color }));
  return Object.assign(lines, { matrix: mesh.matrixWorld, matrixAutoUpdate: false });
}

function cloneArray(original: THREE.Object3D, positions: THREE.Vector3[]) {
  const group = new THREE.Group();
  for (const position of positions) group.add(original.clone()).children.at(-1)!.position.copy(position);
  return group;
}

const FACTORIES: Record<string, ((...values: never[]) => object) | undefined> = {
  Object: () => ({}),
  ShaderMaterial: (vertex, fragment) => shaderMaterial(new THREE.ShaderMaterial(), vertex, fragment),
  RawShaderMaterial: (vertex, fragment) => shaderMaterial(new THREE.RawShaderMaterial(), vertex, fragment),
  LineGeometry: (positions, colors) => thickLines(new LineGeometry(), positions, colors),
  LineSegmentsGeometry: (positions, colors) => thickLines(new LineSegmentsGeometry(), positions, colors),
  // The function is JavaScript that the notebook's own code supplied.
  ParametricGeometry: (code, slices, stacks) =>
    new ParametricGeometry(new Function(`return ${code}`)(), slices, stacks),
  CopiedGeometry: (source: THREE.BufferGeometry) => new THREE.BufferGeometry().copy(source),
  Model: (copy: () => object) => copy(),
  TextTexture: textTexture,
  FaceNormalsHelper: faceNormals,
  CloneArray: cloneArray,
};

export const constant = (name: string) => (exported as Thing)[name];

export function create(type: string, values: unknown[]) {
  const Class = constant(type) as new (...values: unknown[]) => Thing;
  return (FACTORIES[type]?.(...(values as never[])) ?? new Class(...values)) as Thing;
}

/** What stands in for something that could not be made. */
export function placeholder(type: string) {
  if (type.endsWith("Material")) return create("MeshBasicMaterial", [{ visible: false }]);
  return type.includes("Texture") ? null : create(type.endsWith("Geometry") ? "BufferGeometry" : "Group", []);
}

/** Properties that take more than an assignment. */
const SETTERS: Record<string, ((thing: never, value: never) => void) | undefined> = {
  children(parent: THREE.Object3D, listed: (THREE.Object3D | undefined)[]) {
    // A helper has children of its own.
    const [before, children] = [(parent.userData.described ?? new Set()) as Set<string>, new Set(listed)];
    parent.remove(...parent.children.filter((child) => before.has(child.uuid) && !children.has(child)));
    for (const child of children) if (child && child.parent !== parent) parent.add(child);
    parent.userData.described = new Set(listed.map((child) => child?.uuid));
    Object.defineProperty(parent.userData, "described", { enumerable: false }); // `clone` copies the rest as JSON.
  },
  geometry(mesh: THREE.Mesh, geometry: THREE.BufferGeometry) {
    mesh.geometry = geometry;
    mesh.updateMorphTargets?.();
  },
  morphTargetInfluences: (mesh: THREE.Mesh, weights: number[]) =>
    Object.assign(mesh.morphTargetInfluences ?? [], weights),
  uniforms(material: THREE.ShaderMaterial, values: Thing) {
    const own = Object.entries(values).map(([name, value]) => [name, { value }]);
    const { lights, fog } = THREE.UniformsLib;
    material.uniforms = { ...THREE.UniformsUtils.merge([lights, fog]), ...Object.fromEntries(own) };
    material.userData.uniforms = Object.keys(values);
    material.dispose(); // three.js lists a material's uniforms only once.
  },
  target: (light: THREE.DirectionalLight, target?: THREE.Object3D) => (light.target = target ?? new THREE.Object3D()),
  shadow: (light: THREE.DirectionalLight, settings: Thing) => (light.userData.shadow = settings),
  skin(mesh: THREE.SkinnedMesh, skin: unknown) {
    Object.defineProperty(mesh.userData, "unbound", { value: skin, configurable: true });
    mesh.frustumCulled = false; // Bones take vertices out of the bounds that three.js works out once.
  },
};

export function assign(thing: Thing, name: string, value: unknown) {
  const present = thing[name] as THREE.Color | undefined; // Or a vector or a matrix, which have `fromArray` too.
  if (thing.constructor === Object) thing[name] = value;
  else if (SETTERS[name]) SETTERS[name](thing as never, value as never);
  else if (Array.isArray(value) && present?.fromArray) present.fromArray(value);
  else if (value && present?.isColor) present.copy(value as THREE.Color);
  else if (name in thing) thing[name] = value; // pythreejs has many traits that three.js has dropped.
}

/** Bind a skinned mesh, once it has its place in the scene, with its bones as they were when it got its skeleton. */
export function bindSkin(mesh: THREE.SkinnedMesh, scene: THREE.Scene) {
  const { bones, rest } = mesh.userData.unbound as { bones: THREE.Bone[]; rest: number[][] };
  delete mesh.userData.unbound;
  const pose = (poses: number[][]) => {
    bones.forEach(({ position, quaternion, scale }, at) => {
      position.fromArray(poses[at], 0);
      quaternion.fromArray(poses[at], 3);
      scale.fromArray(poses[at], 7);
    });
    scene.updateMatrixWorld(true);
  };
  const present = bones.map(({ position, quaternion, scale }) => [...position, ...quaternion, ...scale]);
  pose(rest);
  mesh.skeleton?.dispose();
  mesh.bind(new THREE.Skeleton(bones));
  pose(present);
}

/** A strip or a fan as separate triangles, which is all that three.js now draws. */
function triangulate(geometry: THREE.BufferGeometry, isFan: boolean) {
  const at = (corner: number) => geometry.index?.getX(corner) ?? corner;
  const corners = [];
  for (let next = 2; next < (geometry.index ?? geometry.attributes.position).count; next++) {
    corners.push(...(isFan ? [0, next - 1] : next % 2 ? [next - 1, next - 2] : [next - 2, next - 1]), next);
  }
  geometry.setIndex(corners.map(at));
}

/** Call a method that pythreejs's `exec_three_obj_method` named. */
export function call(thing: Thing, name: string, values: unknown[]) {
  if (name === "triangulate") return triangulate(thing as unknown as THREE.BufferGeometry, values[0] as boolean);
  const method = thing[name];
  if (typeof method !== "function") throw new Error(`three.js has no method called ${name}.`);
  method.apply(thing, values);
}
