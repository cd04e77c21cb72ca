// Draws a pass on a geometry, with depth, seen from a camera that orbits it.

import * as THREE from "three";
import type { Gpu, Rect, Surface } from "../gpu/gpu";
import { copyOf, type Pass } from "../gpu/pass";
import { createMultisampled, createTarget, resized } from "../gpu/targets";

/** Degrees from top to bottom, and the camera's distance in radii: there is room for vertices to move outwards. */
const [FOV, DISTANCE] = [35, 4.2];

/** Angles are in degrees. See widgets/shader/mesh.py. */
export interface MeshView {
  geometry(): THREE.BufferGeometry | undefined;
  primitive: "triangles" | "lines" | "points";
  yaw: number;
  pitch: number;
  zoom: number;
  wireframe: boolean;
}

export class MeshDrawer {
  #camera = new THREE.PerspectiveCamera(FOV);
  #objects = { triangles: new THREE.Mesh(), lines: new THREE.LineSegments(), points: new THREE.Points() };
  /** Smoothed for the screen, and in floats, which must not be mixed at edges. */
  #targets: (THREE.WebGLRenderTarget | undefined)[] = [];

  constructor(readonly gpu: Gpu) {}

  #aim({ center, radius }: THREE.Sphere, { yaw, pitch, zoom }: MeshView, aspect: number) {
    const camera = this.#camera;
    const distance = (DISTANCE * (radius || 1)) / zoom / Math.min(1, aspect);
    camera.rotation.set(THREE.MathUtils.degToRad(pitch), THREE.MathUtils.degToRad(-yaw), 0, "YXZ");
    camera.position.copy(center);
    Object.assign(camera.translateZ(distance), { aspect, near: distance / 50, far: distance * 50 });
    camera.updateProjectionMatrix();
    return camera;
  }

  draw({ material }: Pass, view: MeshView, surface: Surface, scissor: Rect, background = [0, 0, 0, 1]) {
    const { gpu } = this;
    const [geometry, { wireframe }] = [view.geometry(), view];
    const kind = Number((surface as THREE.WebGLRenderTarget).texture?.type === THREE.FloatType);
    const create = kind ? () => createTarget(surface, { format: "rgba32f", depth: true }) : createMultisampled;
    const target = (this.#targets[kind] = resized(this.#targets[kind], surface, create));
    gpu.clear(target, background, { scissor });
    if (geometry?.attributes.position) {
      if (!geometry.attributes.normal && view.primitive === "triangles") geometry.computeVertexNormals();
      if (!geometry.boundingSphere) geometry.computeBoundingSphere();
      material.setValues({ depthTest: true, depthWrite: true, wireframe });
      const object = Object.assign(this.#objects[view.primitive], { geometry, material, frustumCulled: false });
      const camera = this.#aim(geometry.boundingSphere!, view, surface.width / surface.height);
      gpu.render(object, camera, target, { scissor });
    }
    copyOf(gpu, target.texture).draw(surface, { scissor });
  }

  dispose() {
    for (const target of this.#targets) target?.dispose();
  }
}
