// How far a student is on a site, and the form that hands all of their work in.

import { element } from "../platform/dom";
import { handInForm } from "../work/handin";
import { noteDownload, rememberStudent, studentAt, wasDownloaded } from "../work/places";
import { Answers, type Listed } from "./answers";
import type { Desks } from "./desks";
import { markStored } from "./host";

export class Progress {
  readonly #reminder = element("p", { className: "note" });
  /** Each exercise's key and code that this page has had marked. */
  #tried = new Set<string>();

  /** `counted` are the exercises of this page, or for the index all of them. */
  constructor(
    readonly desks: Desks,
    readonly title: string,
    readonly exercises: Listed[],
    readonly counted: Listed[],
  ) {
    document.getElementById("hand-in")?.append(this.handIn(), this.#reminder);
  }

  get answers() {
    return new Answers(this.desks.placeOf(), this.exercises);
  }

  show() {
    const { all, place } = this.answers;
    const answers = new Map(all);
    const stateOf = (key: string) => (answers.get(key)?.score === 1 ? "passed" : answers.has(key) ? "started" : "");
    for (const chip of document.querySelectorAll<HTMLElement>("[data-exercise]")) {
      chip.dataset.state = stateOf(chip.dataset.exercise!);
      chip.title = { passed: "Passed", started: "Started" }[chip.dataset.state] ?? "Not started";
    }
    const passed = this.counted.filter(({ key }) => stateOf(key) === "passed").length;
    const { length } = this.counted;
    document.getElementById("progress")!.textContent = length ? `${passed} of ${length} passed` : "";
    const isAtRisk = all.length > 0 && !wasDownloaded("answers", place);
    const advice = isAtRisk ? "You have not downloaded it yet." : "The file also takes it to another computer.";
    const { keeper } = place;
    const own = `Your work is kept in this browser only, and a browser may clear it. ${advice}`;
    const kept =
      "Your work and your score go to your course by themselves. A file is only needed if your teacher asks.";
    this.#reminder.textContent = !keeper ? own : keeper.isSafe ? kept : keeper.words;
    this.#reminder.classList.toggle("warning", keeper ? !keeper.isSafe : isAtRisk);
    const name = document.querySelector<HTMLInputElement>("#hand-in input")!;
    if (name && name !== document.activeElement && studentAt(place)) name.value = studentAt(place);
  }

  /** Mark the answers that have no mark, such as those from a file, one at a time. */
  async markAll(engine: string) {
    const { all, place } = this.answers;
    const answers = new Map(all);
    for (const exercise of this.exercises) {
      const answer = answers.get(exercise.key);
      const work = `${place.name} ${exercise.key} ${answer?.source}`;
      if (!answer || answer.score !== undefined || this.#tried.has(work)) continue;
      this.#tried.add(work);
      await markStored(engine, exercise, place);
      this.show();
    }
  }

  /** Every such form on a site gives the same file. */
  handIn() {
    const { answers } = this;
    const { place } = answers;
    return handInForm({
      title: this.title,
      student: studentAt(place),
      remember: (student) => rememberStudent(place, student),
      answers: () => answers.all,
      onDownload: () => {
        noteDownload("answers", place);
        this.show();
      },
    });
  }
}
