// Draws a reveal canvas: a trail pass, then a display pass.

import type { WebGLRenderTarget } from "three";
import type { PictureAsset } from "../../assets/picture";
import type { SkyAsset } from "../../assets/sky";
import { hexComponents } from "../../glsl/uniforms";
import type { Size, Surface } from "../../gpu/gpu";
import { copyOf } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import { clockAt, STEP } from "../../pipeline/inputs";
import { Pipeline } from "../../pipeline/pipeline";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import { SceneRenderer } from "../../scene/renderer";
import displaySource from "../../shaders/reveal.frag.glsl";
import trailSource from "../../shaders/trail.frag.glsl";
import { RADIAN } from "../skybox/lens";
import { EditablePass } from "./editable-pass";
import type { Reveal, RevealTraits } from "./reveal";
import { toPixels, Trail } from "./trail";

/** A hidden sky is seen as `Sky.view()` sees it. */
const SKY_FOV = 75 * RADIAN;

type RevealFrame = Frame<RevealTraits>;

/** The share of a picture's width and height that covers a canvas. */
function cover({ width, height }: Size, aspect: number) {
  const ratio = aspect / (width / height);
  return [Math.min(ratio, 1), Math.min(1 / ratio, 1)];
}

export class RevealPainter implements Painter<RevealTraits> {
  #time = 0;
  #trail: Trail;
  #brush: EditablePass;
  #display: EditablePass;
  #objects: SceneRenderer;
  #layers: { base?: PictureAsset; picture?: PictureAsset; sky?: SkyAsset } = {};
  /** A hidden shader is drawn into a texture, so its names cannot clash with nbsky's. */
  #shader?: { pipeline: Pipeline; frame: number; picture?: WebGLRenderTarget };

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

  async prepare({ traits: { _hidden: hidden, _base: base, show }, size, capture }: RevealFrame) {
    const { assets, gpu } = this.context;
    this.#layers = {
      base: base.picture ? assets.picture(base.picture) : undefined,
      picture: hidden.picture ? assets.picture(hidden.picture) : undefined,
      sky: hidden.sky ? assets.sky(hidden.sky, (capture?.size ?? size).height / Math.tan(SKY_FOV / 2)) : undefined,
    };
    if (hidden.shader) {
      const { pipeline } = (this.#shader ??= { pipeline: new Pipeline(gpu), frame: 0 });
      await pipeline.load({ texts: { image: hidden.shader } });
      pipeline.resize(size);
    } else {
      this.#dropShader();
    }
    const errors = this.#shader?.pipeline.errors.map((error) => ({ ...error, stage: "hidden" }));
    this.reveal.messages.setErrors("hidden", errors ?? []);
    await this.#brush.prepare();
    await this.#display.prepare({
      HIDDEN_PICTURE: Boolean(hidden.picture ?? hidden.shader),
      HIDDEN_SKY: Boolean(hidden.sky),
      BASE_PICTURE: Boolean(base.picture),
      SHOW_TRAIL: show === "trail",
      SHOW_HIDDEN: show === "hidden",
    });
    const layers = this.#layers;
    return [layers.base, layers.picture].every((layer) => !layer || layer.target) && !(layers.sky && !layers.sky.cube);
  }

  perform({ traits, size }: RevealFrame, { name, points = [] }: Command & { points?: number[][] }) {
    if (name === "clear") return this.#trail.clear();
    const path = points.map(([x, y]) => [x, 1 - y]);
    const segments = path.map((point, at) => [...path[Math.max(at - 1, 0)], ...point]);
    this.#paint(traits, segments, 1, size.width / size.height);
  }

  async advance(frame: RevealFrame, seconds: number) {
    const { reveal } = this;
    const { traits, size } = frame;
    this.#time += seconds;
    const keep = traits.decay ** (60 * seconds);
    this.#paint(traits, reveal.segments.splice(0), keep, reveal.aspect ?? size.width / size.height);
    reveal.aspect = undefined;
    await this.#runShader(frame, size, seconds || STEP);

    const hiddenMoves = this.#shader?.pipeline.animated ?? !(traits._hidden.picture ?? traits._hidden.sky);
    const editMoves = this.#brush.edited || (this.#display.edited && this.#display.pass.active.has("time"));
    const fades = Boolean(this.#trail.bounds) && traits.decay < 1;
    return (this.#showsHidden(traits) && hiddenMoves) || editMoves || fades || reveal.scene.animations.advance(seconds);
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

  /** With no `delta`, the present frame is drawn again. */
  async #runShader({ traits, size, signal }: RevealFrame, pictureSize: Size, delta?: number) {
    const shader = this.#shader;
    if (!shader) return;
    shader.picture = resized(shader.picture, pictureSize, (fitted) => createTarget(fitted, { filter: "linear" }));
    if (!this.#showsHidden(traits)) return;
    const { pipeline } = shader;
    if (delta || !pipeline.inputs) {
      const [x, y] = this.reveal.pointer;
      const clock = clockAt(this.#time, delta ?? STEP, shader.frame++);
      await pipeline.step({ ...clock, mouse: [x * size.width, y * size.height, 0, 0] }, signal);
    }
    const area = this.#shadedArea(traits, pictureSize);
    if (!area || area.width * area.height) await pipeline.render(shader.picture, signal, area);
  }

  draw({ traits }: RevealFrame, surface: Surface) {
    const { base, picture, sky } = this.#layers;
    const aspect = surface.width / surface.height;
    const baseColor = hexComponents(traits._base.color);
    const scissor = this.#shadedArea(traits, surface);
    if (scissor) this.context.gpu.clear(surface, traits.show === "trail" ? [0, 0, 0, 1] : [...baseColor, 1]);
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
      await this.#runShader(frame, target);
      this.draw(frame, target);
    } else if (trail) {
      copyOf(this.context.gpu, trail).draw(target);
    } else {
      this.context.gpu.clear(target, [0, 0, 0, 1]);
    }
  }

  #dropShader() {
    this.#shader?.pipeline.dispose();
    this.#shader?.picture?.dispose();
    this.#shader = undefined;
  }

  dispose() {
    this.#trail.clear();
    this.#dropShader();
    for (const each of [this.#brush, this.#display, this.#objects]) each.dispose();
  }
}
