// The skybox: the sky, then any objects, then markers.

import { Pass } from "../gpu/pass.js";
import { Target } from "../gpu/texture.js";
import fadeSource from "../shaders/fade.frag.glsl";
import fragment from "../shaders/sky.frag.glsl";
import vertex from "../shaders/sky.vert.glsl";
import { addStyle } from "../stage/dom.js";
import { Stage } from "../stage/stage.js";
import { Input } from "./input.js";
import { Lens, MAX_FOV, RADIAN, wrap } from "./lens.js";
import { followPeers } from "./links.js";
import { Markers } from "./markers.js";
import { ANGLES, Motion } from "./motion.js";
import { Objects } from "./scene/objects.js";
import css from "./skybox.css";
import { Tour } from "./tour.js";

/** Up to this many texels a pixel, sky.frag.glsl's bias would pick the first mipmap anyway, so it skips them. */
const MAX_UNFILTERED = 1.5;

/** The view that shows each projection off, for when it is picked from the menu. */
const SHOWCASE = {
  perspective: { fov: 75 },
  fisheye: { fov: 180 },
  planet: { fov: 75, pitch: 0 },
  equirect: { fov: 180, pitch: 0, roll: 0 },
};

/** See widgets/skybox/skybox.py. */
export default class Skybox extends Stage {
  label = "Sky. Drag or use the arrow keys to look around.";
  motion = new Motion(this);
  tour = new Tour(this);
  markers = new Markers(this);
  objects = new Objects(this);
  #inputs = new Map();
  /** The sky on show. It stays until the one that `_sky` names has loaded. */
  #shown = null;

  /** Find the camera and the linked skyboxes. */
  async start() {
    await super.start();
    this.camera = (await this.find(this.get("camera"))).obj;
    followPeers(this);
  }

  /** Free the objects' and markers' buffers. Sky programs stay: they are few, and every skybox shares them. */
  teardown() {
    this.objects.dispose();
    this.markers.dispose();
  }

