// A skybox as a model in a scene, drawn from outside and by the camera inside it.

import { Pass, withDefines } from "../../gpu/pass.js";
import { Texture } from "../../gpu/texture.js";
import boxFragment from "../../shaders/teaching/box.frag.glsl";
import boxVertex from "../../shaders/teaching/box.vert.glsl";
import faceFragment from "../../shaders/teaching/face.frag.glsl";
import { direction } from "../../skybox/lens.js";
import { Figure } from "./figure.js";
import { AMBER, Studio } from "./studio.js";

const [NEAR, FAR] = [1, 20];
/** How far the walls are from the box's centre. Halfway, even the corners (x 1.73) are nearer than FAR. */
const SCALES = { near: NEAR, halfway: (NEAR + FAR) / 2, far: FAR };
const FACES = [0, 1, 2, 3, 4, 5];
const [BACK_SIDE, DOUBLE_SIDE] = [1, 2];

/** A jetty with posts, and two towers that start beyond the box's walls but inside the far plane. */
const SOLIDS = [
  { at: [0, -0.15, -3], size: [2, 0.15, 11], paint: [0.8, 0.7, 0.56], tiled: true },
  ...[6, 2, -2, -6, -10].flatMap((z) =>
    [-1.8, 1.8].map((x) => ({ at: [x, 0.5, z], size: [0.14, 0.5, 0.14], paint: [0.96, 0.95, 0.9] })),
  ),
  { at: [5, 2.5, -9], size: [0.9, 3.5, 0.9], paint: [0.92, 0.3, 0.24] },
  { at: [-3.6, 1.5, -11], size: [0.9, 2.5, 0.9], paint: [0.92, 0.3, 0.24] },
];

/** See teaching/anatomy.py. */
export default class SkyboxAnatomy extends Figure {
  label = "A skybox from outside, and the camera's view. Drag either, or turn the camera with the arrow keys.";
  captions = ["From outside", "What the camera sees"];
  /** The sky at `texture_size`, as six flat textures and as one cube texture. */
  #textures = null;

  /** Compile both ways of drawing the box. */
  setup() {
    const studio = (this.studio = new Studio(this.gpu));
    this.quads = studio.pass(boxFragment, boxVertex);
    this.cube = studio.pass(withDefines(boxFragment, { CUBE: true }), boxVertex);
    studio.solid.set({ toLight: direction(130, 45) });
  }

  /** Free the programs, models and textures. */
  teardown() {
    this.studio.dispose();
    this.#dropTextures();
  }

  /** @param {import("../../stage/view.js").View} view Gets captions and dragging. */
  attach(view) {
    super.attach(view);
    this.steer(view, [
      { yaw: "_orbit_yaw", pitch: "_orbit_pitch", low: -10, high: 85, orbits: true },
      { yaw: "yaw", pitch: "pitch", low: -90, high: 90 },
    ]);
  }

  /** @returns {boolean} Whether the sky has arrived. */
  prepare() {
    const [sky, size] = [this.asset(this.get("_sky")), this.get("texture_size")];
    if (sky.texture && (this.#textures?.source !== sky.texture || this.#textures.size !== size)) this.#cut(sky, size);
    return this.#textures !== null;
  }

  #cut(sky, size) {
    const { gpu } = this;
    this.#dropTextures();
    const pass = new Pass(gpu, { fragment: faceFragment }).set({
      sky: sky.texture.sampled(),
      hdrGain: sky.hdr ? sky.gain : 0,
    });
    const cube = new Texture(gpu, size, size, { cube: true });
    pass.fillCube(cube);
    const flat = FACES.map(() => new Texture(gpu, size, size));
    flat.forEach((texture, face) => pass.set({ face }).drawInto(texture));
    pass.dispose();
    this.#textures = { source: sky.texture, size, cube, flat };
  }

  #dropTextures() {
    if (this.#textures) [this.#textures.cube, ...this.#textures.flat].forEach((each) => each.dispose());
    this.#textures = null;
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Gets both panes.
   * @param {import("../../stage/view.js").View} [view] Where it will show.
   */
  draw(surface, view) {
    const { studio } = this;
    const [left, right] = this.panes(surface, view);
    const canvas = studio.begin(surface);
    const at = [0, 1.6, 5 - this.get("walk")];
    const camera = {
      view: studio.view(at, this.get("yaw"), this.get("pitch")),
      projection: studio.perspective(this.get("fov"), right, NEAR, FAR),
    };
    const scale = SCALES[this.get("scale")];
    const world = studio.world(this.get("follow_camera") ? at : [0, 0, 0], [scale, scale, scale]);

    const calls = this.#drawBox(world, camera, canvas, right, DOUBLE_SIDE);
    studio.solids(SOLIDS, camera, canvas, { viewport: right });

    // From outside, the nearer walls are left out so that one can see in.
    const orbit = {
      centre: [1, 1.5, -0.5],
      distance: scale === FAR ? 120 : 72,
      yaw: this.get("_orbit_yaw"),
      pitch: this.get("_orbit_pitch"),
    };
    const outside = studio.orbit(orbit, left);
    this.#drawBox(world, outside, canvas, left, BACK_SIDE);
    studio.solids([...SOLIDS, { at, size: [0.55, 0.55, 0.55], paint: AMBER, model: "ball" }], outside, canvas, {
      viewport: left,
    });
    studio.outline(world, [0.85, 0.88, 0.95], outside, canvas, left);
    studio.outline(studio.sightOf(camera), AMBER, outside, canvas, left);
    canvas.resolveInto(surface);

    if (!view) return;
    const inset =
      this.#inset && calls > 1 ? ` · inset 1 / (1.5 \u00d7 ${this.#textures.size}) = ${this.#inset.toFixed(4)}` : "";
    const facts = `The sky took ${calls} draw ${calls > 1 ? "calls" : "call"} · near plane ${NEAR}, walls ${scale}, far plane ${FAR}${inset}`;
    this.report(facts, { "World (the box)": world, View: camera.view, Projection: camera.projection });
  }

  /** Filtering reads half a texel past the edge. Two thirds of a texel is safely more. */
  get #inset() {
    return this.get("inset") ? 1 / (1.5 * this.#textures.size) : 0;
  }

  /** Draws the sky, before anything else. Returns how many draw calls three.js counted. */
  #drawBox(world, eye, canvas, viewport, side) {
    const { cube, flat } = this.#textures;
    const geometry = this.studio.models.walls;
    const perFace = geometry.attributes.position.count / 6;
    const pass = this.get("method") === "one cube" ? this.cube : this.quads;
    // With the test off, WebGL writes no depth either, so whatever is drawn later covers the sky.
    Object.assign(pass.material, { depthTest: this.get("depth_test"), side });
    pass.set({ ...eye, world, inset: this.#inset });
    let calls = 0;
    const draw = (uniforms, first, count) => {
      geometry.setDrawRange(first, count);
      pass.set(uniforms).draw(canvas, { viewport, geometry });
      calls += this.gpu.renderer.info.render.calls;
    };
    if (pass === this.cube) draw({ cube: cube.sampled() }, 0, 6 * perFace);
    else
      for (const face of FACES)
        draw(
          { face: flat[face].sampled({ wrap: this.get("sampling") === "wrap" ? "repeat" : "clamp" }) },
          face * perFace,
          perFace,
        );
    return calls;
  }
}
