// Draws a reveal canvas: a trail pass, then a display pass.

import type { WebGLRenderTarget } from "three";
import type { SkyAsset } from "../../assets/sky";
import type { ShaderError } from "../../glsl/errors";
import { hexComponents } from "../../glsl/uniforms";
import type { Size, Surface } from "../../gpu/gpu";
import { copyOf } from "../../gpu/pass";
import { STEP } from "../../platform/numbers";
import { replayTo } from "../../pipeline/replaying";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import { SceneRenderer } from "../../scene/renderer";
import displaySource from "../../shaders/reveal.frag.glsl";
import trailSource from "../../shaders/trail.frag.glsl";
import { RADIAN } from "../../scene/lens";
import { EditablePass } from "./editable-pass";
import { Layer } from "./layer";
import type { Reveal, RevealTraits } from "./reveal";
import { TimedStrokes } from "./timed-strokes";
import { toPixels, Trail } from "./trail";

/** A hidden sky is seen as `Sky.view()` sees it. */
const SKY_FOV = 75 * RADIAN;

type RevealFrame = Frame<RevealTraits>;
type RevealCommand = Command & { points?: number[][]; duration?: number; frames?: number };

/** The share of a picture's width and height that covers a canvas. */
function cover({ width, height }: Size, aspect: number) {
  const ratio = aspect / (width / height);
  return [Math.min(ratio, 1), Math.min(1 / ratio, 1)];
}

export class RevealPainter implements Painter<RevealTraits> {
  #time = 0;
  #trail: Trail;
  #strokes = new TimedStrokes<RevealTraits>();
  #brush: EditablePass;
  #display: EditablePass;
  #objects: SceneRenderer;
  #surfaces: { hidden: Layer; base: Layer };
  #sky?: SkyAsset;

  constructor(
    readonly context: PainterContext,
    readonly reveal: Reveal,
  ) {
    const { gpu } = context;
    this.#surfaces = { hidden: new Layer(gpu), base: new Layer(gpu) };
    this.#trail = new Trail(gpu);
    this.#brush = new EditablePass(gpu, reveal.scene, "trail_material", trailSource);
    this.#display = new EditablePass(gpu, reveal.scene, "material", displaySource);
    this.#objects = new SceneRenderer(gpu, reveal.scene);
  }

