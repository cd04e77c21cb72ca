import type { Texture, WebGLRenderTarget } from "three";
import type { Assets } from "../../assets/assets";
import { rawTexture } from "../../assets/decode";
import type { Gpu, Rect, Size, Surface } from "../../gpu/gpu";
import { copyOf, Pass } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import { HOVER_UNIFORMS, type Inputs } from "../../pipeline/inputs";
import type { MeshView } from "../../pipeline/mesh";
import { type Code, Pipeline } from "../../pipeline/pipeline";
import compare from "../../shaders/teaching/compare.frag.glsl";
import difference from "../../shaders/teaching/difference.frag.glsl";
import shown from "../../shaders/teaching/shown.frag.glsl";
import { countMarks, MOST_EDGES } from "./score";
import { albumOf, type Seal } from "./seal";
import { mended, type Pictures, type Slip } from "./slips";
import { inputsOf, type Trial, viewOf } from "./trials";

/** What an answer is compared with: some code, or a row of a seal's pictures. Row 0 is the solution's. */
export type Reference = Code | number;

export interface Rules {
  /** How far a colour may be off, from 0 to 1. */
  tolerance: number;
  seal?: Seal | null;
}

/** Frames that code with feedback gets on one input, where the solution has none. By then it must have settled. */
const SETTLING_FRAMES = 8;

/** An answer and its target, on the same inputs. */
export class Comparison {
  readonly answer: Pipeline;
  readonly target: Pipeline;
  /** Once it has code, it is drawn too. */
  readonly starter: Pipeline;
  mesh?: MeshView;
  /** In the order of `#pipelines`. */
  #pictures: WebGLRenderTarget[] = [];
  /** The target in 8 bits, however it came, so that sealing changes no mark. */
  #shown?: WebGLRenderTarget;
  /** The verdict and the Difference picture both come from these, so they cannot disagree. */
  #marks?: WebGLRenderTarget;
  #row?: number;
  #album?: ReturnType<typeof albumOf>;

  constructor(
    readonly gpu: Gpu,
    readonly format: "rgba8" | "rgba32f",
    readonly rules: Rules,
  ) {
    [this.answer, this.target, this.starter] = [0, 1, 2].map(() => new Pipeline(gpu));
  }

  get both() {
    return [this.answer, this.target];
  }

