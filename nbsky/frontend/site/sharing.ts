// The index's tools for a student who moves between computers, or shares one.

import { button, div, element } from "../platform/dom";
import { openButton, textOf } from "../work/bar";
import { MAX_FILE, readAnswers } from "../work/handin";
import { noteDownload, rememberStudent, studentAt } from "../work/places";
import { Answers, answerTo } from "./answers";
import type { Progress } from "./progress";

const counted = (count: number) => `${count} ${count === 1 ? "answer" : "answers"}`;
const isSameName = (a: string, b: string) => a.localeCompare(b, undefined, { sensitivity: "accent" }) === 0;

function report(outcomes: ReturnType<Answers["take"]>) {
  const [older, newer, unknown] = ["older", "newer", "unknown"].map(
    (kind) => outcomes.filter((each) => each === kind).length,
  );
  return [
    `Opened ${outcomes.length - unknown} of your answers.`,
    older && `For ${older} of them this browser has newer code, which stays.`,
    newer && `${newer} of them replaced older code.`,
    older + newer && "Bring my code back, under the exercise, has the other.",
  ]
    .filter(Boolean)
    .join(" ");
}

export class Sharing {
  #said = element("span", { className: "note", role: "status" });
  #others = element("ul", { className: "desks" });
  readonly elements: HTMLElement[];

  constructor(
    readonly progress: Progress,
    readonly onChange: () => void,
  ) {
    const say = (text = "") => void (this.#said.textContent = text);
    const open = openButton("Open my answers", (file) => this.#open(file), say);
    this.elements = [
      div(
        "",
        ...open,
        button("Forget my work here", () => this.#forget()),
        this.#said,
      ),
      this.#others,
    ];
  }

  #done(text: string) {
    this.#said.textContent = text;
    this.onChange();
  }

  /** Work that is not known to be the same student's is left on its own desk. */
  async #open(file: File) {
    const { desks, exercises } = this.progress;
    const { student, answers } = readAnswers(await textOf(file, MAX_FILE), file.name);
    if (!exercises.some((each) => answerTo(each, answers)))
      throw new Error(`${file.name} has no answer for this site.`);
    const { current, all } = desks.register;
    const isUsed = this.progress.answers.entries.length > 0 || studentAt(desks.placeOf());
    const own = student && [current, ...all].find((desk) => isSameName(studentAt(desks.placeOf(desk)), student));
    if (student && own !== current && (own !== undefined || isUsed)) desks.change(own);
    const place = desks.placeOf();
    if (student) rememberStudent(place, student);
    noteDownload("answers", place);
    this.#done(report(this.progress.answers.take(answers)));
  }

  #forget() {
    const { desks } = this.progress;
    if (!confirm("Forget all your work on this site? Download your answers first.")) return;
    desks.change(undefined, desks.register.current);
    this.#done("Your work is gone from this browser.");
  }

  /** List the other desks that have work on them. */
  show() {
    const { desks, exercises } = this.progress;
    const { current, all } = desks.register;
    const rows = all.flatMap((desk) => {
      const place = desks.placeOf(desk);
      const [{ entries }, student] = [new Answers(place, exercises), studentAt(place)];
      if (desk === current || !entries.length) return [];
      const whose = `${counted(entries.length)} ${student ? `by ${student}` : "with no name"}`;
      const use = button("Switch to them", () => {
        desks.change(desk);
        this.#done(`Switched to ${whose}.`);
      });
      const add = button("Add them to mine", () => this.#done(report(this.progress.answers.take(entries))));
      const forget = button("Forget them", () => {
        if (!confirm(`Forget ${whose}?`)) return;
        desks.change(current, desk);
        this.#done("They are gone from this browser.");
      });
      return element("li", {}, element("span", {}, `Kept apart from yours: ${whose}.`), use, add, forget);
    });
    this.#others.replaceChildren(...rows);
  }
}
