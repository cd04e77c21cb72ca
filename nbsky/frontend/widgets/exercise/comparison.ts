import type { WebGLRenderTarget } from "three";
import type { Assets } from "../../assets/assets";
import type { Gpu, Rect, Size, Surface } from "../../gpu/gpu";
import { copyOf, Pass } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import { HOVER_UNIFORMS, type Inputs } from "../../pipeline/inputs";
import type { MeshView } from "../../pipeline/mesh";
import { Pipeline } from "../../pipeline/pipeline";
import compare from "../../shaders/teaching/compare.frag.glsl";
import difference from "../../shaders/teaching/difference.frag.glsl";
import { countMarks, MOST_EDGES } from "./score";
import { inputsOf, type Trial } from "./trials";

/** An answer and its target, run side by side on the same inputs. */
export class Comparison {
  readonly answer: Pipeline;
  readonly target: Pipeline;
  /** The answer's picture, then the target's. */
  pictures: WebGLRenderTarget[] = [];
  mesh?: MeshView;
  /** The verdict and the Difference picture both come from these, so they cannot disagree. */
  #marks?: WebGLRenderTarget;

  constructor(
    readonly gpu: Gpu,
    readonly format: "rgba8" | "rgba32f",
  ) {
    this.answer = new Pipeline(gpu);
    this.target = new Pipeline(gpu);
  }

  get both() {
    return [this.answer, this.target];
  }

  get usesPointer() {
    return this.both.some((pipeline) => pipeline.uses("iMouse", ...HOVER_UNIFORMS));
  }

  /** Run a trial's frames from one count to another. */
  async run(trial: Trial, from: number, to: number, signal: AbortSignal, feedback = this.hasFeedback) {
    if (!from) this.restart(trial.size);
    const frames = Array.from({ length: to - from }, (_, at) => inputsOf(trial, from + at, feedback));
    await this.play(frames, signal, this.mesh && trial.view && { ...this.mesh, ...trial.view, wireframe: false });
  }

  get hasFeedback() {
    return this.both.some((pipeline) => pipeline.hasFeedback);
  }

  async count() {
    return countMarks(
      await this.gpu.read(this.#marks!),
      MOST_EDGES[this.target.readsPicture ? "withPicture" : "drawn"],
    );
  }

  /** Draw the answer, the target and their difference. If `textured`, smoothed edges are lit too. */
  draw(surface: Surface, panes: Rect[], textured = false) {
    const { gpu } = this;
    const smooth = this.format === "rgba32f";
    this.pictures.forEach(({ texture }, at) => copyOf(gpu, texture, { smooth }).draw(surface, { viewport: panes[at] }));
    const marks = this.#marks!.texture;
    Pass.shared(gpu, { fragment: difference }).set({ marks, textured }).draw(surface, { viewport: panes[2] });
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
    this.#marks = resized(this.#marks, size, () => createTarget(size));
  }

  /** Run some frames, then draw both pictures and mark them. */
  async play(frames: Inputs[], signal: AbortSignal, mesh = this.mesh) {
    for (const [at, pipeline] of this.both.entries()) {
      for (const inputs of frames) await pipeline.step({ ...inputs, mesh }, signal);
      await pipeline.render(this.pictures[at], signal);
    }
    // Or the guard would take the time of a trial's marks for that of the code.
    if (this.format === "rgba32f") await this.gpu.guard.finish();
    const [answer, target] = this.pictures.map(({ texture }) => texture);
    Pass.shared(this.gpu, { fragment: compare }).set({ answer, target }).draw(this.#marks!);
  }

  dispose() {
    for (const each of [...this.both, ...this.pictures, this.#marks]) each?.dispose();
  }
}
