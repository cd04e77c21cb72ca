// The live pictures: the student's, the target and their difference, on one clock and one pointer.

import type { WebGLRenderTarget } from "three";
import { sameSize, type Surface } from "../../gpu/gpu";
import { copyOf, Pass } from "../../gpu/pass";
import { clockAt, STEP } from "../../pipeline/inputs";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import difference from "../../shaders/teaching/difference.frag.glsl";
import { Comparison } from "./comparison";
import type { Exercise, ExerciseTraits } from "./exercise";
import { wander } from "./trials";

/** Frames before the pointer that moves by itself starts on a clean sheet. */
const LONGEST_SCRIBBLE = 480;

type ExerciseFrame = Frame<ExerciseTraits>;

export class Preview implements Painter<ExerciseTraits> {
  #comparison: Comparison;
  #time = 0;
  #phase = 0;
  #frame = 0;
  /** The inputs of the latest pictures, other than the clock. Undefined if they must start again. */
  #drawnWith?: string;

  constructor(
    readonly context: PainterContext,
    readonly exercise: Exercise,
  ) {
    this.#comparison = new Comparison(context.gpu, "rgba8");
  }

  /** Code that does not compile leaves the last good picture running. */
  async prepare({ traits }: ExerciseFrame) {
    const { exercise } = this;
    const { answer, target } = this.#comparison;
    await target.load(exercise.codeOf(traits.solution));
    // Both start again, so that their buffers can agree.
    if (!exercise.hangs && (await answer.load(exercise.codeOf(traits.source)))) this.#drawnWith = undefined;
    return this.#comparison.prepare(this.context.assets);
  }

  async advance({ size: whole, signal }: ExerciseFrame, seconds: number) {
    const comparison = this.#comparison;
    const { pointer, uniforms, verdict } = this.exercise;
    const size = { width: Math.max(1, Math.round(whole.width / 3)), height: whole.height };
    const wanders = comparison.usesPointer && !pointer;
    // Until there is a verdict, the marking gets the GPU.
    const moving = (wanders || comparison.both.some((pipeline) => pipeline.animated)) && Boolean(verdict);
    const signature = JSON.stringify([size, uniforms.values, comparison.usesPointer && pointer]);
    if (!moving && signature === this.#drawnWith) return false;

    const crowded = this.#frame > LONGEST_SCRIBBLE && wanders && comparison.target.hasFeedback;
    if (!this.#drawnWith || !sameSize(comparison.pictures[0], size) || crowded) {
      comparison.restart(size);
      this.#frame = 0;
    }
    const delta = seconds || STEP;
    this.#time += delta;
    this.#phase += 1.5 * Math.min(delta, 2 * STEP); // On a slow machine it slows down, and still draws a line.
    const { at, press, held } = pointer ?? { at: wander(this.#phase), press: [0.5, 0.5], held: true };
    const shares = [...at, held ? press[0] : -press[0], -press[1]];
    const mouse = shares.map((share, index) => Math.trunc(share * (index % 2 ? size.height : size.width)));
    const clock = clockAt(this.#time, delta, this.#frame++);
    this.#drawnWith = undefined;
    await comparison.play([{ ...clock, mouse, uniforms: uniforms.values }], signal);
    this.#drawnWith = signature;
    return moving;
  }

  draw(_: ExerciseFrame, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const panes = this.exercise.panes(surface, view);
    this.#comparison.pictures.forEach(({ texture }, at) => copyOf(gpu, texture).draw(surface, { viewport: panes[at] }));
    Pass.shared(gpu, { fragment: difference }).set(this.#comparison.uniforms).draw(surface, { viewport: panes[2] });
  }

  async capture(frame: ExerciseFrame, target: WebGLRenderTarget) {
    if (!this.#drawnWith) await this.advance(frame, 0);
    this.draw(frame, target);
  }

  dispose() {
    this.#comparison.dispose();
  }
}
