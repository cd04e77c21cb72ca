// The user's pythreejs objects in a skybox: finding them, and drawing them with depth and antialiasing.

import { Multisampled } from "../../gpu/multisampled.js";
import { Attachment, resized, Texture } from "../../gpu/texture.js";
import { axes, dot, RADIAN } from "../lens.js";
import { Animations } from "./animations.js";
import { contains, corners, measure, standing } from "./extent.js";
import { lightScene } from "./lights.js";
import { Loan } from "./loan.js";
import { dressMaterials } from "./materials.js";

/** Where a camera looks and which way is up, for each face of a cube in GL's order. */
const CUBE_VIEWS = [
  { ahead: [1, 0, 0], up: [0, -1, 0] },
  { ahead: [-1, 0, 0], up: [0, -1, 0] },
  { ahead: [0, 1, 0], up: [0, 0, 1] },
  { ahead: [0, -1, 0], up: [0, 0, -1] },
  { ahead: [0, 0, 1], up: [0, -1, 0] },
  { ahead: [0, 0, -1], up: [0, -1, 0] },
];
const MAX_OBJECT_FACE = 1536;
/** The share of the picture that objects fill when the camera steps back from them. */
const FRAMING = 0.75;

/** Everything in a skybox's scene but the sky. */
export class Objects {
  drawing = false;
  /** @type {import("./extent.js").Extent | null} Where the objects were when Python last changed them. */
  extent = null;
  #things = [];
  #lights = [];
  #ground = null;
  #floor = 0;
  #changed = true;
  /** The sky that the shadow maps were last drawn for; null if they are out of date. */
  #shadowsFor = null;
  #canvas = null;

  /** @param {import("../skybox.js").default} stage The skybox. */
  constructor(stage) {
    this.stage = stage;
    this.animations = new Animations(stage);
  }

  /** @returns {boolean} Whether there is anything to draw. */
  get present() {
    return this.#things.length > 0;
  }

  /** The scene is not as it was. */
  changed() {
    this.#changed = true;
  }

