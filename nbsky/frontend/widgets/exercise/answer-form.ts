// What is around an exercise's pictures: the prompt, the result, the editor, and help. It is in the editor's bundle.

import type { View } from "../../runtime/view";
import { button, div, element, span } from "../../platform/dom";
import { loadBundle } from "../../platform/bundles";
import type * as Formulas from "../../ui/formulas";
import { Editor } from "../../ui/editor";
import type { Exercise } from "./exercise";
import { exerciseBar } from "./files";
import type { Check } from "./score";
import type { Seal } from "./seal";

function details({ trial: { size, time, delta, uniforms }, frames }: Check) {
  const moment = frames > 1 ? `frame ${frames} at ${Math.round(1 / delta)} fps` : `${time} s`;
  const settings = Object.entries(uniforms).map(([name, value]) => `${name} ${value}`.replace(/(\.\d\d)\d+/g, "$1"));
  return [`${size.width} × ${size.height}`, moment, ...settings].join(", ");
}

/** A sealed exercise has only the pictures that were stored, so a list of those takes the place of its sliders. */
function picker(exercise: Exercise, { film, trials }: Seal, signal: AbortSignal) {
  const [{ pictures: usual }] = trials;
  const telling = trials.filter(({ pictures, needs }) => !needs || pictures![0][0] !== usual![0][0]);
  const checks = telling.flatMap((trial) => trial.checks.map((frames) => ({ trial, frames })));
  const named = ({ trial: { unless = "as it is first checked" } }: Check) => unless.replace(/, such as.*/, "");
  const labels = checks.map((check) => `${named(check)} (${details(check)})`);
  const options = [...(film ? ["as a film"] : []), ...labels].map((label) => element("option", {}, label));
  const list = element("select", {}, ...options, element("option", { hidden: true }, "of the check that failed"));
  const first = Number(Boolean(film));
  list.onchange = () => {
    exercise.picked = checks[list.selectedIndex - first];
    exercise.showCheck(false);
  };
  exercise.switched.add(() => {
    const { showsCheck, picked } = exercise;
    const at = checks.findIndex(({ trial, frames }) => trial === picked?.trial && frames === picked.frames);
    list.selectedIndex = showsCheck ? options.length : picked ? first + at : 0;
  }, signal);
  return element("label", { className: "nbsky-picker" }, "Show the pictures", list);
}

