// One of a reveal canvas's two layers: a picture, or a shader that is drawn into a texture so that its names cannot
// clash with nbsky's. Videos, sounds and the like come as shaders.

import type { WebGLRenderTarget } from "three";
import type { Assets } from "../../assets/assets";
import type { Gpu, Rect, Size } from "../../gpu/gpu";
import { createTarget, resized } from "../../gpu/targets";
import { clockAt, type Inputs } from "../../pipeline/inputs";
import { type Code, Pipeline } from "../../pipeline/pipeline";
import { STEP } from "../../platform/numbers";

/** See widgets/reveal/layers.py. */
export interface Described {
  picture?: string;
  shader?: Code;
}

export class Layer {
  pipeline?: Pipeline;
  #still?: { value?: WebGLRenderTarget };
  #drawn?: WebGLRenderTarget;

  constructor(readonly gpu: Gpu) {}

  get picture() {
    return this.pipeline ? this.#drawn : this.#still?.value;
  }

  /** Returns whether it can be drawn. */
  async prepare({ picture, shader }: Described, size: Size, assets: Assets, uniforms: Inputs["uniforms"]) {
    if (!shader) this.dispose();
    const pipeline = shader && (this.pipeline ??= new Pipeline(this.gpu));
    const beginning = pipeline?.beginning;
    await pipeline?.load(shader!);
    if (pipeline && pipeline.beginning !== beginning) pipeline.inputs = undefined;
    this.#still = picture ? assets.picture(picture) : undefined;
    if (!pipeline) return !this.#still || Boolean(this.#still.value);
    const { present, settled } = pipeline.prepare(size, assets, uniforms);
    return pipeline.hasFeedback ? settled : present;
  }

  /** Run its buffers for a new frame, `delta` seconds after the last. With no delta, for the present one again. */
  async step(time: number, delta: number, others: Pick<Inputs, "mouse" | "uniforms" | "pace">, signal: AbortSignal) {
    const { pipeline } = this;
    if (!pipeline) return;
    const before = pipeline.inputs;
    if (!before) pipeline.reset();
    if (!before) await pipeline.step({ ...clockAt(time - delta, STEP, 0), ...others }, signal);
    if (delta) await pipeline.step({ ...clockAt(time, delta, pipeline.inputs!.frame + 1), ...others }, signal);
    else if (before) await pipeline.step({ ...before, ...others }, signal, true);
  }

  /** Draw a shader's picture at a size: all of it, or an area. */
  async render(size: Size, signal: AbortSignal, area?: Rect) {
    if (!this.pipeline) return;
    this.#drawn = resized(this.#drawn, size, (fitted) => createTarget(fitted, { filter: "linear" }));
    if (!area || area.width * area.height) await this.pipeline.render(this.#drawn, signal, area);
  }

  dispose() {
    this.pipeline?.dispose();
    this.#drawn?.dispose();
    this.pipeline = this.#drawn = undefined;
  }
}
