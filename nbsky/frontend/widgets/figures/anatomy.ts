// A skybox as a model in a scene, drawn from outside and by the camera inside it.

import * as THREE from "three";
import type { SkyAsset } from "../../assets/sky";
import type { Rect, Surface } from "../../gpu/gpu";
import { copyOf, Pass, rawMaterial } from "../../gpu/pass";
import { createCube, createMultisampled, createTarget, resized } from "../../gpu/targets";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { PictureTraits } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import boxFragment from "../../shaders/teaching/box.frag.glsl";
import boxVertex from "../../shaders/teaching/box.vert.glsl";
import faceFragment from "../../shaders/teaching/face.frag.glsl";
import { direction } from "../../scene/lens";
import { Figure, type Steering } from "./figure";
import { aim, AMBER, BACKDROP, createSolid, disposeOfScene, orbiting, Outline, sightOf, type Solid } from "./solids";

/** See teaching/anatomy.py. */
interface Traits
  extends PictureTraits, Record<"yaw" | "pitch" | "fov" | "walk" | "_orbit_yaw" | "_orbit_pitch", number> {
  method: string;
  scale: keyof typeof SCALES;
  sampling: string;
  follow_camera: boolean;
  depth_test: boolean;
  inset: boolean;
  texture_size: number;
  _sky: string;
}

const [NEAR, FAR] = [1, 20];
/** How far the walls are from the box's centre. Halfway, even the corners (x 1.73) are nearer than FAR. */
const SCALES = { near: NEAR, halfway: (NEAR + FAR) / 2, far: FAR };
const FACES = [0, 1, 2, 3, 4, 5];

/** A jetty with posts, and two towers that start beyond the box's walls but inside the far plane. */
const SOLIDS: Solid[] = [
  { at: [0, -0.15, -3], size: [2, 0.15, 11], paint: [0.8, 0.7, 0.56], tiled: true },
  ...[6, 2, -2, -6, -10].flatMap((z) =>
    [-1.8, 1.8].map((x) => ({ at: [x, 0.5, z], size: [0.14, 0.5, 0.14], paint: [0.96, 0.95, 0.9] })),
  ),
  { at: [5, 2.5, -9], size: [0.9, 3.5, 0.9], paint: [0.92, 0.3, 0.24] },
  { at: [-3.6, 1.5, -11], size: [0.9, 2.5, 0.9], paint: [0.92, 0.3, 0.24] },
];

export class SkyboxAnatomy extends Figure<Traits> {
  readonly label = "A skybox from outside, and the camera's view. Drag either, or turn the camera with the arrow keys.";
  readonly captions = ["From outside", "What the camera sees"];
  protected readonly steering: Steering<Traits>[] = [
    { yaw: "_orbit_yaw", pitch: "_orbit_pitch", range: [-10, 85], orbits: true },
    { yaw: "yaw", pitch: "pitch", range: [-90, 90] },
  ];

  createPainter(context: PainterContext) {
    return new AnatomyPainter(context, this);
  }
}

