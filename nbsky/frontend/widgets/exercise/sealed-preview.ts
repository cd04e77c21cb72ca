// The pictures of a sealed exercise. The target is one that was stored, and the answer runs on what that was drawn with.

import type { WebGLRenderTarget } from "three";
import type { Surface } from "../../gpu/gpu";
import type { Painter as Inspected } from "../../inspector/painter";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import { Comparison } from "./comparison";
import type { Exercise, ExerciseTraits } from "./exercise";
import type { Check, Verdict } from "./score";

type ExerciseFrame = Frame<ExerciseTraits>;

export class SealedPreview implements Painter<ExerciseTraits> {
  #comparison: Comparison;
  /** Undefined if the pictures must start again. */
  #drawn?: Check;
  /** Seconds into the film. */
  #time = 0;
  /** The verdict that the pictures have been tested against, and how many of them have looked right since the next. */
  #tested?: Verdict;
  #agreed = 0;
  #inspected?: Inspected;
  readonly jumps = true;

  constructor(
    readonly context: PainterContext,
    readonly exercise: Exercise,
  ) {
    this.#comparison = new Comparison(context.gpu, "rgba32f", exercise.state.values._task);
  }

  async prepare({ traits, time }: ExerciseFrame) {
    const [{ exercise }, comparison] = [this, this.#comparison];
    comparison.mesh = exercise.mesh;
    await comparison.aim(0);
    if (!exercise.hangs && (await comparison.answer.load(exercise.codeOf(traits.source)))) this.#drawn = undefined;
    // A copy for marking opens with no code.
    if (time !== undefined && traits.source) exercise.messages.setErrors("code", comparison.answer.errors);
    return comparison.prepare(this.context.assets);
  }

  /** The check that failed, or the one that was picked, or else the film's picture at a time. */
  #checkAt(time: number): Check {
    const { showsCheck, verdict, picked, state } = this.exercise;
    const { film, trials } = state.values._task.seal!;
    const still = (showsCheck && verdict?.check) || picked;
    if (still || !film) return still ?? { trial: trials[0], frames: trials[0].checks.at(-1)! };
    return { trial: film, frames: film.checks[Math.floor(time / film.delta / film.checks[0]) % film.checks.length] };
  }

  /** Returns whether the pictures have changed. */
  async #show(check: Check, { signal }: ExerciseFrame) {
    const from = this.#drawn?.trial === check.trial && this.#drawn.frames <= check.frames ? this.#drawn.frames : 0;
    if (from === check.frames) return false;
    this.#drawn = undefined;
    await this.#comparison.run(check.trial, from, check.frames, signal);
    this.#drawn = check;
    return true;
  }

  async advance(frame: ExerciseFrame, seconds: number) {
    if (frame.time !== undefined) return false; // A replay draws when it captures.
    const { exercise } = this;
    const { verdict, state, autoplay, showsCheck, picked } = exercise;
    const { film } = state.values._task.seal!;
    // Until there is a verdict, the marking gets the GPU.
    const moving = autoplay.permits(Boolean(film) && !showsCheck && !picked) && Boolean(verdict);
    if (moving) this.#time += Math.min(seconds, film!.delta * film!.checks[0]);
    const isNew = await this.#show(this.#checkAt(this.#time), frame);
    const inspector = await exercise.inspection.opened();
    this.#inspected = await inspector?.update(this.#comparison.answer, frame.signal, { moving });
    if (!verdict?.check || verdict.passed || verdict === this.#tested || (moving && !isNew)) return moving;
    // Where they look right though the answer is not, the check that failed takes their place.
    const { passed } = await this.#comparison.count();
    if (passed && moving && ++this.#agreed < film!.checks.length / 2) return moving;
    [this.#tested, this.#agreed] = [verdict, 0];
    if (passed && verdict === exercise.verdict && !inspector) exercise.showCheck(true);
    return moving;
  }

  draw(_: ExerciseFrame, surface: Surface, view?: View) {
    const panes = this.exercise.panes(surface, view);
    this.#comparison.drawWithin(surface, panes, this.exercise.verdict?.textured);
    if (this.#inspected?.values) this.#inspected.paint(surface, panes[0]);
  }

  async capture(frame: ExerciseFrame, target: WebGLRenderTarget) {
    await this.#show(this.#checkAt(frame.time ?? this.#time), frame);
    this.draw(frame, target);
  }

  dispose() {
    this.#comparison.dispose();
    this.exercise.inspection.inspector?.release();
  }
}
