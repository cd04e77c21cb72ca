// Shadow mapping: the scene from the light into a depth map, then from the eye with that map in hand.

import * as THREE from "three";
import type { Size, Surface } from "../../gpu/gpu";
import { copyOf, Pass, rawMaterial } from "../../gpu/pass";
import { createMultisampled, createTarget, resized } from "../../gpu/targets";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { PictureTraits } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import depthFragment from "../../shaders/teaching/depth.frag.glsl";
import greyFragment from "../../shaders/teaching/grey.frag.glsl";
import solidVertex from "../../shaders/teaching/solid.vert.glsl";
import { direction } from "../../scene/lens";
import { Figure, type Steering } from "./figure";
import { aim, AMBER, BACKDROP, createSolid, disposeOfScene, orbiting, Outline, sightOf, type Solid } from "./solids";

type Numbers = "light_yaw" | "light_pitch" | "extent" | "map_size" | "bias" | "_orbit_yaw" | "_orbit_pitch";

/** See teaching/shadows.py. */
interface Traits extends PictureTraits, Record<Numbers, number> {
  soften: boolean;
}

/** The light's camera stands this far from the origin, and sees from NEAR to FAR. */
const [DISTANCE, NEAR, FAR] = [7, 1, 13];
const UNIFORMS = ["shadowMap", "toLight", "lightView", "lightProjection", "bias", "reach"];

const SOLIDS: Solid[] = [
  { at: [0, -0.1, 0], size: [4, 0.1, 4], paint: [0.9, 0.89, 0.86], tiled: true },
  { at: [0.3, 0.9, 1.6], size: [0.9, 0.9, 0.9], paint: [0.94, 0.4, 0.3], round: true },
  { at: [2.3, 0.5, -0.8], size: [0.5, 0.5, 0.5], paint: [0.3, 0.6, 0.92] },
  ...[-2.2, 0].map((x) => ({ at: [x, 1.1, -1.2], size: [0.2, 1.1, 0.2], paint: [0.4, 0.78, 0.6] })),
  { at: [-1.1, 2.35, -1.2], size: [1.5, 0.15, 0.3], paint: [0.4, 0.78, 0.6] },
];

export class ShadowMap extends Figure<Traits> {
  readonly label = "A scene with shadows, and its shadow map. Drag either, or move the light with the arrow keys.";
  readonly captions = ["The scene, and the light's box", "Shadow map: dark is near"];
  protected readonly square = 0.5;
  protected readonly steering: Steering<Traits>[] = [
    { yaw: "_orbit_yaw", pitch: "_orbit_pitch", range: [2, 85], orbits: true },
    { yaw: "light_yaw", pitch: "light_pitch", range: [5, 90], orbits: true },
  ];

  createPainter(context: PainterContext) {
    return new ShadowMapPainter(context, this);
  }
}

class ShadowMapPainter implements Painter<Traits> {
  #scene = new THREE.Scene();
  #sight = new Outline(AMBER);
  #depth = rawMaterial({ vertex: solidVertex, fragment: depthFragment });
  #uniforms: Record<string, THREE.IUniform> = {};
  #map?: THREE.WebGLRenderTarget;
  #canvas?: THREE.WebGLRenderTarget;

  constructor(
    readonly context: PainterContext,
    readonly figure: ShadowMap,
  ) {
    for (const name of UNIFORMS) this.#uniforms[name] = { value: null };
    this.#scene.add(this.#sight, ...SOLIDS.map((solid) => createSolid(solid, this.#uniforms, { SHADOWS: true })));
  }

  prepare() {
    return true;
  }

  draw({ traits }: Frame<Traits>, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const { light_yaw: yaw, light_pitch: pitch, extent, map_size: side } = traits;
    const [left, right] = this.figure.panes(surface, view);
    const scene = this.#scene;
    const toLight = direction(yaw, pitch);
    // The sun's rays are parallel, so its camera is orthographic: it sees a box, not a pyramid.
    const light = new THREE.OrthographicCamera(-extent, extent, extent, -extent, NEAR, FAR);
    aim(light, toLight.clone().multiplyScalar(DISTANCE), yaw + 180, -pitch);
    const createMap = (size: Size) => createTarget(size, { format: "r32f", depth: true });
    const map = (this.#map = resized(this.#map, { width: side, height: side }, createMap));
    [scene.overrideMaterial, this.#sight.visible] = [this.#depth, false];
    gpu.clear(map, [1, 1, 1, 1]);
    gpu.render(scene, light, map);

    const { matrixWorldInverse: lightView, projectionMatrix: lightProjection } = light;
    const [bias, reach] = [traits.bias / (FAR - NEAR), Number(traits.soften)];
    const uniforms = { shadowMap: map.texture, toLight, lightView, lightProjection, bias, reach };
    for (const [name, value] of Object.entries(uniforms)) this.#uniforms[name].value = value;
    const canvas = (this.#canvas = resized(this.#canvas, left, createMultisampled));
    [scene.overrideMaterial, this.#sight.visible] = [null, true];
    this.#sight.place(sightOf(light), left);
    gpu.clear(canvas, BACKDROP);
    gpu.render(scene, orbiting([0, 0.1, 0], 16.5, traits._orbit_yaw, traits._orbit_pitch, left), canvas);
    gpu.clear(surface, BACKDROP);
    copyOf(gpu, canvas.texture).draw(surface, { viewport: left });
    const viewport = { ...right, y: (right.height - right.width) >> 1, height: right.width };
    Pass.shared(gpu, { fragment: greyFragment }).set({ source: map.texture }).draw(surface, { viewport });

    const facts = `The light sees from ${NEAR} to ${FAR} units away · one texel covers ${((2 * extent) / side).toFixed(3)} units`;
    if (view) this.figure.report(facts, { "The light's view": lightView, "The light's projection": lightProjection });
  }

  dispose() {
    disposeOfScene(this.#scene);
    for (const each of [this.#depth, this.#map, this.#canvas]) each?.dispose();
  }
}