  get #pipelines() {
    return [...this.both, this.starter];
  }

  get size(): Size | undefined {
    return this.#marks;
  }

  get usesPointer() {
    return this.both.some((pipeline) => pipeline.uses("iMouse", ...HOVER_UNIFORMS));
  }

  get hasFeedback() {
    return this.both.some((pipeline) => pipeline.hasFeedback);
  }

  /** Returns its compile errors. */
  async aim(reference: Reference) {
    this.#row = typeof reference === "number" ? reference : undefined;
    if (typeof reference === "number") return [];
    await this.target.load(reference);
    return this.target.errors;
  }

  /** Returns whether the channels' pictures and skies, and a seal's pictures, have loaded. */
  prepare(assets: Assets) {
    this.#album = this.rules.seal ? albumOf(assets, this.rules.seal) : undefined;
    const needed = [...this.#pipelines.map((each) => each.prepare(each.size, assets)), this.#album ?? []];
    return needed.flat().every(({ settled }) => settled);
  }

  /** Start again with empty buffers. */
  restart(size: Size) {
    for (const pipeline of this.#pipelines) {
      pipeline.resize(size);
      pipeline.reset();
    }
    [this.#shown, this.#marks] = [this.#shown, this.#marks].map((old) => resized(old, size, createTarget));
  }

  /** Run a trial's frames from one count to another. Without feedback, only the last of them matters. */
  async run(trial: Trial, from: number, to: number, signal: AbortSignal) {
    const { feedback, checks, pictures } = trial;
    if (!from) this.restart(trial.size);
    const steps = feedback
      ? Array.from({ length: to - from }, (_, at) => from + at)
      : Array(this.hasFeedback ? SETTLING_FRAMES : 1).fill(to - 1);
    const frames = steps.map((step) => inputsOf(trial, step));
    const mesh = this.mesh && { ...this.mesh, ...viewOf(trial, to - 1) };
    await this.play(frames, signal, mesh, pictures?.[checks.indexOf(to)][this.#row!]);
  }

  /** Run some frames, then draw the pictures and mark them. `stored` is the number of a seal's picture of the target. */
  async play(frames: Inputs[], signal: AbortSignal, mesh = this.mesh, stored?: number) {
    const { gpu, format } = this;
    for (const [at, pipeline] of this.#pipelines.entries()) {
      if (pipeline === this.target ? stored !== undefined : pipeline === this.starter && !pipeline.ready) continue;
      this.#pictures[at] = resized(this.#pictures[at], this.size!, (size) => createTarget(size, { format }));
      for (const inputs of frames) await pipeline.step({ ...inputs, mesh }, signal);
      await pipeline.render(this.#pictures[at], signal);
    }
    // Or the guard would take the time of a trial's marks for that of the code.
    if (format === "rgba32f") await gpu.guard.finish();
    if (stored === undefined) {
      Pass.shared(gpu, { fragment: shown }).set({ source: this.#pictures[1].texture }).draw(this.#shown!);
    } else {
      const picture = await this.#album!.value!.picture(stored);
      copyOf(gpu, picture, { flip: true }).draw(this.#shown!);
      picture.dispose();
    }
    this.#mark(this.#pictures[0].texture);
  }

  #mark(answer: Texture) {
    const values = { answer, target: this.#shown!.texture, allowed: this.rules.tolerance };
    Pass.shared(this.gpu, { fragment: compare }).set(values).draw(this.#marks!);
  }

  /** The target's bytes, bottom row first. */
  readTarget() {
    return this.gpu.read(this.#shown!);
  }

  /** It needs the starter, and floats. */
  async read(): Promise<Pictures> {
    const { width, height } = this.size!;
    const [answer, starter] = [await this.gpu.read(this.#pictures[0]), await this.gpu.read(this.#pictures[2])];
    return { width, height, answer, starter, target: await this.readTarget() };
  }

  /** With a `slip`, those of the answer as it would be without that. */
  async count(slip?: Slip) {
    if (slip) {
      const answer = rawTexture(mended(await this.read(), slip), this.size!, "rgba32f");
      this.#mark(answer);
      answer.dispose();
    }
    const hasPicture = this.#row === undefined ? this.target.readsPicture : this.rules.seal!.facts.picture;
    return countMarks(
      await this.gpu.read(this.#marks!),
      MOST_EDGES[hasPicture ? "withPicture" : "drawn"],
      Boolean(this.mesh),
    );
  }

  /** Draw the answer, the target and their difference. If `textured`, smoothed edges are lit too. */
  draw(surface: Surface, panes: Rect[], textured = false) {
    const { gpu } = this;
    const smooth = this.format === "rgba32f";
    for (const [at, { texture }] of [this.#pictures[0], this.#shown!].entries()) {
      copyOf(gpu, texture, { smooth }).draw(surface, { viewport: panes[at] });
    }
    const marks = this.#marks!.texture;
    Pass.shared(gpu, { fragment: difference }).set({ marks, textured }).draw(surface, { viewport: panes[2] });
  }

  /** The same, each in the largest rectangle of its shape that its pane holds. */
  drawWithin(surface: Surface, panes: Rect[], textured?: boolean) {
    const shape = this.size!;
    const within = (pane: Rect) => {
      const scale = Math.min(pane.width / shape.width, pane.height / shape.height);
      const [width, height] = [shape.width, shape.height].map((side) => Math.round(side * scale));
      return { x: pane.x + ((pane.width - width) >> 1), y: pane.y + ((pane.height - height) >> 1), width, height };
    };
    this.gpu.clear(surface, [0.02, 0.022, 0.03, 1]);
    this.draw(surface, panes.map(within), textured);
  }

  dispose() {
    for (const each of [...this.#pipelines, ...this.#pictures, this.#shown, this.#marks]) each?.dispose();
  }
}
