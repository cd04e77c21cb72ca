// What is around an exercise's pictures: the prompt, the result, the editor, and help. It is in the editor's bundle.

import type { View } from "../../runtime/view";
import { button, div, element, span } from "../../platform/dom";
import { Editor } from "../../ui/editor";
import type { Exercise } from "./exercise";
import { exerciseBar } from "./files";
import type { Check } from "./score";

/** A teacher's words stay text. Only `backticks` mean anything: they mark code. */
function prose(text: string, title?: string) {
  const parts = text.trim().split(/`([^`\n]+)`/);
  const pieces = parts.map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
  return div("nbsky-prose", ...(title ? [element("strong", {}, title), " "] : []), ...pieces);
}

function caption({ trial: { size, time, delta, uniforms }, frames }: Check) {
  const moment = frames > 1 ? `frame ${frames} at ${Math.round(1 / delta)} fps` : `${time} s`;
  const settings = Object.entries(uniforms).map(([name, value]) => `${name} ${value}`.replace(/(\.\d\d)\d+/g, "$1"));
  return `The check that failed: ${[`${size.width} × ${size.height}`, moment, ...settings].join(", ")}`;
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
    const { name, prompt } = exercise.state.values;
    const [bar, handIn] = exerciseBar(exercise, this.#editor, signal);
    const actions = div("nbsky-actions", ...Object.values(this.#buttons));
    brief.append(element("h4", {}, name), prose(prompt));
    const inspect = exercise.inspection.button(signal);
    inspect.append("Inspect");
    inspect.addEventListener("click", () => exercise.showCheck(false));
    rest.append(
      div("nbsky-above", this.#result, inspect),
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

  #refresh() {
    const { verdict, state, host, showsCheck } = this.exercise;
    const { source, hints, _editor: bundle } = state.values;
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
    this.#caption.textContent = showsCheck && verdict?.check ? caption(verdict.check) : "";

    const outcome = !verdict ? "waiting" : verdict.score === null ? "unmarked" : verdict.passed ? "passed" : "failed";
    const word = { passed: "\u2713 Passed", failed: "Not yet", waiting: "Checking\u2026", unmarked: "No mark" }[
      outcome
    ];
    const score = outcome === "failed" && verdict?.score ? `${Math.round(100 * verdict.score)}% of the way. ` : "";
    this.#result.dataset.state = outcome;
    this.#result.replaceChildren(element("strong", {}, word), element("span", {}, score + (verdict?.feedback ?? "")));
  }

  #openHint() {
    const opened = this.#hints.childElementCount;
    this.#hints.append(prose(this.exercise.state.values.hints[opened], `Hint ${opened + 1}.`));
    this.#refresh();
  }

  #toggleSolution() {
    const { state, host } = this.exercise;
    if (this.#solution.firstChild) {
      this.#solution.replaceChildren();
    } else {
      const shown = new Editor({ label: "The solution" }, this.signal);
      shown.text = state.values.solution.trimEnd();
      void shown.upgrade(host, state.values._editor);
      this.#solution.append(prose("Any code that draws the same picture passes.", "One solution."), shown.element);
    }
    this.#refresh();
  }
}
