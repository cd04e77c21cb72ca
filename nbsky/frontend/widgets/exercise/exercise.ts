// An exercise: it keeps the student's code safe, has it marked, and shows it beside the target.

import type { ShaderError } from "../../glsl/errors";
import type { InspectedTraits } from "../../inspector/subject";
import { type Code, programOf } from "../../pipeline/pipeline";
import { Listeners } from "../../platform/listeners";
import type { PainterContext } from "../../runtime/painter";
import { firstOf } from "../../platform/signals";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { div } from "../../platform/dom";
import { type Bundle, loadBundle } from "../../platform/bundles";
import type * as Workbench from "../workbench";
import { addStyles } from "../../ui/styles";
import type { Origin, WorkTraits } from "../../work/work";
import type { PictureTraits } from "../base/picture-widget";
import { Inspection } from "../inspection";
import { loadTextbook, type MeshTraits, meshView, orbit } from "../orbit";
import { Panes } from "../panes";
import { Uniforms } from "../shader/uniforms";
import { Edits } from "./edits";
import { grade, HANGS, inTurn } from "./grader";
import type { Task } from "./judge";
import { Preview } from "./preview";
import { record } from "./recording";
import { type Check, failed, type Verdict } from "./score";
import { SealedPreview } from "./sealed-preview";

type Words = "name" | "starter" | "solution" | "source" | "_uniforms";

/** See teaching/exercise.py. */
export interface ExerciseTraits
  extends PictureTraits, InspectedTraits, MeshTraits, WorkTraits<string>, Record<Words, string> {
  /** The teacher's words as HTML, and the bundle that typesets them if they have a formula. */
  _prose: { prompt: string; hints: string[]; mistakes: string[]; math: Bundle | null };
  _origin: Origin;
  _edited: number | null;
  _given: "" | "load" | "reset";
  /** All but the student's own code, and the name of the text that holds that. */
  _task: Code & Pick<Task, "settings" | "view" | "tolerance" | "seal"> & { stage: string };
  /** A sealed exercise has no code for them. */
  _mistakes: { code: string; words: string }[];
  _verdict: (Verdict & { source: string }) | null;
  _editor: Bundle;
}

export class Exercise extends Panes<ExerciseTraits> {
  readonly label = "Your picture, the target, and their difference";
  readonly captions = ["Yours", "Target", "Difference"];
  readonly errorPicked = new Listeners<[ShaderError]>();
  readonly inspection: Inspection = new Inspection(this);
  uniforms!: Uniforms;
  /** From 0 to 1, while it is over a picture. */
  pointer?: { at: number[]; press: number[]; held: boolean };
  edits!: Edits;
  /** Whether the pictures are those of the trial that failed, and not the live ones. */
  showsCheck = false;
  /** Which of a sealed exercise's pictures to show, in place of its film. */
  picked?: Check;
  readonly switched = new Listeners();
  #marking?: AbortController;
  #textbook?: Code["textbook"];

