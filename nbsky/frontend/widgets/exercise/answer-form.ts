// What is under an exercise's pictures: the result, the editor, and help on request.

import { button, div, element } from "../../ui/dom";
import { Editor } from "../../ui/editor";
import type { Exercise } from "./exercise";
import { download } from "./handin";

/** A teacher's words stay text. Only `backticks` mean anything: they mark code. */
export function prose(text: string, title?: string) {
  const parts = text.trim().split(/`([^`\n]+)`/);
  const pieces = parts.map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
  return div("nbsky-prose", ...(title ? [element("strong", {}, title), " "] : []), ...pieces);
}

export class AnswerForm {
  #result = element("div", { className: "nbsky-result", role: "status" });
  #hints = div("nbsky-help");
  #solution = div("nbsky-help");
  #buttons = {
    hint: button("", () => this.#openHint()),
    solution: button("", () => this.#toggleSolution()),
    restart: button("", () => this.#restart()),
    save: button("Save to a file", () => this.#save()),
  };
  #editor: Editor;
  /** The code that "Start again" put aside, until there are new edits. */
  #discarded?: string;

  constructor(
    readonly exercise: Exercise,
    readonly signal: AbortSignal,
  ) {
    this.#editor = new Editor({ label: "Your code", onChange: (text) => exercise.edit(text) }, signal);
    exercise.errorPicked.add(({ line }) => this.#editor.goTo(line), signal);
    exercise.state.follow(["source", "_verdict", "_editor"], () => this.#refresh(), signal);
  }

  /** Errors come and go as the editor loses focus. Above the buttons, they would move one from under a click. */
  elements(messages: HTMLElement) {
    const actions = div("nbsky-actions", ...Object.values(this.#buttons));
    return [this.#result, this.#editor.element, actions, messages, this.#hints, this.#solution];
  }

  #refresh() {
    const { verdict, state, host } = this.exercise;
    const { source, starter, hints, _editor: bundle } = state.values;
    const { hint, solution, restart } = this.#buttons;
    const opened = this.#hints.childElementCount;
    this.#editor.text = source;
    void this.#editor.upgrade(host, bundle);
    if (verdict) this.#editor.mark(verdict.errors.filter((error) => error.source !== "common"));
    if (source !== starter) this.#discarded = undefined;
    Object.assign(hint, { hidden: !hints.length, disabled: opened === hints.length });
    hint.textContent = hint.disabled ? "No more hints" : `Hint ${opened + 1} of ${hints.length}`;
    solution.textContent = this.#solution.firstChild ? "Hide the solution" : "Show the solution";
    restart.textContent = this.#discarded === undefined ? "Start again" : "Bring my code back";
    restart.disabled = source === starter && this.#discarded === undefined;

    const outcome = verdict ? (verdict.passed ? "passed" : "failed") : "waiting";
    const word = { passed: "\u2713 Passed", failed: "Not yet", waiting: "Checking\u2026" }[outcome];
    const score = outcome === "failed" && verdict?.score ? `${Math.round(100 * verdict.score)}% right. ` : "";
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

  #restart() {
    this.#editor.flush();
    const { source, starter } = this.exercise.state.values;
    const discarded = this.#discarded;
    this.#discarded = discarded === undefined ? source : undefined;
    this.exercise.edit(discarded ?? starter);
  }

  #save() {
    this.#editor.flush();
    const { source, name, _key: key } = this.exercise.state.values;
    const { score = null, passed = null } = this.exercise.verdict ?? {};
    download(source, { name, exercise: key, score, passed });
  }
}
