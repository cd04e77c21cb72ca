// The reveal canvas: a trail pass, then a display pass.

import { Target } from "../gpu/texture.js";
import displaySource from "../shaders/reveal.frag.glsl";
import trailSource from "../shaders/trail.frag.glsl";
import { Stage } from "../stage/stage.js";
import { HiddenShader } from "./hidden-shader.js";
import { LiveMaterial } from "./material.js";
import { Stroke } from "./stroke.js";
import { toPixels, Trail } from "./trail.js";

const PAPER = "#f5f4ef";
/** A hidden sky is seen as `Sky.view()` sees it. */
const SKY_FOV = (75 * Math.PI) / 180;

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);

/** The share of a picture's width and height that covers a canvas. */
function fit(texture, aspect) {
  const ratio = aspect / (texture.width / texture.height);
  return [Math.min(ratio, 1), Math.min(1 / ratio, 1)];
}

/** See widgets/reveal.py. */
export default class Reveal extends Stage {
  label = "Reveal canvas. Move the pointer over it to scratch it.";
  time = 0;
  /** Pointer segments since the last frame. */
  #segments = [];
  #hidden = null;
  #base = null;
  #shader = null;
  #pointerAspect;

  /** Find the two materials. */
  async start() {
    await super.start();
    const live = async (trait, stock) => new LiveMaterial(this, trait, await this.find(this.get(trait)), stock);
    this.display = await live("material", displaySource);
    this.painter = await live("trail_material", trailSource);
  }

  /** Start with no trail. */
  setup() {
    this.trail = new Trail(this.gpu);
  }

  /** Free the trail and the programs. */
  teardown() {
    this.trail.clear();
    this.display.dispose();
    this.painter.dispose();
    this.#shader?.dispose();
    this.#shader = null;
  }

