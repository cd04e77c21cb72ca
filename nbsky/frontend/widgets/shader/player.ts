// Paints a Shader: it moves a pipeline through time, and gets each frame onto a surface.

import type { WebGLRenderTarget } from "three";
import { sameSize, type Surface } from "../../gpu/gpu";
import { copyOf } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import type { Painter as Inspected } from "../../inspector/painter";
import { type Clock, clockAt, type Inputs } from "../../pipeline/inputs";
import { STEP } from "../../platform/numbers";
import { Pipeline } from "../../pipeline/pipeline";
import { replayTo } from "../../pipeline/replaying";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import { SceneRenderer } from "../../scene/renderer";
import { meshView } from "../orbit";
import { drawPair, parseShow } from "./pair";
import { codeOf } from "./code";
import type { Shader, ShaderTraits } from "./shader";

/** How much of iFrameRate comes from the latest frame. */
const RATE_WEIGHT = 0.1;

type ShaderFrame = Frame<ShaderTraits>;
type ShaderCommand = Command & { frames?: number; seconds?: number };

export class Player implements Painter<ShaderTraits> {
  readonly jumps = true;
  readonly pipeline: Pipeline;
  /** Undefined before frame 0. */
  clock?: Clock;
  /** What the present frame was drawn with, other than the clock. */
  #drawnWith?: string;
  /** The image of a shader too slow to draw straight onto the screen, and whether that is of the present frame. */
  #picture?: WebGLRenderTarget;
  #hasPicture = false;
  #fallback?: object;
  #objects: SceneRenderer;
  /** Set while the inspector's values take the place of the picture. */
  #inspected?: Inspected;

  constructor(
    readonly context: PainterContext,
    readonly shader: Shader,
  ) {
    this.pipeline = new Pipeline(context.gpu);
    this.#objects = new SceneRenderer(context.gpu, shader.scene);
  }

  async prepare(frame: ShaderFrame) {
    const { traits, size, command, capture } = frame;
    const { pipeline, shader } = this;
    const code = codeOf(traits, await shader.loadTextbook(traits));
    const { beginning } = pipeline;
    // A page that opens on broken code has no last good shader of its own.
    if (!pipeline.ready && traits._fallback && this.#fallback !== traits._fallback) {
      this.#fallback = traits._fallback;
      await pipeline.load({ ...code, texts: traits._fallback });
    }
    if (await pipeline.load(code)) {
      shader.report(code.texts, pipeline.errors);
      // A new buffer has missed the frame 0 on which it would set itself up.
      const isFresh = this.clock?.frame === 0 || beginning !== pipeline.beginning;
      if (isFresh && !pipeline.errors.length) this.clock = undefined;
      this.#drawnWith = undefined;
    }
    const { uniforms, mesh } = this.#settings(frame);
    shader.warn(pipeline.unfed(mesh));
    const { present, settled } = pipeline.prepare(size, this.context.assets, uniforms);
    // A sky's preview will do for looking at, but not for a buffer that would remember it.
    return (pipeline.hasFeedback ? settled : present) && (pipeline.ready || Boolean(command ?? capture));
  }

