// The chrome ball and the grey ball that film crews photograph: one shows where light comes from, the other how much.

import * as THREE from "three";
import type { Gpu, Surface } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { formatOf } from "../gpu/targets";
import type { SceneGraph } from "./graph";
import { LAYERS } from "./layers";
import { SceneRenderer } from "./renderer";

/** Half the height of the corner that they take, in their radii. */
const HALF = 1.15;

/** They stay in the picture's corner, so they suit objects of any size, and neither cast shadows nor take any. */
export class ReferenceBalls {
  readonly meshes: THREE.Mesh<THREE.SphereGeometry, THREE.Material>[];
  #camera = new THREE.OrthographicCamera(-2 * HALF, 2 * HALF, HALF, -HALF, 0, 1e4);
  #renderer: SceneRenderer;

  constructor(
    readonly gpu: Gpu,
    readonly graph: SceneGraph,
  ) {
    const geometry = new THREE.SphereGeometry(1, 64, 32);
    const chrome = new THREE.MeshStandardMaterial({ metalness: 1, roughness: 0, fog: false, allowOverride: false });
    const grey = new THREE.MeshLambertMaterial({ color: new THREE.Color().setScalar(0.18), fog: false });
    this.meshes = [chrome, grey].map((material) => new THREE.Mesh(geometry, material));
    this.#renderer = new SceneRenderer(gpu, graph);
    for (const { layers } of [this.#camera, ...this.meshes]) layers.set(LAYERS.referenceBalls);
  }

  /** Lit as they would be at `place`, and seen from far off by a camera that is turned by `turn`. */
  draw(surface: Surface, place: THREE.Vector3, turn: THREE.Quaternion) {
    const { gpu, graph, meshes } = this;
    const beside = (x: number, z: number) => new THREE.Vector3(x, 0, z).applyQuaternion(turn).add(place);
    this.#camera.position.copy(beside(0, 100));
    this.#camera.quaternion.copy(turn);
    meshes.forEach(({ position }, at) => position.copy(beside((2 * at - 1) * 1.1, 0)));
    for (const { layers } of graph.lights) layers.enable(LAYERS.referenceBalls);
    const height = Math.ceil(Math.min(0.27 * surface.height, 0.18 * surface.width));
    const margin = Math.floor(height / 30);
    const viewport = { x: surface.width - 2 * height - margin, y: margin, width: 2 * height, height };
    graph.scene.add(...meshes);
    const picture = this.#renderer.render(viewport, formatOf(surface), this.#camera);
    graph.scene.remove(...meshes);
    copyOf(gpu, picture, { opacity: 1 }).draw(surface, { viewport });
  }

  dispose() {
    for (const { geometry, material } of this.meshes) for (const each of [geometry, material]) each.dispose();
    this.#renderer.dispose();
  }
}
