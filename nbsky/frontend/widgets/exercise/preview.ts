// The live pictures: the student's, the target and their difference, on one clock and one pointer.
// Where they look right though the answer is not, the trial that failed takes their place.

import type { WebGLRenderTarget } from "three";
import { sameSize, type Size, type Surface } from "../../gpu/gpu";
import type { Painter as Inspected } from "../../inspector/painter";
import { clockAt } from "../../pipeline/inputs";
import { STEP } from "../../platform/numbers";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import { Comparison } from "./comparison";
import type { Exercise, ExerciseTraits } from "./exercise";
import type { Check, Verdict } from "./score";
import { wander } from "./trials";

/** Frames before the pointer that moves by itself starts on a clean sheet. */
const LONGEST_SCRIBBLE = 480;
/** Frames that moving pictures get to show a difference, before the trial that failed is shown. */
const GRACE = 20;

type ExerciseFrame = Frame<ExerciseTraits>;

const paneOf = ({ width, height }: Size) => ({ width: Math.max(1, Math.round(width / 3)), height });

export class Preview implements Painter<ExerciseTraits> {
  #comparison: Comparison;
  #time = 0;
  #phase = 0;
  #frame = 0;
  /** The inputs of the latest pictures, other than the clock. Undefined if they must start again. */
  #drawnWith?: string;
  /** A trial as it was run, and which that is. */
  #trial?: Comparison;
  #drawnCheck?: Check;
  /** The verdict that the live pictures have been tested against, and the frames since the next came. */
  #tested?: Verdict;
  #sinceVerdict = 0;
  /** Set while the inspector's values take the place of the student's picture. */
  #inspected?: Inspected;
  readonly jumps = true;

  constructor(
    readonly context: PainterContext,
    readonly exercise: Exercise,
  ) {
    this.#comparison = new Comparison(context.gpu, "rgba8", exercise.state.values._task);
  }

  /** Code that does not compile leaves the last good picture running. */
  async prepare({ traits, time }: ExerciseFrame) {
    const { exercise } = this;
    const { answer, target } = this.#comparison;
    this.#comparison.mesh = exercise.mesh;
    await target.load(exercise.codeOf(traits.solution));
    // Both start again, so that their buffers can agree.
    if (!exercise.hangs && (await answer.load(exercise.codeOf(traits.source)))) this.#drawnWith = undefined;
    exercise.messages.set(
      "unfed",
      answer.unfed(exercise.mesh).map((text) => ({ text, warning: true })),
    );
    if (time !== undefined) exercise.messages.setErrors("code", [...target.errors, ...answer.errors]);
    return this.#comparison.prepare(this.context.assets);
  }

  async advance(frame: ExerciseFrame, seconds: number) {
    const { exercise } = this;
    const { verdict } = exercise;
    if (frame.time !== undefined) return false; // A replay draws when it captures.
    const moving = (!exercise.showsCheck || !this.#drawnWith) && (await this.#play(frame, seconds));
    const inspector = await exercise.inspection.opened();
    this.#inspected = await inspector?.update(this.#comparison.answer, frame.signal, { moving });
    if (verdict?.check && !verdict.passed && verdict !== this.#tested && (!moving || ++this.#sinceVerdict > GRACE)) {
      const { passed } = await this.#comparison.count();
      [this.#tested, this.#sinceVerdict] = [verdict, 0];
      if (passed && verdict === exercise.verdict && !inspector) exercise.showCheck(true);
    }
    if (this.#check) await this.#repeat(this.#check, frame);
    return moving;
  }

  /** The trial to show, if any. */
  get #check() {
    return this.exercise.showsCheck ? this.exercise.verdict?.check : undefined;
  }

  async #repeat(check: Check, { traits, signal }: ExerciseFrame) {
    if (check === this.#drawnCheck) return;
    const trial = (this.#trial ??= new Comparison(this.context.gpu, "rgba32f", traits._task));
    this.#drawnCheck = undefined;
    trial.mesh = this.exercise.mesh;
    await trial.target.load(this.exercise.codeOf(traits.solution));
    await trial.answer.load(this.exercise.codeOf(traits.source));
    trial.prepare(this.context.assets); // The live pictures have loaded them.
    await trial.run(check.trial, 0, check.frames, signal);
    this.#drawnCheck = check;
  }

  /** Go to an exact time, the same way every time. */
  async #replay({ size: whole, signal }: ExerciseFrame, time: number) {
    const comparison = this.#comparison;
    const [uniforms, feedback] = [this.exercise.uniforms.values, comparison.hasFeedback];
    const trial = { size: paneOf(whole), delta: STEP, held: true, uniforms, feedback, checks: [] };
    if (!feedback) return comparison.run({ ...trial, time, phase: 1.5 * time }, 0, 1, signal);
    const from = this.#frame;
    this.#frame = Math.round(time / STEP) + 1;
    await comparison.run({ ...trial, time: 0, phase: 0 }, from, this.#frame, signal);
  }

  async #play({ size: whole, signal }: ExerciseFrame, seconds: number) {
    const comparison = this.#comparison;
    const { pointer, uniforms, verdict, autoplay } = this.exercise;
    const size = paneOf(whole);
    const wanders = comparison.usesPointer && !pointer;
    // Until there is a verdict, the marking gets the GPU.
    const animated = wanders || comparison.both.some((pipeline) => pipeline.animated);
    const moving = autoplay.permits(animated) && Boolean(verdict);
    const signature = JSON.stringify([size, uniforms.values, comparison.usesPointer && pointer, comparison.mesh]);
    if (!moving && signature === this.#drawnWith) return false;

    const crowded = this.#frame > LONGEST_SCRIBBLE && wanders && comparison.target.hasFeedback;
    if (!this.#drawnWith || !sameSize(comparison.size!, size) || crowded) {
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

  draw({ time }: ExerciseFrame, surface: Surface, view?: View) {
    const panes = this.exercise.panes(surface, view);
    const check = (view || time !== undefined) && this.#check;
    const textured = this.exercise.verdict?.textured;
    if (!check || check !== this.#drawnCheck) {
      this.#comparison.draw(surface, panes, textured);
      if (this.#inspected?.values) this.#inspected.paint(surface, panes[0]);
      return;
    }
    this.#trial!.drawWithin(surface, panes, textured);
  }

  async capture(frame: ExerciseFrame, target: WebGLRenderTarget) {
    if (frame.time !== undefined)
      await (this.#check ? this.#repeat(this.#check, frame) : this.#replay(frame, frame.time));
    else if (!this.#drawnWith) await this.#play(frame, 0);
    this.draw(frame, target);
  }

  dispose() {
    this.#comparison.dispose();
    this.#trial?.dispose();
    this.exercise.inspection.inspector?.release();
  }
}