  async start() {
    const { state, host } = this;
    const { _uniforms: uniforms, solution } = state.values;
    this.uniforms = new Uniforms(await host.model(uniforms), this.signal);
    this.#textbook = await loadTextbook(host, state.values);
    if (solution) this.uniforms.declare(programOf(this.codeOf(solution)).uniforms);
    await this.scene.update();
    this.uniforms.state.changed.add(() => this.showCheck(false));

    this.edits = new Edits(this);
    if (host.size) return;
    state.follow(["source"], () => void this.#mark());
    state.follow(["source", "_verdict"], () => this.#showErrors());
  }

  /** The whole shader around some code. */
  codeOf(source: string): Code {
    const { texts, channels, includes, buffers, stage } = this.state.values._task;
    return {
      texts: { ...texts, [stage]: source },
      channels,
      includes,
      buffers,
      marked: stage,
      textbook: this.#textbook,
    };
  }

  get texts() {
    return this.codeOf(this.state.values.source).texts;
  }

  get inspects() {
    const { stage } = this.state.values._task;
    return { text: stage, pass: stage };
  }

  firstLine() {
    return 1;
  }

  get mesh() {
    return meshView(this.state.values, this.scene);
  }

  get userCode() {
    return this.hangs ? "" : this.state.values.source;
  }

  /** That of the present code. Undefined while it is being marked. */
  get verdict() {
    const { _verdict: verdict, source } = this.state.values;
    return verdict?.source === source ? verdict : undefined;
  }

  get hangs() {
    return this.verdict?.hangs;
  }

  showCheck(shown: boolean) {
    this.showsCheck = shown;
    this.switched.call();
    this.frames.redraw();
  }

  taskOf(source: string): Task {
    const { starter, solution, _mistakes: known, _task: task } = this.state.values;
    const { settings, view, tolerance, seal } = task;
    const reference = (code: string, row: number) => (seal ? row : this.codeOf(code));
    const mistakes = known.map(({ code, words }, at) => ({ reference: reference(code, at + 1), words }));
    const codes = { answer: this.codeOf(source), starter: this.codeOf(starter), solution: reference(solution, 0) };
    return { ...codes, mistakes, settings, view, tolerance, seal, mesh: this.mesh };
  }

  /** For Python, which seals it. */
  record() {
    return inTurn(this.host, this.taskOf(this.state.values.solution), this.signal, record);
  }

  /** Mark some code for Python, and show the trial that decided. */
  async assess(source: string, unseen = false) {
    const verdict = await grade(this.host, { ...this.taskOf(source), unseen }, this.signal);
    this.state.setLocally({ source, _verdict: { ...verdict, source } });
    this.showsCheck = true;
    return verdict;
  }

  /** The saved notebook keeps the card with the prompt, which says more than three small pictures. */
  get worthKeeping() {
    return false;
  }

  get needsDrawing() {
    return false;
  }

  async #mark() {
    const { source } = this.state.values;
    this.#marking?.abort();
    this.frames.interrupt();
    this.showCheck(false);
    if (typeof this.verdict?.score === "number") return;
    this.#marking = new AbortController();
    const signal = firstOf(this.#marking.signal, this.signal);
    const cannot = (error: Error): Verdict => ({ ...failed(`nbsky cannot mark this: ${error.message}`), score: null });
    const verdict = this.edits.hangs(source)
      ? HANGS
      : await grade(this.host, this.taskOf(source), signal).catch(cannot);
    if (signal.aborted) return;
    this.edits.work.note(source, { score: verdict.score ?? undefined, hangs: verdict.hangs });
    this.state.set({ _verdict: { ...verdict, source } });
  }

  #showErrors() {
    const named = (error: ShaderError) => ({
      ...error,
      label: error.source === this.inspects.text ? "Your code" : undefined,
    });
    const errors = this.verdict?.errors.map(named);
    if (errors) this.messages.setErrors("code", errors, (error) => this.errorPicked.call(error));
  }

  createPainter(context: PainterContext) {
    return new (this.state.values._task.seal ? SealedPreview : Preview)(context, this);
  }

  protected get controls() {
    return this.uniforms.controls;
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    // Any of the pictures takes the pointer for all three.
    const point = (pointer?: Exercise["pointer"]) => {
      this.pointer = pointer;
      this.frames.redraw();
    };
    const move = (event: PointerEvent) => {
      const { at } = this.locate(view, event);
      point({ at, press: (event.type !== "pointerdown" && this.pointer?.press) || at, held: event.buttons > 0 });
    };
    for (const type of ["pointermove", "pointerdown", "pointerup"] as const) view.on(type, move);
    for (const type of ["pointerleave", "pointercancel"] as const) view.on(type, () => point());
    this.uniforms.state.changed.add(() => panel.refresh(), view.signal);

    view.on("pointerdown", () => this.showCheck(false));
    const isSealed = view.root.classList.toggle("nbsky-sealed", Boolean(this.state.values._task.seal));
    if (!isSealed) orbit(view, this.state);
    this.edits.catchUp();

    const [brief, rest] = [div(""), div("nbsky-answer", messages)];
    view.root.classList.add("nbsky-exercise");
    void loadBundle<typeof Workbench>(this.host, this.state.values._editor).then(({ AnswerForm, styles }) => {
      addStyles(view.root, styles);
      if (!view.signal.aborted) new AnswerForm(this, view).fill(brief, rest, messages);
    });
    return [brief, view.element, this.inspection.slot(view, 3), panel.element, rest];
  }
}
