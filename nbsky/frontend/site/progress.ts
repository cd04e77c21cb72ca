// A student's answers on a site: how far they are, handing them in, and taking them to another computer.

import { button, div, element } from "../platform/dom";
import { openButton, textOf } from "../work/bar";
import { type Answer, handInForm, MAX_FILE, readAnswers, rememberStudent, studentAt } from "../work/handin";
import { browserShelf, type Kept, type Shelf } from "../work/shelves";

/** What teaching/site/widgets.py says of an exercise. */
export interface Listed extends Record<"id" | "key" | "name" | "code" | "starter", string> {
  /** Its present code, if it is on this page. */
  read?: () => string;
}

/** What the index and a lesson tell each other. */
interface Note {
  answers: [string, Kept][];
  student: string;
  forget?: boolean;
}

export class Progress {
  #shelf: Shelf;
  /** The lessons, loaded out of sight. */
  #frames: HTMLIFrameElement[] = [];

  constructor(
    readonly place: string,
    readonly exercises: Listed[],
  ) {
    this.#shelf = browserShelf("answers", place);
  }

  #find<Found extends Answer>({ key, code, name }: Listed, answers: [string, Found][]) {
    const isReworded = ([, answer]: [string, Found]) => answer.code === code && answer.name === name;
    return (answers.find(([other]) => other === key) ?? answers.find(isReworded))?.[1];
  }

  /** The code on screen counts, even where nothing can be kept. */
  #answers() {
    const all = this.#shelf.all();
    return this.exercises.flatMap((each): [string, Kept][] => {
      const kept = this.#find(each, all);
      const source = each.read?.() ?? kept?.source ?? each.starter;
      const known = kept?.source === source ? kept : { time: Date.now() };
      return source === each.starter ? [] : [[each.key, { ...known, source, name: each.name, code: each.code }]];
    });
  }

  show() {
    const answers = new Map(this.#answers());
    const stateOf = (key: string) => (answers.get(key)?.score === 1 ? "passed" : answers.has(key) ? "started" : "");
    for (const chip of document.querySelectorAll<HTMLElement>("[data-exercise]")) {
      chip.dataset.state = stateOf(chip.dataset.exercise!);
      chip.title = { passed: "Passed", started: "Started" }[chip.dataset.state] ?? "Not started";
    }
    const passed = this.exercises.filter(({ key }) => stateOf(key) === "passed").length;
    const { length } = this.exercises;
    document.getElementById("progress")!.textContent = length ? `${passed} of ${length} passed` : "";
  }

  handIn(title: string) {
    const { place } = this;
    const remember = (student: string) => rememberStudent(place, student);
    return handInForm({ title, student: studentAt(place), remember, answers: () => this.#answers() });
  }

  /** For the index: carrying on from a file, and leaving a shared computer. */
  tools(onChange: () => void) {
    const said = element("span", { className: "note", role: "status" });
    const say = (text = "") => void (said.textContent = text);
    const open = async (file: File) => {
      const { student, answers } = readAnswers(await textOf(file, MAX_FILE), file.name);
      const count = this.exercises.filter((each) => this.#take(each, this.#find(each, answers))).length;
      if (count && student) rememberStudent(this.place, student);
      say(count ? `Opened ${count} of your answers.` : `${file.name} has no answer that could be kept for this site.`);
      this.#tell();
      onChange();
    };
    const forget = () => {
      if (!confirm("Forget all your work on this site? Download your answers first.")) return;
      this.#hear({ answers: [], student: "", forget: true });
      this.#tell(true);
      say("Your work is gone from this browser.");
      onChange();
    };
    const note = "Your work is kept in this browser only. The same file takes it to another computer.";
    const buttons = [...openButton("Open my answers", open, say), button("Forget my work here", forget)];
    return [element("p", { className: "note" }, note), div("", ...buttons, said)];
  }

  /** The code that it replaces is put aside. */
  #take(exercise: Listed, answer?: Answer) {
    const { key, name, code, starter } = exercise;
    const kept = this.#find(exercise, this.#shelf.all());
    if (!answer || answer.source === kept?.source) return Boolean(answer);
    const earlier = [kept?.source ?? starter, ...(kept?.earlier ?? [])].filter((source) => source !== starter);
    return this.#shelf.put(key, { source: answer.source, time: Date.now(), name, code, earlier });
  }

  /** Firefox gives each file on a disk a storage of its own. So there the index asks the lessons for theirs. */
  gather(pages: string[]) {
    addEventListener("message", ({ source, data }) => {
      if (!this.#frames.some(({ contentWindow }) => contentWindow === source)) return;
      this.#hear(data);
      this.show();
    });
    const onload = (event: Event) => this.#tell(false, [event.target as HTMLIFrameElement]);
    this.#frames = pages.map((page) => element("iframe", { src: `${page}#work`, hidden: true, onload }));
    document.body.append(...this.#frames);
  }

  /** The lesson's half of `gather`. */
  answerIndex() {
    addEventListener("message", ({ source, data }) => {
      if (source !== parent) return;
      this.#hear(data);
      parent.postMessage(this.#note(), "*"); // A file's origin has no name.
    });
  }

  #note(forget = false): Note {
    return { answers: this.#shelf.all(), student: studentAt(this.place), forget };
  }

  #tell(forget = false, frames = this.#frames) {
    for (const frame of frames) frame.contentWindow?.postMessage(this.#note(forget), "*");
  }

  #hear({ answers, student, forget }: Note) {
    if (forget) {
      for (const shelf of [this.#shelf, browserShelf("shaders", this.place)]) {
        for (const [key] of shelf.all()) shelf.put(key);
      }
      rememberStudent(this.place, "");
    }
    const own = new Map(this.#shelf.all());
    const isNewer = (kept: Kept, other?: Kept) =>
      !other || kept.time > other.time || (kept.time === other.time && other.score === undefined);
    for (const [key, kept] of answers) if (isNewer(kept, own.get(key))) this.#shelf.put(key, kept);
    if (student && !studentAt(this.place)) rememberStudent(this.place, student);
  }
}