  /** @param {import("../stage/view.js").View} view Gets input, labels and captions. */
  attach(view) {
    addStyle(css);
    view.host.classList.add("nbsky-sky");
    this.#inputs.set(view, new Input(this, view));
    view.signal.addEventListener("abort", () => this.#inputs.delete(view));
    this.markers.attach(view);
    this.tour.attach(view);
  }

  /**
   * @param {number} aspect A screen's width over its height.
   * @returns {Lens} The present view.
   */
  lens(aspect) {
    return new Lens(Object.fromEntries([...ANGLES, "projection"].map((name) => [name, this.get(name)])), aspect);
  }

  /**
   * @param {import("../stage/view.js").View} view The view that was clicked.
   * @returns {object} The lens that the user saw.
   */
  aim(view) {
    const { yaw, pitch, roll, fov, projection, aspect } = this.lens(view.size.width / view.size.height);
    return { yaw, pitch, roll, fov, projection, aspect };
  }

  /**
   * @param {string} trait The control that moved.
   * @param {any} value Its new value.
   */
  adjust(trait, value) {
    const { motion } = this;
    if (ANGLES.includes(trait) || trait === "projection") motion.interrupt();
    if (trait === "yaw" && motion.orbiting) motion.turn(value - this.get("yaw"), 0);
    else if (trait === "pitch" && motion.orbiting) motion.turn(0, value - this.get("pitch"));
    // The ends of these sliders are the same angle; stopping just short keeps the handle from jumping across.
    else if (trait === "yaw" || trait === "roll") this.sync.set({ [trait]: wrap(Math.min(value, 179.999)) });
    else if (trait === "fov") this.sync.set({ fov: Math.min(value, MAX_FOV[this.get("projection")]) });
    else this.sync.set({ [trait]: value, ...(trait === "projection" && SHOWCASE[value]) });

    if (trait === "navigation" && motion.orbiting) {
      const [x, y, z] = this.objects.extent.centre.map((part, i) => part - this.get("position")[i]);
      motion.fly({ yaw: wrap(Math.atan2(x, -z) / RADIAN), pitch: Math.atan2(y, Math.hypot(x, z)) / RADIAN }, 0.5, {
        automatic: false,
      });
    }
  }

  /** Objects changed, unless it is only pythreejs's animations asking for a frame while one is drawn. */
  sceneChanged() {
    if (this.objects.drawing) return;
    this.objects.changed();
    this.invalidate();
  }

  /**
   * @param {string} ref A sky.
   * @returns {import("../assets/sky.js").SkyAsset} As for a Stage. Only objects, which reflect it, need its cube.
   */
  asset(ref) {
    return super.asset(ref, { panorama: !this.objects.present });
  }

  /** @returns {boolean} Not with objects: skyboxes that share an animation step it once a display frame. */
  get followsGpu() {
    return !this.objects.present;
  }

  /** @returns {boolean} Whether there is a sky to show. */
  prepare() {
    const wanted = this.get("_sky");
    const [width, height] = this.size;
    const detail = this.lens(width / height).faceSize(height);
    this.objects.prepare();
    const usable = (asset) => asset.drawable && (!this.objects.present || asset.model.get("lighting"));
    if (usable(this.asset(wanted).need(detail))) this.#shown = wanted;
    this.tour.skies.forEach((ref) => this.asset(ref).need(detail));
    return this.#shown !== null && Boolean(usable(this.asset(this.#shown)));
  }

  /** @param {object} command A look_at, a play or a stop. */
  perform(command) {
    if (command.name === "play") {
      this.tour.play({ automatic: true });
    } else if (command.name === "look_at") {
      this.tour.stop();
      this.motion.fly(command.goal, command.duration);
    } else {
      this.motion.interrupt();
      this.sync.set(command.pose, { automatic: true });
    }
  }

  /** @param {number} seconds Since the last frame. */
  update(seconds) {
    const moving = [this.tour, this.motion, this.objects, ...this.#inputs.values()].map((part) =>
      part.advance(seconds),
    );
    if (moving.includes(true)) this.invalidate();
  }

  /**
   * @param {null} buffer A skybox has none.
   * @param {number} width Of the picture.
   * @param {number} height Of the picture.
   * @returns {object | null} As for a Stage, once a `look_at` that came before it has arrived.
   */
  captureSurface(buffer, width, height) {
    if (this.motion.flight && !this.tour.playing) {
      if (this.inSight) return null;
      this.motion.advance(Infinity);
    }
    return super.captureSurface(buffer, width, height);
  }

  /**
   * @param {import("../gpu/gpu.js").Surface} surface Gets the picture.
   * @param {import("../stage/view.js").View} [view] Gets the labels.
   */
  draw(surface, view) {
    const { gpu, tour } = this;
    const lens = this.lens(surface.width / surface.height);
    this.#aimCamera(lens);
    const fading = tour.fade && this.asset(tour.fade.from).drawable;
    this.#drawUnder(fading ? tour.fade.from : this.#shown, lens, surface);
    if (fading) {
      // Two whole pictures are mixed, so light, shadows and tone map fade along with the sky.
      const next = new Target(gpu, surface.width, surface.height);
      this.#drawUnder(this.#shown, lens, next);
      const pass = Pass.shared(gpu, "fade", { fragment: fadeSource, blend: true });
      pass.set({ picture: next.texture.sampled({ filter: "nearest" }), opacity: tour.opacity }).draw(surface);
      next.dispose();
    }
    this.markers.draw(surface, lens, view);
  }

  #aimCamera(lens) {
    const { camera } = this;
    camera.position.fromArray(this.get("position"));
    camera.rotation.set(lens.pitch * RADIAN, -lens.yaw * RADIAN, -lens.roll * RADIAN, "YXZ");
    Object.assign(camera, { fov: Math.min(lens.fov, MAX_FOV.perspective), aspect: lens.aspect });
    camera.updateProjectionMatrix();
  }

  #drawUnder(ref, lens, surface) {
    const sky = this.asset(ref).need(lens.faceSize(surface.height));
    const exposure = this.get("exposure");
    const SHRUNK = sky.detail > MAX_UNFILTERED * lens.coarsest(surface.height);
    const { panorama } = sky;
    const cube = panorama ? null : sky.texture.sampled({ filter: SHRUNK ? "mipmap" : "linear" });
    const macros = { ...panorama?.defines, SHRUNK, HDR: sky.hdr, EXPOSED: !sky.hdr && exposure !== 0 };
    const pass = this.lookup(lens, cube, macros);
    pass.set({ ...panorama?.uniforms, scale: sky.gain * 2 ** exposure });
    if (this.objects.present) this.objects.draw(surface, lens, pass, sky, ref);
    else this.drawScene(pass, surface, { camera: this.camera });
  }

  /**
   * @param {Lens} lens How to see a cube.
   * @param {object | null} cube A sampled cube texture; null with the macro PANORAMA.
   * @param {Record<string, boolean>} macros What it holds, for sky.frag.glsl.
   * @returns {Pass} The pass that draws it, with its uniforms set.
   */
  lookup(lens, cube, macros) {
    const defines = { ...macros, [lens.projection.toUpperCase()]: true };
    const pass = Pass.shared(this.gpu, "sky", { vertex, fragment, blend: macros.OBJECTS }, defines);
    return pass.set({ sky: cube, rotation: lens.axes.flat(), reach: [lens.reach * lens.aspect, lens.reach] });
  }
}
