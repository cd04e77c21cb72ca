import type { WebGLRenderTarget } from "three";
import type { Gpu, Rect, Size } from "../../gpu/gpu";
import { createTarget, resized } from "../../gpu/targets";
import { clockAt, type Inputs } from "../../pipeline/inputs";
import { STEP } from "../../platform/numbers";
import { Pipeline } from "../../pipeline/pipeline";

/** The shader under a reveal. It is drawn into a texture, so its names cannot clash with nbsky's. */
export class HiddenShader {
  readonly pipeline: Pipeline;
  picture?: WebGLRenderTarget;

  constructor(gpu: Gpu) {
    this.pipeline = new Pipeline(gpu);
  }

  /** Run its buffers for a new frame, `delta` seconds after the last. With no delta, for the present one again. */
  async step(time: number, delta: number, others: Pick<Inputs, "mouse" | "uniforms">, signal: AbortSignal) {
    const { pipeline } = this;
    const before = pipeline.inputs;
    if (!before) await pipeline.step({ ...clockAt(time - delta, STEP, 0), ...others }, signal);
    if (delta) await pipeline.step({ ...clockAt(time, delta, pipeline.inputs!.frame + 1), ...others }, signal);
    else if (before) await pipeline.step({ ...before, ...others }, signal, true);
  }

  /** Draw the picture at a size: all of it, or an area. */
  async render(size: Size, signal: AbortSignal, area?: Rect) {
    this.picture = resized(this.picture, size, (fitted) => createTarget(fitted, { filter: "linear" }));
    if (!area || area.width * area.height) await this.pipeline.render(this.picture, signal, area);
  }

  dispose() {
    this.pipeline.dispose();
    this.picture?.dispose();
  }
}