class AnatomyPainter implements Painter<Traits> {
  #scene = new THREE.Scene();
  #quads = FACES.map(() => rawMaterial({ vertex: boxVertex, fragment: boxFragment }));
  #oneCube = rawMaterial({ vertex: boxVertex, fragment: boxFragment }, { CUBE: true });
  // SwiftShader smears a triangle that has a corner exactly abreast of the eye. Small ones are out of sight by then.
  // Turned inside out along z, a three.js box has its faces in the order and orientation of a cube texture's.
  #box = new THREE.Mesh<THREE.BufferGeometry, THREE.Material | THREE.Material[]>(
    new THREE.BoxGeometry(2, 2, 2, 6, 6, 6).scale(1, 1, -1),
  );
  #light = { toLight: { value: direction(130, 45) } };
  /** What only the view from outside has. */
  #eye = createSolid({ at: [0, 0, 0], size: [0.55, 0.55, 0.55], paint: AMBER, round: true }, this.#light);
  #walls = new Outline([0.85, 0.88, 0.95]);
  #sight = new Outline(AMBER);
  /** The sky at `texture_size`, as one cube texture and six flat ones, and what they were cut from. */
  #textures: THREE.WebGLRenderTarget[] = [];
  #cutFrom = "";
  #canvas?: THREE.WebGLRenderTarget;

  constructor(
    readonly context: PainterContext,
    readonly figure: SkyboxAnatomy,
  ) {
    this.#box.renderOrder = -1;
    const solids = SOLIDS.map((solid) => createSolid(solid, this.#light));
    this.#scene.add(this.#box, this.#eye, this.#walls, this.#sight, ...solids);
  }

  prepare({ traits }: Frame<Traits>) {
    const sky = this.context.assets.sky(traits._sky);
    const from = JSON.stringify([sky.cube?.texture.id, traits.texture_size, traits.sampling]);
    if (sky.cube && from !== this.#cutFrom) {
      this.#cut(sky, traits);
      this.#cutFrom = from;
    }
    return this.#textures.length > 0;
  }

  #cut(sky: SkyAsset, { texture_size: side, sampling }: Traits) {
    const pass = Pass.shared(this.context.gpu, { fragment: faceFragment });
    const cube = createCube(side, { filter: "linear" });
    const wrap = sampling === "wrap" ? "repeat" : "clamp";
    const flat = FACES.map(() => createTarget(cube, { filter: "linear", wrap }));
    pass.set({ sky: sky.cube!.texture, hdrGain: sky.hdr ? sky.gain : 0 }).fillCube(cube);
    flat.forEach((target, face) => pass.set({ face }).draw(target));
    for (const old of this.#textures) old.dispose();
    this.#textures = [cube, ...flat];
  }

  draw({ traits }: Frame<Traits>, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const [left, right] = this.figure.panes(surface, view);
    const canvas = (this.#canvas = resized(this.#canvas, surface, createMultisampled));
    const at = this.#eye.position.set(0, 1.6, 5 - traits.walk);
    const camera = new THREE.PerspectiveCamera(traits.fov, right.width / right.height, NEAR, FAR);
    aim(camera, at, traits.yaw, traits.pitch);
    const scale = SCALES[traits.scale];
    // Filtering reads half a texel past the edge. Two thirds of a texel is safely more.
    const inset = traits.inset ? 1 / (1.5 * traits.texture_size) : 0;
    const materials = traits.method === "one cube" ? [this.#oneCube] : this.#quads;
    const box = this.#box;
    box.material = materials.length > 1 ? materials : materials[0];
    box.position.copy(at).multiplyScalar(Number(traits.follow_camera));
    box.scale.setScalar(scale);
    box.updateMatrixWorld();
    this.#walls.place(box.matrixWorld, left);
    this.#sight.place(sightOf(camera), left);

    const render = (eye: THREE.Camera, viewport: Rect) => {
      const isOutside = eye !== camera;
      materials.forEach((material, face) => {
        // With the test off, WebGL writes no depth either, so whatever is drawn later covers the sky.
        // From outside, the nearer walls are left out so that one can see in.
        material.setValues({ depthTest: traits.depth_test, side: isOutside ? THREE.FrontSide : THREE.DoubleSide });
        const uniforms = { inset, cube: this.#textures[0].texture, face: this.#textures[face + 1].texture };
        for (const [name, value] of Object.entries(uniforms)) (material.uniforms[name] ??= { value }).value = value;
      });
      for (const part of [this.#eye, this.#walls, this.#sight]) part.visible = isOutside;
      gpu.clear(canvas, BACKDROP, { viewport });
      gpu.render(this.#scene, eye, canvas, { viewport });
      copyOf(gpu, canvas.texture).draw(surface, { scissor: viewport });
    };
    render(camera, right);
    render(orbiting([1, 1.5, -0.5], scale === FAR ? 120 : 72, traits._orbit_yaw, traits._orbit_pitch, left), left);

    const calls = materials.length > 1 ? `${materials.length} draw calls` : "1 draw call";
    const sum =
      inset && materials.length > 1 ? ` · inset 1 / (1.5 \u00d7 ${traits.texture_size}) = ${inset.toFixed(4)}` : "";
    const facts = `The sky took ${calls} · near plane ${NEAR}, walls ${scale}, far plane ${FAR}${sum}`;
    const { matrixWorldInverse: View, projectionMatrix: Projection } = camera;
    if (view) this.figure.report(facts, { "World (the box)": box.matrixWorld, View, Projection });
  }

  dispose() {
    disposeOfScene(this.#scene);
    for (const each of [...this.#quads, this.#oneCube, ...this.#textures, this.#canvas]) each?.dispose();
  }
}