  async prepare(frame: RevealFrame) {
    const { assets } = this.context;
    const { traits, size, capture } = frame;
    const { _hidden: hidden, _base: base, show } = traits;
    const side = (capture?.size ?? size).height / Math.tan(SKY_FOV / 2);
    const sky = (this.#sky = hidden.sky ? assets.sky(hidden.sky, side) : undefined);
    let isReady = !sky || Boolean(sky.cube);
    for (const [name, described] of [
      ["hidden", hidden],
      ["base", base],
    ] as const) {
      const surface = this.#surfaces[name];
      isReady = (await surface.prepare(described, size, assets, this.#uniforms(frame))) && isReady;
      const named = (error: ShaderError) => ({ ...error, stage: error.stage === "image" ? name : error.stage });
      this.reveal.messages.setErrors(name, surface.pipeline?.errors.map(named) ?? []);
    }

    const values = this.reveal.editValues(this.#uniforms(frame));
    await this.#brush.prepare(values);
    await this.#display.prepare(values, {
      HIDDEN_PICTURE: Boolean(hidden.picture ?? hidden.shader),
      HIDDEN_SKY: Boolean(hidden.sky),
      BASE_PICTURE: Boolean(base.picture ?? base.shader),
      BASE_TRANSPARENT: base.transparent,
      SHOW_TRAIL: show === "trail",
      SHOW_HIDDEN: show === "hidden",
    });
    return isReady;
  }

  #uniforms({ traits }: RevealFrame) {
    return { ...this.reveal.uniforms.values, ...traits.uniforms };
  }

  /** What a layer's shader reads, other than the clock. */
  #inputs(frame: RevealFrame) {
    const [x, y] = this.reveal.pointer;
    return { mouse: [x * frame.size.width, y * frame.size.height, 0, 0], uniforms: this.#uniforms(frame) };
  }

  async perform(frame: RevealFrame, { name, points = [], duration, frames = 0 }: RevealCommand) {
    const aspect = frame.size.width / frame.size.height;
    const path = points.map(([x, y]) => [x, 1 - y]);
    if (name === "clear") {
      this.#trail.clear();
      this.#strokes.clear();
    } else if (name === "step") {
      for (let left = frames; left > 0; left--) await this.#step(frame, STEP, STEP);
    } else if (duration && !this.reveal.autoplay.held) {
      this.#strokes.add(path, duration, frame.traits, aspect);
    } else {
      const segments = path.map((point, at) => [...path[Math.max(at - 1, 0)], ...point]);
      this.#paint(frame.traits, segments, 1, aspect);
    }
  }

  /**
   * Let some seconds pass: fade, paint, and run the layers' buffers. `played` of them pass for what is hidden.
   * Returns whether objects are moving.
   */
  async #step(frame: RevealFrame, seconds: number, played = this.reveal.autoplay.passing(seconds)) {
    const { reveal } = this;
    const { traits, size, signal } = frame;
    const aspect = size.width / size.height;
    this.#time += played;
    this.#paint(traits, reveal.segments.splice(0), traits.decay ** (60 * seconds), reveal.aspect ?? aspect);
    reveal.aspect = undefined;
    for (const { brush, segments } of seconds ? this.#strokes.advance(seconds) : []) {
      this.#paint(brush, segments, 1, aspect);
    }
    const isRunning = !traits.paused && !reveal.autoplay.held;
    const inputs = {
      ...this.#inputs(frame),
      pace: frame.command ? undefined : isRunning ? "running" : "resting",
    } as const;
    for (const layer of frame.time === undefined ? this.#layers : [])
      await layer.step(this.#time, played, inputs, signal);
    return reveal.scene.animations.advance(seconds);
  }

  async advance(frame: RevealFrame, seconds: number) {
    const { traits, size, time } = frame;
    const runs = !traits.paused;
    const objectsMove = await this.#step(frame, runs ? seconds : 0);
    if (time === undefined) await this.#drawShaders(frame, size); // A replay draws only what it captures.
    this.reveal.paint = this.#trail.strength;

    const { pipeline } = this.#surfaces.hidden;
    const hiddenMoves = pipeline?.animated ?? !(traits._hidden.picture ?? traits._hidden.sky);
    const editMoves = this.#brush.edited || (this.#display.edited && this.#display.pass.active.has("time"));
    const fades = Boolean(this.#trail.bounds) && traits.decay < 1;
    const goesOn = [pipeline?.hasFeedback, pipeline?.plays, this.#surfaces.base.pipeline?.animated];
    const plays = [hiddenMoves && this.#showsHidden(traits), ...goesOn, editMoves].includes(true);
    return runs && (this.reveal.autoplay.permits(plays) || fades || objectsMove || this.#strokes.drawing);
  }

  #showsHidden({ show }: RevealTraits) {
    return show === "hidden" || (show === "final" && (this.#display.edited || Boolean(this.#trail.bounds)));
  }

  /** Most of the canvas is plain base, which a clear fills far faster than a shader. */
  #shadedArea({ show, _base: base }: RevealTraits, size: Size) {
    return base.picture || base.shader || show === "hidden" || this.#display.edited
      ? undefined
      : toPixels(this.#trail.bounds, size);
  }

  #paint(traits: RevealTraits, segments: number[][], keep: number, aspect: number) {
    const brush = { keep, aspect, radius: traits.brush_radius, softness: traits.softness, time: this.#time };
    this.#trail.advance(this.#brush.pass, segments, brush, { side: traits.trail_size, edited: this.#brush.edited });
  }

  /** An image that reads buffers may count on having their size, so it is drawn at that. */
  async #drawShaders({ traits, signal, size: own }: RevealFrame, size: Size) {
    const { hidden, base } = this.#surfaces;
    const sizeOf = ({ pipeline }: Layer) => (pipeline?.buffers.size ? own : size);
    if (this.#showsHidden(traits))
      await hidden.render(sizeOf(hidden), signal, this.#shadedArea(traits, sizeOf(hidden)));
    await base.render(sizeOf(base), signal);
  }

  get #layers() {
    return Object.values(this.#surfaces);
  }

  draw({ traits }: RevealFrame, surface: Surface) {
    const [hidden, base, sky] = [this.#surfaces.hidden.picture, this.#surfaces.base.picture, this.#sky];
    const aspect = surface.width / surface.height;
    const baseColor = hexComponents(traits._base.color);
    const scissor = this.#shadedArea(traits, surface);
    const plain = traits.show === "trail" ? [0, 0, 0, 1] : [...baseColor, traits._base.transparent ? 0 : 1];
    if (scissor) this.context.gpu.clear(surface, plain);
    if (!scissor || this.#trail.bounds) {
      const { pass } = this.#display;
      pass.set({ time: this.#time, aspect, baseColor, halo: traits.halo, grain: traits.grain });
      pass.set({ trail: this.#trail.targets?.read.texture ?? null });
      if (base) pass.set({ basePicture: base.texture, baseFit: cover(base, aspect) });
      if (hidden) pass.set({ hiddenPicture: hidden.texture, hiddenFit: cover(hidden, aspect) });
      if (sky) pass.set({ hiddenSky: sky.cube!.texture, hdrGain: sky.hdr ? sky.gain : 0 });
      pass.draw(surface, { scissor });
    }
    this.#objects.overlay(surface);
  }

  async capture(frame: RevealFrame, target: WebGLRenderTarget) {
    const trail = this.#trail.targets?.read.texture;
    if (!frame.capture!.buffer) {
      const { time, signal, traits } = frame;
      const inputs = this.#inputs(frame);
      for (const layer of this.#layers) {
        if (layer.pipeline && time !== undefined) await replayTo(layer.pipeline, time, inputs, signal);
        else await layer.step(this.#time, 0, { ...inputs, pace: traits.paused ? undefined : "running" }, signal);
      }
      await this.#drawShaders(frame, target);
      this.draw(frame, target);
    } else if (trail) {
      copyOf(this.context.gpu, trail).draw(target);
    } else {
      this.context.gpu.clear(target, [0, 0, 0, 1]);
    }
  }

  dispose() {
    this.#trail.clear();
    for (const each of [...this.#layers, this.#brush, this.#display, this.#objects]) each?.dispose();
  }
}
