import type { WebGLRenderTarget } from "three";
import type { Assets } from "../../assets/assets";
import type { Gpu, Size } from "../../gpu/gpu";
import { createTarget, resized } from "../../gpu/targets";
import type { Inputs } from "../../pipeline/inputs";
import { Pipeline } from "../../pipeline/pipeline";

/** An answer and its target, run side by side on the same inputs. */
export class Comparison {
  readonly answer: Pipeline;
  readonly target: Pipeline;
  /** The answer's picture, then the target's. */
  pictures: WebGLRenderTarget[] = [];

  constructor(
    gpu: Gpu,
    readonly format: "rgba8" | "rgba32f",
  ) {
    this.answer = new Pipeline(gpu);
    this.target = new Pipeline(gpu);
  }

  get both() {
    return [this.answer, this.target];
  }

  get usesPointer() {
    return this.both.some((pipeline) => pipeline.uses("iMouse", "u_mouse"));
  }

  /** The pictures, as the uniforms of a pass that compares them. */
  get uniforms() {
    return { answer: this.pictures[0].texture, target: this.pictures[1].texture };
  }

  /** Returns whether the channels' pictures and skies have loaded. */
  prepare(assets: Assets) {
    return this.both.map((pipeline) => pipeline.prepare(pipeline.size, assets).settled).every(Boolean);
  }

  /** Start again with empty buffers. */
  restart(size: Size) {
    this.pictures = this.both.map((pipeline, at) => {
      pipeline.resize(size);
      pipeline.reset();
      return resized(this.pictures[at], size, () => createTarget(size, { format: this.format }));
    });
  }

  /** Run some frames, then draw both pictures. */
  async play(frames: Inputs[], signal: AbortSignal) {
    for (const [at, pipeline] of this.both.entries()) {
      for (const inputs of frames) await pipeline.step(inputs, signal);
      await pipeline.render(this.pictures[at], signal);
    }
  }

  dispose() {
    for (const each of [...this.both, ...this.pictures]) each.dispose();
  }
}
