// Shadow mapping: the scene from the light into a depth map, then from the eye with that map in hand.

import { Pass } from "../../gpu/pass.js";
import { resized, Target } from "../../gpu/texture.js";
import depthFragment from "../../shaders/teaching/depth.frag.glsl";
import greyFragment from "../../shaders/teaching/grey.frag.glsl";
import { direction } from "../../skybox/lens.js";
import { Figure } from "./figure.js";
import { AMBER, Studio } from "./studio.js";

/** The light's camera stands this far from the origin, and sees from NEAR to FAR. */
const [DISTANCE, NEAR, FAR] = [7, 1, 13];

const SOLIDS = [
  { at: [0, -0.1, 0], size: [4, 0.1, 4], paint: [0.9, 0.89, 0.86], tiled: true },
  { at: [0.3, 0.9, 1.6], size: [0.9, 0.9, 0.9], paint: [0.94, 0.4, 0.3], model: "ball" },
  { at: [2.3, 0.5, -0.8], size: [0.5, 0.5, 0.5], paint: [0.3, 0.6, 0.92] },
  ...[-2.2, 0].map((x) => ({ at: [x, 1.1, -1.2], size: [0.2, 1.1, 0.2], paint: [0.4, 0.78, 0.6] })),
  { at: [-1.1, 2.35, -1.2], size: [1.5, 0.15, 0.3], paint: [0.4, 0.78, 0.6] },
];

/** Depths as a float texture that a shader can read, with a depth buffer to keep the nearest. */
class DepthMap extends Target {
  constructor(gpu, size) {
    super(gpu, size, size, { format: "r32f" });
    const { gl } = gpu;
    this.depth = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, size, size);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, this.depth);
  }

  dispose() {
    super.dispose();
    this.gpu.gl.deleteRenderbuffer(this.depth);
  }
}

/** See teaching/shadows.py. */
export default class ShadowMap extends Figure {
  label = "A scene with shadows, and its shadow map. Drag either, or move the light with the arrow keys.";
  captions = ["The scene, and the light's box", "Shadow map: dark is near"];
  #map = null;

  /** Compile the three programs. */
  setup() {
    this.studio = new Studio(this.gpu, { SHADOWS: true });
    this.depth = this.studio.pass(depthFragment);
    this.grey = new Pass(this.gpu, { fragment: greyFragment });
  }

  /** Free them, and the map. */
  teardown() {
    [this.studio, this.grey, this.#map].forEach((each) => each?.dispose());
    this.#map = null;
  }

  /** @param {import("../../stage/view.js").View} view Gets captions and dragging. */
  attach(view) {
    super.attach(view);
    this.steer(view, [
      { yaw: "_orbit_yaw", pitch: "_orbit_pitch", low: 2, high: 85, orbits: true },
      { yaw: "light_yaw", pitch: "light_pitch", low: 5, high: 90, orbits: true },
    ]);
  }

  /**
   * @param {number} width Of the picture.
   * @param {number} height Of the picture.
   * @returns {number[]} The map is square, where there is room.
   */
  edges(width, height) {
    return [0, 1 - Math.min(height / width, 0.5), 1];
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Gets both panes.
   * @param {import("../../stage/view.js").View} [view] Where it will show.
   */
  draw(surface, view) {
    const { gpu, studio } = this;
    const [yaw, pitch, extent, size] = ["light_yaw", "light_pitch", "extent", "map_size"].map((name) => this.get(name));
    const toLight = direction(yaw, pitch);
    // The sun's rays are parallel, so its camera is orthographic: it sees a box, not a pyramid.
    const light = {
      view: studio.view(
        toLight.map((part) => part * DISTANCE),
        yaw + 180,
        -pitch,
      ),
      projection: new gpu.three.Matrix4().makeOrthographic(-extent, extent, extent, -extent, NEAR, FAR),
    };
    this.#map = resized(this.#map, { width: size, height: size }, () => new DepthMap(gpu, size));
    studio.clear(this.#map, [1, 1, 1, 1]);
    studio.solids(SOLIDS, light, this.#map, { pass: this.depth });

    const [left, right] = this.panes(surface, view);
    const canvas = studio.begin(surface);
    const eye = studio.orbit(
      { centre: [0, 0.1, 0], distance: 16.5, yaw: this.get("_orbit_yaw"), pitch: this.get("_orbit_pitch") },
      left,
    );
    const shadowMap = this.#map.texture.sampled({ filter: "nearest" });
    studio.solid.set({ shadowMap, toLight, lightView: light.view, lightProjection: light.projection });
    studio.solid.set({ bias: this.get("bias") / (FAR - NEAR), reach: this.get("soften") ? 1 : 0 });
    studio.solids(SOLIDS, eye, canvas, { viewport: left });
    studio.outline(studio.sightOf(light), AMBER, eye, canvas, left);
    canvas.resolveInto(surface);
    const viewport = { ...right, y: (right.height - right.width) >> 1, height: right.width };
    this.grey.set({ source: shadowMap }).draw(surface, { viewport });

    const facts = `The light sees from ${NEAR} to ${FAR} units away · one texel covers ${((2 * extent) / size).toFixed(3)} units`;
    if (view) this.report(facts, { "The light's view": light.view, "The light's projection": light.projection });
  }
}
