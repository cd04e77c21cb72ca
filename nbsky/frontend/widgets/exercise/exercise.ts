// An exercise: it keeps the student's code safe, has it marked, and shows it beside the target.

import type { ShaderError } from "../../glsl/errors";
import { Program } from "../../glsl/program";
import type { Code } from "../../pipeline/pipeline";
import { Listeners } from "../../runtime/listeners";
import type { PainterContext } from "../../runtime/painter";
import type { PictureTraits } from "../../runtime/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { div, element } from "../../ui/dom";
import type { Bundle } from "../../ui/editor";
import { Panes } from "../panes";
import { Uniforms } from "../shader/uniforms";
import { AnswerForm, prose } from "./answer-form";
import { Draft } from "./drafts";
import { grade, HANGS, type Task } from "./grader";
import { Preview } from "./preview";
import { failed, type Verdict } from "./score";

type Words = "name" | "prompt" | "starter" | "solution" | "source" | "_key" | "_notebook" | "_uniforms";

/** See teaching/exercise.py. */
export interface ExerciseTraits extends PictureTraits, Record<Words, string> {
  hints: string[];
  _edited: number | null;
  /** All but the student's own code, and the name of the text that holds that. */
  _task: Code & { stage: string; settings: Task["settings"] };
  _verdict: (Verdict & { source: string }) | null;
  _editor: Bundle | null;
}

export class Exercise extends Panes<ExerciseTraits> {
  readonly label = "Your picture, the target, and their difference";
  readonly captions = ["Yours", "Target", "Difference"];
  readonly errorPicked = new Listeners<[ShaderError]>();
  uniforms!: Uniforms;
  /** From 0 to 1, while it is over a picture. */
  pointer?: { at: number[]; press: number[]; held: boolean };
  #draft!: Draft;
  #marking?: AbortController;

  async start() {
    const { state, model, host } = this;
    const { _key: key, _notebook: notebook, _uniforms: uniforms, solution } = state.values;
    this.uniforms = new Uniforms(await host.model(uniforms), this.signal);
    this.uniforms.declare(new Program(this.codeOf(solution).texts).uniforms);
    this.uniforms.state.changed.add(() => this.frames.redraw());

    this.#draft = new Draft(key, model.live && notebook ? host.user + notebook : "");
    const stored = this.#draft.read();
    // What Python has set stays, and so do newer edits that the kernel has from another browser.
    const edited = model.live ? state.values._edited : 0;
    if (stored && edited !== null && stored.time > edited) state.set({ source: stored.source, _edited: stored.time });
    state.changed.add(({ source }) => source === state.values.starter && this.#draft.write());
    state.follow(["source"], () => void this.#mark());
    state.follow(["source", "_verdict"], () => this.#showErrors());
  }

  /** The whole shader around some code. */
  codeOf(source: string): Code {
    const { texts, channels, stage } = this.state.values._task;
    return { texts: { ...texts, [stage]: source }, channels };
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
    return this.verdict?.feedback === HANGS.feedback;
  }

  /** What the student has typed. */
  edit(source: string) {
    const time = Date.now();
    const stored = this.#draft.write(source === this.state.values.starter ? undefined : { source, time });
    const text = "This browser will not keep your edits. Save them to a file before you leave.";
    this.messages.set("draft", !stored && !this.model.live && [{ text, warning: true }]);
    this.state.set({ source, _edited: time });
  }

  async #mark() {
    const { source, solution, _task: task } = this.state.values;
    this.#marking?.abort();
    this.frames.interrupt();
    if (this.verdict) return;
    this.#marking = new AbortController();
    const signal = AbortSignal.any([this.#marking.signal, this.signal]);
    const stored = this.#draft.read();
    const work = { answer: this.codeOf(source), solution: this.codeOf(solution), settings: task.settings };
    const cannot = (error: Error) => failed(`nbsky cannot mark this: ${error.message}`);
    const verdict =
      stored?.hangs && stored.source === source ? HANGS : await grade(this.host, work, signal).catch(cannot);
    if (signal.aborted) return;
    if (verdict === HANGS && stored?.source === source) this.#draft.write({ ...stored, hangs: true });
    this.state.set({ _verdict: { ...verdict, source } });
  }

  #showErrors() {
    const named = (error: ShaderError) => ({ ...error, stage: error.source === "common" ? "common" : "Your code" });
    const errors = this.verdict?.errors.map(named);
    if (errors) this.messages.setErrors("code", errors, (error) => this.errorPicked.call(error));
  }

  createPainter(context: PainterContext) {
    return new Preview(context, this);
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

    const { name, prompt } = this.state.values;
    view.root.classList.add("nbsky-exercise");
    const brief = div("", element("h4", {}, name), prose(prompt));
    return [brief, view.element, panel.element, ...new AnswerForm(this, view.signal).elements(messages)];
  }
}
