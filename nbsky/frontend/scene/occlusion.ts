// The soft shadow that objects cast in the light of the whole sky. Without it, they seem to float on a cloudy day.

import * as THREE from "three";
import type { Gpu } from "../gpu/gpu";
import { Pass } from "../gpu/pass";
import { createTarget } from "../gpu/targets";
import fragment from "../shaders/occlusion.frag.glsl";
import { type Extent, standing } from "./extent";
import type { SceneGraph } from "./graph";
import { LAYERS } from "./layers";

/** Half the map's width, in radii of the objects. */
export const REACH = 2.5;

export class Occlusion {
  #heights = createTarget({ width: 256, height: 256 }, { format: "rgba16f" });
  #map = createTarget({ width: 128, height: 128 }, { filter: "linear" });
  /** Seen from below, depth is height. three.js's own vertex shader knows of bones, morph targets and instances. */
  #measure = new THREE.ShaderMaterial({
    vertexShader: THREE.ShaderLib.depth.vertexShader,
    fragmentShader: "void main() { gl_FragColor = vec4(gl_FragCoord.z, 1.0 - gl_FragCoord.z, 0.0, 1.0); }",
    side: THREE.DoubleSide,
    blending: THREE.CustomBlending,
    blendEquation: THREE.MaxEquation,
  });

  constructor(readonly gpu: Gpu) {}

  /** Its u runs along +X and its v along +Z, around the objects' centre. */
  get texture() {
    return this.#map.texture;
  }

  draw({ scene, things }: SceneGraph, groundHeight: number, { centre, radius }: Extent) {
    const [half, tallest] = [REACH * radius, Math.max(centre.y - groundHeight, 0) + 2 * radius];
    const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, tallest);
    camera.position.set(centre.x, groundHeight - radius / 1000, centre.z);
    camera.rotateX(Math.PI / 2).layers.set(LAYERS.occluders);
    const occluders = standing(things).filter((thing) => thing.castShadow && thing instanceof THREE.Mesh);
    const usual = scene.overrideMaterial;
    for (const { layers } of occluders) layers.enable(LAYERS.occluders);
    scene.overrideMaterial = this.#measure;
    this.gpu.clear(this.#heights);
    this.gpu.render(scene, camera, this.#heights);
    scene.overrideMaterial = usual;
    for (const { layers } of occluders) layers.disable(LAYERS.occluders);
    const uniforms = { heights: this.#heights.texture, tallest: tallest / (2 * half) };
    Pass.shared(this.gpu, { fragment }).set(uniforms).draw(this.#map);
  }

  dispose() {
    for (const each of [this.#heights, this.#map, this.#measure]) each.dispose();
  }
}
