// Draws a reveal canvas: a trail pass, then a display pass.

import type { WebGLRenderTarget } from "three";
import type { PictureAsset } from "../../assets/picture";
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
import { HiddenShader } from "./hidden-shader";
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
  #layers: { base?: PictureAsset; picture?: PictureAsset; sky?: SkyAsset } = {};
  #shader?: HiddenShader;

  constructor(
    readonly context: PainterContext,
    readonly reveal: Reveal,
  ) {
    const { gpu } = context;
    this.#trail = new Trail(gpu);
    this.#brush = new EditablePass(gpu, reveal.scene, "trail_material", trailSource);
    this.#display = new EditablePass(gpu, reveal.scene, "material", displaySource);
    this.#objects = new SceneRenderer(gpu, reveal.scene);
  }

  async prepare(frame: RevealFrame) {
    const { assets, gpu } = this.context;
    const { traits, size, capture } = frame;
    const { _hidden: hidden, _base: base, show } = traits;
    this.#layers = {
      base: base.picture ? assets.picture(base.picture) : undefined,
      picture: hidden.picture ? assets.picture(hidden.picture) : undefined,
      sky: hidden.sky ? assets.sky(hidden.sky, (capture?.size ?? size).height / Math.tan(SKY_FOV / 2)) : undefined,
    };
    if (!hidden.shader) this.#shader?.dispose();
    this.#shader = hidden.shader && (this.#shader ?? new HiddenShader(gpu));
    const pipeline = this.#shader?.pipeline;
    await pipeline?.load(hidden.shader!);
    const { present = true, settled = true } = pipeline?.prepare(size, assets) ?? {};
    const named = (error: ShaderError) => ({ ...error, stage: error.stage === "image" ? "hidden" : error.stage });
    this.reveal.messages.setErrors("hidden", pipeline?.errors.map(named) ?? []);

    const values = this.reveal.editValues(this.#uniforms(frame));
    await this.#brush.prepare(values);
    await this.#display.prepare(values, {
      HIDDEN_PICTURE: Boolean(hidden.picture ?? hidden.shader),
      HIDDEN_SKY: Boolean(hidden.sky),
      BASE_PICTURE: Boolean(base.picture),
      BASE_TRANSPARENT: base.transparent,
      SHOW_TRAIL: show === "trail",
      SHOW_HIDDEN: show === "hidden",
    });
    const { sky, ...pictures } = this.#layers;
    const hasLayers = Object.values(pictures).every((layer) => !layer || layer.target) && !(sky && !sky.cube);
    return hasLayers && (pipeline?.hasFeedback ? settled : present);
  }

  #uniforms({ traits }: RevealFrame) {
    return { ...this.reveal.uniforms.values, ...traits.uniforms };
  }

  /** What a hidden shader reads, other than the clock. */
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
   * Let some seconds pass: fade, paint, and run a hidden shader's buffers. `played` of them pass for what is hidden.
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
    if (frame.time === undefined) await this.#shader?.step(this.#time, played, this.#inputs(frame), signal);
    return reveal.scene.animations.advance(seconds);
  }

  async advance(frame: RevealFrame, seconds: number) {
    const { traits, size, time } = frame;
    const runs = !traits.paused;
    const objectsMove = await this.#step(frame, runs ? seconds : 0);
    if (time === undefined) await this.#drawShader(frame, size); // A replay draws only what it captures.
    this.reveal.paint = this.#trail.strength;

    const pipeline = this.#shader?.pipeline;
    const hiddenMoves = pipeline?.animated ?? !(traits._hidden.picture ?? traits._hidden.sky);
    const editMoves = this.#brush.edited || (this.#display.edited && this.#display.pass.active.has("time"));
    const fades = Boolean(this.#trail.bounds) && traits.decay < 1;
    const plays = [hiddenMoves && this.#showsHidden(traits), pipeline?.hasFeedback, editMoves].includes(true);
    return runs && (this.reveal.autoplay.permits(plays) || fades || objectsMove || this.#strokes.drawing);
  }

  #showsHidden({ show }: RevealTraits) {
    return show === "hidden" || (show === "final" && (this.#display.edited || Boolean(this.#trail.bounds)));
  }

  /** Most of the canvas is plain base, which a clear fills far faster than a shader. */
  #shadedArea({ show, _base: base }: RevealTraits, size: Size) {
    return base.picture || show === "hidden" || this.#display.edited ? undefined : toPixels(this.#trail.bounds, size);
  }

  #paint(traits: RevealTraits, segments: number[][], keep: number, aspect: number) {
    const brush = { keep, aspect, radius: traits.brush_radius, softness: traits.softness, time: this.#time };
    this.#trail.advance(this.#brush.pass, segments, brush, { side: traits.trail_size, edited: this.#brush.edited });
  }

  async #drawShader({ traits, signal }: RevealFrame, size: Size) {
    if (this.#showsHidden(traits)) await this.#shader?.render(size, signal, this.#shadedArea(traits, size));
  }

  draw({ traits }: RevealFrame, surface: Surface) {
    const { base, picture, sky } = this.#layers;
    const aspect = surface.width / surface.height;
    const baseColor = hexComponents(traits._base.color);
    const scissor = this.#shadedArea(traits, surface);
    const plain = traits.show === "trail" ? [0, 0, 0, 1] : [...baseColor, traits._base.transparent ? 0 : 1];
    if (scissor) this.context.gpu.clear(surface, plain);
    if (!scissor || this.#trail.bounds) {
      const { pass } = this.#display;
      const hidden = this.#shader?.picture ?? picture?.target;
      pass.set({ time: this.#time, aspect, baseColor, halo: traits.halo, grain: traits.grain });
      pass.set({ trail: this.#trail.targets?.read.texture ?? null });
      if (base) pass.set({ basePicture: base.target!.texture, baseFit: cover(base.target!, aspect) });
      if (hidden) pass.set({ hiddenPicture: hidden.texture, hiddenFit: cover(hidden, aspect) });
      if (sky) pass.set({ hiddenSky: sky.cube!.texture, hdrGain: sky.hdr ? sky.gain : 0 });
      pass.draw(surface, { scissor });
    }
    this.#objects.overlay(surface);
  }

  async capture(frame: RevealFrame, target: WebGLRenderTarget) {
    const trail = this.#trail.targets?.read.texture;
    if (!frame.capture!.buffer) {
      const { time, signal, size } = frame;
      const shader = this.#shader;
      if (shader && time !== undefined) await replayTo(shader.pipeline, time, this.#inputs(frame), signal);
      else await shader?.step(this.#time, 0, this.#inputs(frame), signal);
      // An image that reads buffers may count on having their size.
      await this.#drawShader(frame, shader?.pipeline.buffers.size ? size : target);
      this.draw(frame, target);
    } else if (trail) {
      copyOf(this.context.gpu, trail).draw(target);
    } else {
      this.context.gpu.clear(target, [0, 0, 0, 1]);
    }
  }

  dispose() {
    this.#trail.clear();
    for (const each of [this.#shader, this.#brush, this.#display, this.#objects]) each?.dispose();
  }
}