export class AnswerForm {
  #result = element("div", { className: "nbsky-result", role: "status" });
  #hints = div("nbsky-help");
  #solution = div("nbsky-help");
  #buttons = {
    hint: button("", () => this.#openHint()),
    solution: button("", () => this.#toggleSolution()),
    miss: button("", () => this.exercise.showCheck(!this.exercise.showsCheck)),
  };
  #caption = span("nbsky-miss");
  #editor: Editor;
  readonly signal: AbortSignal;

  constructor(
    readonly exercise: Exercise,
    view: View,
  ) {
    const signal = (this.signal = view.signal);
    const onChange = (text: string, before: string) => exercise.edits.work.edit(text, before);
    view.element.after(this.#caption);
    this.#editor = new Editor({ label: "Your code", onChange }, signal);
    exercise.errorPicked.add(
      ({ source, line }) => source === exercise.inspects.text && this.#editor.goTo(line),
      signal,
    );
    void exercise.inspection.loaded.then((inspector) => inspector.attachEditor(exercise.inspects.text, this.#editor));
    exercise.switched.add(() => this.#refresh(), signal);
  }

  /** Errors come and go as the editor loses focus. Above the buttons, they would move one from under a click. */
  fill(brief: HTMLElement, rest: HTMLElement, messages: HTMLElement) {
    const { exercise, signal } = this;
    const { name, _prose: prose, _task: task } = exercise.state.values;
    const [bar, handIn] = exerciseBar(exercise, this.#editor, signal);
    const actions = div("nbsky-actions", ...Object.values(this.#buttons));
    brief.append(element("h4", {}, name), this.#prose(prose.prompt));
    this.#buttons.solution.hidden = Boolean(task.seal);
    if (task.seal) this.#caption.after(picker(exercise, task.seal, signal));
    const inspect = exercise.inspection.button(signal);
    inspect.append("Inspect");
    inspect.addEventListener("click", () => exercise.showCheck(false));
    rest.append(
      div("nbsky-above", this.#result, inspect),
      ...Object.keys(task.buffers ?? {}).map((name) => this.#given(name)),
      this.#editor.element,
      bar,
      handIn,
      actions,
      messages,
      this.#hints,
      this.#solution,
    );
    exercise.state.follow(["source", "_verdict"], () => this.#refresh(), signal);
  }

  /** teaching/prose.py has made it safe. */
  #prose(html: string, title?: string) {
    const { host, state } = this.exercise;
    const prose = element("div", { className: "nbsky-prose", innerHTML: html });
    if (title) (prose.querySelector(":scope > p:first-child") ?? prose).prepend(element("strong", {}, title), " ");
    const formulas = [...prose.querySelectorAll(".math")];
    if (formulas.length) {
      void loadBundle<typeof Formulas>(host, state.values._prose.math!).then(({ typeset }) => typeset(formulas));
    }
    return prose;
  }

  #shown(label: string, code: string) {
    const editor = new Editor({ label }, this.signal);
    editor.text = code.trimEnd();
    void editor.upgrade(this.exercise.host, this.exercise.state.values._editor);
    return editor.element;
  }

  /** A pass that runs before the student's. */
  #given(name: string) {
    const label = `${name.length > 1 ? name : `Buffer ${name}`}, which is given`;
    const fold = element("details", { className: "nbsky-given" }, element("summary", {}, label));
    fold.addEventListener("toggle", () => fold.append(this.#shown(label, this.exercise.texts[name]!)), { once: true });
    return fold;
  }

  /** A teacher's own words may be Markdown, and notes may follow them. */
  #feedback() {
    const { verdict, state } = this.exercise;
    const score = verdict?.score && !verdict.passed ? `${Math.round(100 * verdict.score)}% of the way. ` : "";
    if (verdict?.mistake === undefined) return [score + (verdict?.feedback ?? "")];
    const notes = verdict.feedback.slice(state.values._mistakes[verdict.mistake].words.length);
    return [score, this.#prose(state.values._prose.mistakes[verdict.mistake]), notes];
  }

  #refresh() {
    const { verdict, state, host, showsCheck } = this.exercise;
    const { source, _editor: bundle } = state.values;
    const { hints } = state.values._prose;
    const { hint, solution, miss } = this.#buttons;
    const opened = this.#hints.childElementCount;
    this.#editor.text = source;
    void this.#editor.upgrade(host, bundle);
    if (verdict) this.#editor.mark(verdict.errors.filter((error) => error.source === this.exercise.inspects.text));
    Object.assign(hint, { hidden: !hints.length, disabled: opened === hints.length });
    hint.textContent = hint.disabled ? "No more hints" : `Hint ${opened + 1} of ${hints.length}`;
    solution.textContent = this.#solution.firstChild ? "Hide the solution" : "Show the solution";
    miss.hidden = !verdict?.check || verdict.passed;
    miss.textContent = showsCheck ? "Show the live pictures" : "Show the check that failed";
    this.#caption.textContent = showsCheck && verdict?.check ? `The check that failed: ${details(verdict.check)}` : "";

    const outcome = !verdict ? "waiting" : verdict.score === null ? "unmarked" : verdict.passed ? "passed" : "failed";
    const word = { passed: "\u2713 Passed", failed: "Not yet", waiting: "Checking\u2026", unmarked: "No mark" }[
      outcome
    ];
    this.#result.dataset.state = outcome;
    this.#result.replaceChildren(element("strong", {}, word), element("span", {}, ...this.#feedback()));
  }

  #openHint() {
    const opened = this.#hints.childElementCount;
    this.#hints.append(this.#prose(this.exercise.state.values._prose.hints[opened], `Hint ${opened + 1}.`));
    this.#refresh();
  }

  #toggleSolution() {
    if (this.#solution.firstChild) {
      this.#solution.replaceChildren();
    } else {
      const note = this.#prose("<p>Any code that draws the same picture passes.</p>", "One solution.");
      this.#solution.append(note, this.#shown("The solution", this.exercise.state.values.solution));
    }
    this.#refresh();
  }
}
