// What the two 3D figures are built from: plain solids, outlines of boxes, and cameras.

import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Size } from "../../gpu/gpu";
import { type Defines, rawMaterial } from "../../gpu/pass";
import fragment from "../../shaders/teaching/solid.frag.glsl";
import vertex from "../../shaders/teaching/solid.vert.glsl";
import { direction, orientation } from "../../scene/lens";

export const BACKDROP = [0.09, 0.1, 0.13, 1];
export const AMBER = [1, 0.76, 0.2];

export interface Solid {
  at: number[];
  /** Half its sides. */
  size: number[];
  paint: number[];
  round?: boolean;
  tiled?: boolean;
}

/** All the solids of a figure share `uniforms`. */
export function createSolid(solid: Solid, uniforms: Record<string, THREE.IUniform>, defines?: Defines) {
  const { at, size, paint, round, tiled = false } = solid;
  const material = rawMaterial({ vertex, fragment }, defines);
  material.uniforms = { ...uniforms, paint: { value: paint }, tiled: { value: tiled } };
  material.allowOverride = true;
  const mesh = new THREE.Mesh(round ? new THREE.SphereGeometry(1, 48, 32) : new THREE.BoxGeometry(2, 2, 2), material);
  mesh.position.fromArray(at);
  mesh.scale.fromArray(size);
  return mesh;
}

/** The edges of a cube from -1 to 1, wherever a matrix takes it. That may be an inverse projection. */
export class Outline extends LineSegments2 {
  #edges = new THREE.EdgesGeometry(new THREE.BoxGeometry(2, 2, 2)).attributes.position;

  constructor([red, green, blue]: number[]) {
    super(new LineSegmentsGeometry(), new LineMaterial());
    this.material.color.setRGB(red, green, blue);
  }

  place(matrix: THREE.Matrix4, { height }: Size) {
    this.geometry.dispose();
    const ends = this.#edges.clone().applyMatrix4(matrix);
    this.geometry = new LineSegmentsGeometry().setPositions(ends.array as Float32Array);
    this.material.linewidth = Math.max(1.2, height / 220);
  }
}

/** The matrix that takes a cube from -1 to 1 to the space that a camera sees. */
export const sightOf = (camera: THREE.Camera) => camera.matrixWorld.clone().multiply(camera.projectionMatrixInverse);

export function aim<Kind extends THREE.Camera>(camera: Kind, at: THREE.Vector3, yaw: number, pitch: number) {
  camera.position.copy(at);
  camera.quaternion.copy(orientation({ yaw, pitch }));
  camera.updateMatrixWorld();
  return camera;
}

/** A camera that circles a point, looking down by `pitch`. In a narrow pane it steps back. */
export function orbiting(centre: number[], distance: number, yaw: number, pitch: number, { width, height }: Size) {
  const away = distance * Math.max(1, (1.2 * height) / width);
  const at = new THREE.Vector3().fromArray(centre).addScaledVector(direction(yaw, -pitch), -away);
  return aim(new THREE.PerspectiveCamera(35, width / height, 1, 3 * away), at, yaw, -pitch);
}

export function disposeOfScene(scene: THREE.Scene) {
  const parts = (scene.children as THREE.Mesh[]).flatMap(({ geometry, material }) => [geometry, material].flat());
  for (const part of parts) part.dispose();
}