  /** Take stock of the scene, if it has changed. */
  prepare() {
    if (!this.#changed) return;
    const { scene, screen } = this.stage;
    const before = this.#things;
    const all = [];
    // pythreejs 2.4 lowercases the order of a `rotation`, and three.js then ignores the rotation.
    scene.traverse(({ rotation }) => /^[xyz]/.test(rotation.order) && (rotation.order = rotation.order.toUpperCase()));
    scene.updateMatrixWorld();
    scene.traverseVisible((object) => all.push(object));
    this.#ground = all.find(({ name }) => name === "nbsky ground");
    this.#lights = all.filter((object) => object.isLight);
    this.#things = all.filter((object) => object.material && object !== screen && object !== this.#ground);
    this.extent = measure(this.#things);
    this.animations.find(scene);
    // three.js looks at such things as receiveShadow and map only when told to. An equal program is reused.
    for (const material of this.#materials) material.needsUpdate = true;
    this.#changed = false;
    this.#shadowsFor = null;

    const isNewSet = before.length !== this.#things.length || before.some((thing, i) => thing !== this.#things[i]);
    if (isNewSet && this.extent) {
      this.#floor = this.extent.bottom;
      this.#stepBack();
    }
  }

  get #materials() {
    return new Set([...this.#things, this.#ground].flatMap((thing) => thing?.material ?? []));
  }

  /** Objects are made around the origin, which is where the camera starts: inside one, or among them facing none. */
  #isLost() {
    const { stage, extent } = this;
    const position = stage.get("position");
    const things = standing(this.#things);
    if (things.some((thing) => contains(thing, position))) return true;
    if (Math.hypot(...position.map((part, i) => part - extent.centre[i])) > extent.radius) return false;
    const [width, height] = stage.size;
    const lens = stage.lens(width / height);
    const inView = (thing) => {
      const way = new stage.gpu.three.Vector3()
        .setFromMatrixPosition(thing.matrixWorld)
        .sub(new stage.gpu.three.Vector3(...position));
      return lens.project(way.normalize().toArray())?.every((part) => Math.abs(part) < 1);
    };
    return stage.get("navigation") === "orbit" || !things.some(inView);
  }

  /** Frame the objects, if no one has placed the camera. */
  #stepBack() {
    const { stage, extent } = this;
    if (stage.get("_placed") || !this.#isLost()) return;
    const [width, height] = stage.size;
    const frame = axes({ yaw: stage.get("yaw"), pitch: stage.get("pitch") });
    const slope = FRAMING * Math.tan((Math.min(stage.get("fov"), 90) * RADIAN) / 2);
    const distance = standing(this.#things)
      .flatMap(corners)
      .reduce((farthest, corner) => {
        const offset = corner.toArray().map((part, i) => part - extent.centre[i]);
        const [x, y, z] = frame.map((axis) => dot(axis, offset));
        return Math.max(farthest, z + Math.max((Math.abs(x) * height) / width, Math.abs(y)) / slope);
      }, 1.2 * extent.radius);
    stage.sync.set({ position: extent.centre.map((part, i) => part + frame[2][i] * distance) }, { automatic: true });
    stage.unpin("position");
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether an animation is playing.
   */
  advance(seconds) {
    const playing = this.animations.advance(seconds);
    if (playing) this.#shadowsFor = null;
    return playing;
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Gets the sky and the objects.
   * @param {import("../lens.js").Lens} lens How they are seen.
   * @param {import("../../gpu/pass.js").Pass} backdrop Draws the sky.
   * @param {import("../../assets/sky.js").SkyAsset} sky Lights them.
   * @param {string} ref That sky's reference.
   */
  draw(surface, lens, backdrop, sky, ref) {
    const { stage } = this;
    const { shadowMap } = stage.gpu.renderer;
    const loan = new Loan();
    this.drawing = true;
    try {
      this.#layGround();
      stage.scene.updateMatrixWorld();
      // Turning the camera leaves shadows as they are. Lights on the camera move with it, though.
      const shadowsFor = `${ref} ${stage.get("shadows")} ${this.#ground?.position.y}`;
      const refit = this.#shadowsFor !== shadowsFor || stage.camera.children.length > 0;
      this.#shadowsFor = shadowsFor;
      loan.set(shadowMap, { autoUpdate: false, needsUpdate: refit });
      const sun = ref === stage.get("_sun_for") ? undefined : sky.model.get("lighting").sun;
      lightScene(loan, this.#lights, {
        things: this.#things,
        ground: this.#ground,
        shadows: stage.get("shadows"),
        refit,
        sun,
      });
      dressMaterials(loan, this.#materials, sky, {
        exposure: stage.get("exposure"),
        reflections: stage.get("reflections"),
      });
      this.animations.freeze(loan);
      if (lens.projection === "perspective") this.#drawFlat(surface, backdrop);
      else this.#drawCurved(surface, lens, backdrop);
    } finally {
      loan.repay();
      this.drawing = false;
    }
  }

  #layGround() {
    const ground = this.#ground;
    if (!ground || !this.extent) return;
    const { centre, radius } = this.extent;
    // A hair lower, so that flat things lying on it do not flicker.
    ground.position.set(centre[0], (this.stage.get("ground_height") ?? this.#floor) - radius / 1000, centre[2]);
    ground.rotation.set(-Math.PI / 2, 0, 0);
    ground.scale.setScalar(radius * ("SHADOW_CATCHER" in ground.material.defines ? 12 : 3));
  }

  #cleanCanvas(width, height) {
    const { gpu } = this.stage;
    this.#canvas = resized(this.#canvas, { width, height }, (...size) => new Multisampled(gpu, ...size));
    gpu.clear(this.#canvas);
    return this.#canvas;
  }

  #drawFlat(surface, backdrop) {
    const { stage } = this;
    const canvas = this.#cleanCanvas(surface.width, surface.height);
    stage.drawScene(backdrop, canvas, { camera: stage.camera });
    canvas.resolveInto(surface);
  }

  /** GPUs draw only straight lines. So objects go onto a cube around the camera, which then bends like the sky. */
  #drawCurved(surface, lens, backdrop) {
    const { stage } = this;
    const { gpu } = stage;
    const size = Math.min(256 * Math.ceil(lens.faceSize(surface.height) / 256), MAX_OBJECT_FACE);
    const cube = new Texture(gpu, size, size, { cube: true, mipmaps: true });
    const camera = gpu.shared("cube camera", () => new gpu.three.PerspectiveCamera(90, 1));
    Object.assign(camera, { near: stage.camera.near, far: stage.camera.far }).updateProjectionMatrix();
    camera.position.copy(stage.camera.position);
    CUBE_VIEWS.forEach(({ ahead, up }, face) => {
      camera.up.fromArray(up);
      camera.lookAt(camera.position.clone().add(new gpu.three.Vector3(...ahead)));
      const canvas = this.#cleanCanvas(size, size);
      stage.drawScene(null, canvas, { camera });
      const side = new Attachment(cube, { face });
      canvas.resolveInto(side);
      side.dispose();
    });
    backdrop.draw(surface);
    stage.lookup(lens, cube.mipmap().sampled(), { OBJECTS: true, SHRUNK: true }).draw(surface);
    cube.dispose();
  }

  /** Free what the objects have on the GPU. three.js uploads them again if they are drawn elsewhere. */
  dispose() {
    this.#canvas?.dispose();
    this.#canvas = null;
    for (const thing of [...this.#things, this.#ground]) thing?.geometry?.dispose();
    for (const material of this.#materials) {
      Object.values(material).forEach((value) => value?.isTexture && value.dispose());
      material.dispose();
    }
    for (const light of this.#lights) light.shadow?.map?.dispose();
    this.#changed = true;
  }
}