  /** @param {import("../stage/view.js").View} view Paints as any pointer moves over it. */
  attach(view) {
    const strokes = new Map();
    let place;
    const move = (event) => {
      const box = view.canvas.getBoundingClientRect();
      // When the page scrolls under a resting pointer, that is not a stroke.
      if (place !== (place = `${box.left} ${box.top}`)) strokes.clear();
      if (!strokes.has(event.pointerId)) strokes.set(event.pointerId, new Stroke());
      // Browsers deliver one move a frame. The ones in between keep a fast curve curved.
      const between = event.getCoalescedEvents?.() ?? [];
      const aspect = box.width / box.height;
      for (const each of between.length ? between : [event]) {
        const [x, y] = view.locate(each, box);
        const segments = strokes.get(event.pointerId).to(x * aspect, 1 - y, each.timeStamp);
        this.#segments.push(...segments.map(([x0, y0, x1, y1]) => [x0 / aspect, y0, x1 / aspect, y1]));
      }
      this.#pointerAspect = aspect;
      if (this.#shader) this.#shader.pointer = this.#segments.at(-1).slice(2);
      this.invalidate();
    };
    view.on("pointermove", move);
    view.on("pointerdown", move);
    for (const type of ["pointerleave", "pointercancel"]) view.on(type, (event) => strokes.delete(event.pointerId));
    view.canvas.style.cursor = "crosshair";
  }

  /** @returns {boolean} Whether the pictures and programs are there. */
  prepare() {
    const [hidden, base, show] = ["_hidden", "_base", "show"].map((name) => this.get(name));
    this.#hidden = hidden.asset ? this.asset(hidden.asset, { flip: hidden.kind === "picture" }) : null;
    this.#base = base.asset ? this.asset(base.asset, { flip: true }) : null;
    if (!hidden.shader) this.#shader?.dispose();
    this.#shader = hidden.shader ? (this.#shader ?? new HiddenShader(this)) : null;
    this.framesInFlight = this.#shader ? 1 : 2; // It may be slow.
    const shader = this.#shader?.prepare(hidden.shader) ?? true;
    const display = this.display.prepare({
      HIDDEN_PICTURE: hidden.kind === "picture" || hidden.kind === "shader",
      HIDDEN_SKY: hidden.kind === "sky",
      BASE_PICTURE: Boolean(this.#base),
      SHOW_TRAIL: show === "trail",
      SHOW_HIDDEN: show === "hidden",
    });
    return (
      this.painter.prepare() &&
      display &&
      shader &&
      [this.#hidden, this.#base].every((asset) => !asset || asset.texture)
    );
  }

  /** @param {object} command A stroke, with the brush of the moment it was given, or a clear. */
  perform(command) {
    if (command.name === "clear") return void this.trail.clear();
    const points = command.points.map(([x, y]) => [x, 1 - y]);
    const segments = points.map((point, i) => [...points[Math.max(i - 1, 0)], ...point]);
    const [width, height] = this.size;
    this.#paint(segments, 1, width / height);
  }

  /** @param {number} seconds Since the last frame. */
  update(seconds) {
    const [width, height] = this.size;
    this.time += seconds;
    this.#paint(this.#segments.splice(0), this.get("decay") ** (60 * seconds), this.#pointerAspect ?? width / height);
    this.#pointerAspect = undefined;
    if (this.#hiddenShows) this.#shader?.step(this.time, seconds);
    if (this.#moving) this.invalidate();
  }

  get #hiddenShows() {
    return this.get("show") === "hidden" || (this.get("show") === "final" && this.trail.bounds !== null);
  }

  get #moving() {
    const alive = this.trail.bounds !== null;
    const hiddenMoves = this.#hiddenShows && (this.get("_hidden").kind === "nebula" || this.#shader?.pipeline.animated);
    const editMoves = this.painter.edited || (this.display.edited && this.display.pass.uses("time"));
    return hiddenMoves || editMoves || (alive && this.get("decay") < 1);
  }

  #paint(segments, keep, aspect) {
    const brush = { keep, aspect, radius: this.get("brush_radius"), softness: this.get("softness"), time: this.time };
    this.trail.advance(this.painter.pass, segments, brush, {
      size: this.get("trail_size"),
      everywhere: this.painter.edited,
    });
  }

  /** @param {import("../gpu/gpu.js").Surface} surface Gets the display pass. */
  draw(surface) {
    const { gpu, trail } = this;
    const { pass, defines } = this.display;
    const aspect = surface.width / surface.height;
    const baseColor = rgb(this.get("_base").color ?? PAPER);
    const base = this.#base?.texture;
    // Most of the canvas is plain base, which a clear fills far faster than a shader.
    const plain = !base && !defines.SHOW_HIDDEN && !this.display.edited && this.scene.children.length === 1;
    const scissor = plain ? toPixels(trail.bounds, surface) : undefined;
    if (plain) gpu.clear(surface, defines.SHOW_TRAIL ? [0, 0, 0, 1] : [...baseColor, 1]);
    if (plain && !trail.bounds) return;

    const hidden = this.#shader?.draw(surface, scissor) ?? this.#hidden?.texture;
    const blank = gpu.shared("blank", () => new Target(gpu, 1, 1));
    pass.set({ time: this.time, aspect, baseColor, halo: this.get("halo"), grain: this.get("grain") });
    pass.set({ trail: (trail.targets?.read ?? blank).texture.sampled() });
    if (defines.BASE_PICTURE) pass.set({ basePicture: base.sampled(), baseFit: fit(base, aspect) });
    if (defines.HIDDEN_PICTURE) pass.set({ hiddenPicture: hidden.sampled(), hiddenFit: fit(hidden, aspect) });
    if (defines.HIDDEN_SKY) {
      this.#hidden.need(surface.height / Math.tan(SKY_FOV / 2));
      pass.set({ hiddenSky: hidden.sampled(), hdrGain: this.#hidden.hdr ? this.#hidden.gain : 0 });
    }
    this.drawScene(pass, surface, { scissor });
  }

  /**
   * @param {string | null} buffer "trail", or null for the picture.
   * @param {number} width Of the picture.
   * @param {number} height Of the picture.
   * @returns {object | null} As for a Stage.
   */
  captureSurface(buffer, width, height) {
    if (!buffer) return super.captureSurface(buffer, width, height);
    const surface = new Target(this.gpu, width, height, { format: "r32f" });
    if (this.trail.targets) this.gpu.blit(this.trail.targets.read, surface);
    return { surface };
  }
}
