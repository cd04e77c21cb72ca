// What surrounds an exercise's pictures: the prompt, the result, the editor, and help on request.

import { Editor } from "../../shader/editor/editor.js";
import { ErrorList } from "../../shader/editor/errors.js";
import { addStyle, element } from "../../stage/dom.js";
import css from "./exercise.css";
import { download } from "./handin.js";

/** A teacher's words stay text. Only `backticks` mean anything: they mark code. */
function prose(title, text) {
  const paragraph = element("div", "nbsky-prose");
  if (title) paragraph.append(element("strong", "", title), " ");
  paragraph.append(
    ...text
      .trim()
      .split(/`([^`\n]+)`/)
      .map((piece, i) => (i % 2 ? element("code", "", piece) : piece)),
  );
  return paragraph;
}

const button = (text, onclick) => Object.assign(element("button", "", text), { type: "button", onclick });

/**
 * @param {import("./exercise.js").default} stage The exercise.
 * @param {HTMLElement} host Gets its name and prompt.
 */
export function fillBrief(stage, host) {
  addStyle(css);
  host.replaceChildren(element("h4", "", stage.get("name")), prose("", stage.get("prompt")));
}

/** One view's editor and buttons. */
export class Desk {
  #result = Object.assign(element("div", "nbsky-result"), { role: "status" });
  #hints = element("div", "nbsky-hints");
  #solution = element("div", "nbsky-solution");
  #buttons = {
    hint: button("", () => this.#openHint()),
    solution: button("", () => this.#toggleSolution()),
    restart: button("", () => this.#restart()),
    save: button("Save to a file", () => this.#save()),
  };
  /** The code that "Start again" put aside, until there are new edits. */
  #discarded = null;
  #verdict;

  /**
   * @param {import("./exercise.js").default} stage The exercise.
   * @param {HTMLElement} host Its element.
   * @param {AbortSignal} signal Aborts when it is removed.
   */
  constructor(stage, host, signal) {
    addStyle(css);
    this.stage = stage;
    this.editor = new Editor({ label: "Your code", onChange: (text) => stage.edit(text) });
    this.errors = new ErrorList({ onPick: ({ line }) => this.editor.goTo(line) });
    const actions = element("div", "nbsky-actions");
    actions.append(...Object.values(this.#buttons));
    // JupyterLab would take Enter and the space bar from a focused button, and a click's focus too.
    actions.dataset.lmSuppressShortcuts = "true";
    actions.addEventListener("mousedown", (event) => event.stopPropagation());
    // Errors come and go as the editor loses focus. Above the buttons, they would move one from under a click.
    host.replaceChildren(this.#result, this.editor.element, actions, this.errors.element, this.#hints, this.#solution);

    // The editor holds typing back for a moment, which must not be lost with the page or the output.
    addEventListener("pagehide", () => this.editor.flush(), { signal });
    signal.addEventListener("abort", () => this.editor.flush());
    stage.listen(stage.model, "change:source change:_verdict change:_program", () => this.#refresh(), signal);
    this.#refresh();
  }

  #refresh() {
    const { stage, editor } = this;
    const { hint, solution, restart } = this.#buttons;
    const [source, hints, opened] = [stage.get("source"), stage.get("hints"), this.#hints.childElementCount];
    editor.text = source;
    const untouched = source === stage.get("starter");
    if (!untouched) this.#discarded = null;
    Object.assign(hint, { hidden: !hints.length, disabled: opened === hints.length });
    hint.textContent = hint.disabled ? "No more hints" : `Hint ${opened + 1} of ${hints.length}`;
    solution.textContent = this.#solution.firstChild ? "Hide the solution" : "Show the solution";
    restart.textContent = this.#discarded === null ? "Start again" : "Bring my code back";
    restart.disabled = untouched && this.#discarded === null;
    if (this.#verdict !== stage.verdict) this.#announce((this.#verdict = stage.verdict));
  }

  #announce(verdict) {
    const state = verdict ? (verdict.passed ? "passed" : "failed") : "waiting";
    const word = { passed: "\u2713 Passed", failed: "Not yet", waiting: "Checking\u2026" }[state];
    const score = state === "failed" && verdict.score ? `${Math.round(100 * verdict.score)}% right. ` : "";
    this.#result.dataset.state = state;
    this.#result.replaceChildren(element("strong", "", word), element("span", "", score + (verdict?.feedback ?? "")));
    if (!verdict) return;
    const errors = verdict.errors.map((error) => ({
      ...error,
      stage: error.source === "common" ? "common" : "Your code",
    }));
    this.errors.show(errors);
    this.editor.mark(errors.filter(({ source }) => source !== "common"));
  }

  #openHint() {
    const opened = this.#hints.childElementCount;
    this.#hints.append(prose(`Hint ${opened + 1}.`, this.stage.get("hints")[opened]));
    this.#refresh();
  }

  #toggleSolution() {
    if (this.#solution.firstChild) {
      this.#solution.replaceChildren();
    } else {
      const shown = new Editor({ label: "The solution", onChange() {} });
      shown.text = this.stage.get("solution").trimEnd();
      shown.element.querySelector("textarea").readOnly = true;
      this.#solution.append(prose("One solution.", "Any code that draws the same picture passes."), shown.element);
    }
    this.#refresh();
  }

  #restart() {
    const { stage } = this;
    this.editor.flush();
    const discarded = this.#discarded;
    this.#discarded = discarded === null ? stage.get("source") : null;
    stage.edit(discarded ?? stage.get("starter"));
  }

  #save() {
    const { stage } = this;
    this.editor.flush();
    const { score = null, passed = null } = stage.verdict ?? {};
    download(stage.get("source"), { name: stage.get("name"), exercise: stage.get("_key"), score, passed });
  }
}
