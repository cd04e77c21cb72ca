// The live pictures: the student's, the target and their difference, on one clock and one pointer.
// Where they look right though the answer is not, the trial that failed takes their place.

import type { WebGLRenderTarget } from "three";
import { type Rect, sameSize, type Size, type Surface } from "../../gpu/gpu";
import { clockAt, STEP } from "../../pipeline/inputs";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import { Comparison } from "./comparison";
import type { Exercise, ExerciseTraits } from "./exercise";
import type { Miss } from "./score";
import { wander } from "./trials";

/** Frames before the pointer that moves by itself starts on a clean sheet. */
const LONGEST_SCRIBBLE = 480;
/** Frames that moving pictures get to show a difference, before the trial that failed is shown. */
const GRACE = 20;

type ExerciseFrame = Frame<ExerciseTraits>;

/** The largest rectangle of a shape in the middle of a pane. */
function within(pane: Rect, shape: Size): Rect {
  const scale = Math.min(pane.width / shape.width, pane.height / shape.height);
  const [width, height] = [shape.width, shape.height].map((side) => Math.round(side * scale));
  return { x: pane.x + ((pane.width - width) >> 1), y: pane.y + ((pane.height - height) >> 1), width, height };
}

export class Preview implements Painter<ExerciseTraits> {
  #comparison: Comparison;
  #time = 0;
  #phase = 0;
  #frame = 0;
  /** The inputs of the latest pictures, other than the clock. Undefined if they must start again. */
  #drawnWith?: string;
  /** The trial that failed, as it was run, and which that is. */
  #failed?: Comparison;
  #drawnMiss?: Miss;
  /** The miss that the live pictures have been checked against, and the frames since it came. */
  #checkedMiss?: Miss;
  #sinceMiss = 0;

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

  async advance(frame: ExerciseFrame, seconds: number) {
    const { exercise } = this;
    const miss = exercise.views.size ? exercise.verdict?.miss : undefined;
    const moving = (!exercise.showsMiss || !this.#drawnWith) && (await this.#play(frame, seconds));
    if (miss && miss !== this.#checkedMiss && (!moving || ++this.#sinceMiss > GRACE)) {
      const { passed } = await this.#comparison.count();
      [this.#checkedMiss, this.#sinceMiss] = [miss, 0];
      if (passed && miss === exercise.verdict?.miss) exercise.showMiss(true);
    }
    if (miss && exercise.showsMiss && miss !== this.#drawnMiss) await this.#repeat(miss, frame);
    return moving;
  }

  async #repeat(miss: Miss, { traits, signal }: ExerciseFrame) {
    const failed = (this.#failed ??= new Comparison(this.context.gpu, "rgba32f"));
    this.#drawnMiss = undefined;
    await failed.target.load(this.exercise.codeOf(traits.solution));
    await failed.answer.load(this.exercise.codeOf(traits.source));
    failed.prepare(this.context.assets); // The live pictures have loaded them.
    await failed.run(miss.trial, 0, miss.frames, signal);
    this.#drawnMiss = miss;
  }

  async #play({ size: whole, signal }: ExerciseFrame, seconds: number) {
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
    const { exercise } = this;
    const panes = exercise.panes(surface, view);
    const miss = this.#drawnMiss;
    if (!view || !exercise.showsMiss || !miss || miss !== exercise.verdict?.miss) {
      return this.#comparison.draw(surface, panes);
    }
    this.context.gpu.clear(surface, [0.16, 0.17, 0.2, 1]);
    this.#failed!.draw(
      surface,
      panes.map((pane) => within(pane, miss.trial.size)),
    );
  }

  async capture(frame: ExerciseFrame, target: WebGLRenderTarget) {
    if (!this.#drawnWith) await this.#play(frame, 0);
    this.draw(frame, target);
  }

  dispose() {
    this.#comparison.dispose();
    this.#failed?.dispose();
  }
}