  #settings({ traits }: ShaderFrame) {
    const { uniforms, scene } = this.shader;
    return { uniforms: { ...uniforms.values, ...traits.uniforms }, mesh: meshView(traits, scene) };
  }

  #signature(frame: ShaderFrame) {
    const versions = [this.shader.devices.version, this.pipeline.channels.version];
    return JSON.stringify([this.#settings(frame), frame.size, versions]);
  }

  async #inspect({ signal, capture }: ShaderFrame, moving = false) {
    const inspector = await this.shader.inspection.opened();
    this.#inspected = await inspector?.update(this.pipeline, signal, { moving, exact: Boolean(capture), fills: true });
    return this.#inspected;
  }

  /** Run the buffers for a new frame, or `again` for the present one. */
  async #run(frame: ShaderFrame, clock: Clock, again = false, pace?: Inputs["pace"]) {
    const signature = this.#signature(frame);
    const inputs = { ...clock, pace, ...this.shader.devices.read(!again), ...this.#settings(frame) };
    this.#drawnWith = undefined;
    this.#hasPicture = false;
    await this.pipeline.step(inputs, frame.signal, again);
    this.clock = clock;
    this.#drawnWith = signature;
  }

  #next(delta: number, weight = RATE_WEIGHT): Clock {
    const { time = -delta, frame = -1, rate = 1 / delta } = this.clock ?? {};
    return { ...clockAt(time + delta, delta, frame + 1), rate: 1 / ((1 - weight) / rate + weight * delta) };
  }

  /** Draw frame 0 if it is due, or else the present frame again if its inputs have changed. */
  async #settle(frame: ShaderFrame, pace?: Inputs["pace"]) {
    if (!this.clock) this.pipeline.reset();
    if (!this.clock) await this.#run(frame, this.#next(STEP), false, pace);
    else if (this.#drawnWith !== this.#signature(frame)) await this.#run(frame, this.clock, true, pace);
  }

  async perform(frame: ShaderFrame, { name, frames = 0, seconds = 0 }: ShaderCommand) {
    if (!this.pipeline.ready || name === "compile") return;
    if (name === "reset") this.clock = undefined;
    if (!this.clock) await this.#settle(frame);
    for (let left = frames; left > 0; left--) await this.#run(frame, this.#next(STEP, 1));
    if (name !== "seek") return;
    // Buffers with feedback keep what they hold, and so their frame number.
    const number = this.pipeline.hasFeedback ? this.clock!.frame : Math.round(seconds / STEP);
    await this.#run(frame, { ...this.clock!, time: seconds, frame: number }, true);
  }

  async advance(frame: ShaderFrame, seconds: number) {
    const { pipeline, shader } = this;
    if (frame.time !== undefined) {
      const others = { ...shader.devices.read(false), ...this.#settings(frame) };
      this.clock = await replayTo(pipeline, frame.time, others, frame.signal);
      this.#drawnWith = this.#signature(frame);
      return shader.scene.animations.advance(seconds);
    }
    const { autoplay, devices } = shader;
    const moves = () => !frame.traits.paused && (autoplay.permits(pipeline.animated) || devices.wantsFrame);
    const before = this.clock;
    if (before && moves()) await this.#run(frame, this.#next(seconds || STEP), false, "running");
    else await this.#settle(frame, "resting");
    if (!moves()) pipeline.channels.cue(this.clock!.time, false);

    const showsImage =
      !(await this.#inspect(frame, moves())) && !pipeline.buffers.has(parseShow(frame.traits.show).name);
    const isDirect = async () =>
      [...shader.views].every((view) => sameSize(view.pixels ?? frame.size, frame.size)) &&
      (await pipeline.gpu.guard.admits(pipeline.image(frame.size)));
    if (showsImage && !this.#hasPicture && !(await isDirect())) {
      this.#picture = resized(this.#picture, frame.size, createTarget);
      await pipeline.render(this.#picture, frame.signal).catch((error: Error) => {
        // The frame on screen stays the present one, where no buffer has moved on.
        if (before && !pipeline.buffers.size) [this.clock, this.#drawnWith] = [before, undefined];
        throw error;
      });
      this.#hasPicture = true;
    }
    return shader.scene.animations.advance(seconds) || moves();
  }

  draw(frame: ShaderFrame, surface: Surface) {
    const { pipeline, shader } = this;
    if (this.#inspected?.values) {
      this.#inspected.paint(surface);
    } else if (!this.#drawBuffer(frame.traits.show, surface)) {
      if (this.#hasPicture) this.#stretch(this.#picture!, surface);
      else pipeline.gpu.guard.drawNow(pipeline.image(surface));
    }
    this.#objects.overlay(surface);
    void shader.probe.refresh();
    shader.progressed.call();
  }

  #stretch(source: WebGLRenderTarget, surface: Surface) {
    copyOf(this.pipeline.gpu, source.texture, { smooth: !sameSize(source, surface) }).draw(surface);
  }

  /** Returns false if `show` is the image. */
  #drawBuffer(show: string, surface: Surface) {
    const { name, pair } = parseShow(show);
    const buffer = this.pipeline.buffers.get(name);
    if (buffer && pair) drawPair(buffer, surface);
    else if (buffer) this.#stretch(buffer.pair.read, surface);
    return Boolean(buffer);
  }

  async capture(frame: ShaderFrame, target: WebGLRenderTarget) {
    const { pipeline } = this;
    const { buffer } = frame.capture!;
    if (!pipeline.ready || (buffer && buffer !== "image" && !pipeline.buffers.has(buffer))) {
      const [{ stage, line, message }] = pipeline.errors;
      throw new Error(`the shader does not compile. ${stage}, line ${line}: ${message}`);
    }
    const isRunning = frame.time === undefined && !frame.traits.paused;
    if (this.clock && !isRunning) await pipeline.channels.reach(this.clock.time, frame.signal);
    await this.#settle(frame, this.clock && isRunning ? "running" : undefined);
    if (!buffer && (await this.#inspect(frame))) return this.#inspected!.paint(target);
    if (this.#drawBuffer(buffer ?? frame.traits.show, target)) return;
    // An image that reads buffers may count on having their size, so it is drawn at that and then stretched.
    const isStretched = pipeline.buffers.size > 0 && !sameSize(target, frame.size);
    const image = isStretched ? createTarget(frame.size, { format: "rgba32f" }) : target;
    await pipeline.render(image, frame.signal);
    if (isStretched) {
      this.#stretch(image, target);
      image.dispose();
    }
    if (!buffer) this.#objects.overlay(target);
  }

  dispose() {
    this.shader.player = undefined;
    this.shader.inspection.inspector?.release();
    for (const each of [this.pipeline, this.#picture, this.#objects, this.shader.probe]) each?.dispose();
  }
}
