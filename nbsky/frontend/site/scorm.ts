// A lesson inside a learning platform, by SCORM 1.2. The platform says who the student is, and keeps their work and score.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { fromBase64 } from "../platform/bundles";
import { element } from "../platform/dom";
import { type Keeper, type Place, SETTLING } from "../platform/host";
import { type Entry, settle } from "../work/entries";
import { rememberStudent, studentAt } from "../work/places";
import { browserShelf, type Kind } from "../work/shelves";
import { attempt } from "../work/storage";
import { Answers, type Listed } from "./answers";

type Call = "Initialize" | "GetValue" | "SetValue" | "Commit" | "Finish";
type Api = Record<`LMS${Call}`, (...texts: string[]) => unknown>;
type Stored = Partial<Record<Kind, Record<string, Entry<unknown>>>>;

/** The characters of `cmi.suspend_data` that every platform keeps. Some take more, and cut it later. */
const ROOM = 4096;
const FORMAT = "nbsky1:";
/** Milliseconds from a change to saving it, and to trying again. A browser lets a page that is closing send little. */
const [SOON, RETRY] = [500, 10_000];
/** The latest stamps, which tell a copy on the student's other computers that it has been taken in. */
const STAMPS = 4;
const KINDS = ["answers", "shaders"] as const;

const KEEP_FILE = "Download your answers with Hand in, and keep the file.";
const STATES = {
  saved: "Edits are saved to your course.",
  answersOnly: "Your answers are saved to your course. Your edits to the other shaders do not fit, and stay here.",
  tooLong: `Your work is too long for the course to keep, so its latest edits are only in this browser. ${KEEP_FILE}`,
  refused: `The course did not take your latest edits. They are in this browser, and will be sent again. ${KEEP_FILE}`,
  unreadable: `The course holds work that this page cannot read, and that is left as it is. ${KEEP_FILE}`,
  preview: `This is a preview, in which the course keeps nothing. ${KEEP_FILE}`,
  alone: `This page is not connected to a course, so no score is sent. ${KEEP_FILE}`,
};

/** It is in a window around this one, or around the one that opened that. Another site's cannot be looked into. */
function findApi(from: Window | null | undefined, mayOpen = true): Api | undefined {
  if (!from) return undefined;
  const api = attempt(() => (from as Window & { API?: Api }).API);
  return (
    api ?? (from.parent !== from ? findApi(from.parent, mayOpen) : mayOpen ? findApi(from.opener, false) : undefined)
  );
}

const packed = (stored: Stored) =>
  FORMAT + btoa(strFromU8(deflateSync(strToU8(JSON.stringify(stored)), { level: 9 }), true));

const unpacked = (text: string): Stored | undefined =>
  text.startsWith(FORMAT)
    ? attempt(() => JSON.parse(strFromU8(inflateSync(fromBase64(text.slice(FORMAT.length))))))
    : undefined;

export class Course implements Keeper {
  readonly place: Place;
  readonly notice = element("p", { id: "course", className: "note warning", role: "alert", hidden: true });
  #api = findApi(window);
  #state: keyof typeof STATES = "saved";
  /** What the platform has taken. */
  #sent = "";
  /** The answers as they were when the lesson opened. */
  readonly #opened: string;
  #timer?: ReturnType<typeof setTimeout>;

  /** `name` tells this lesson from all others. */
  constructor(
    name: string,
    readonly exercises: Listed[],
  ) {
    this.#call("Initialize", "");
    const [student, data] = ["core.student_id", "suspend_data"].map((name) => this.#call("GetValue", `cmi.${name}`));
    this.place = { name: `scorm:${name}:${encodeURIComponent(student)}`, keeper: this };
    const stored = data ? unpacked(data) : {};
    for (const kind of KINDS) {
      const shelf = browserShelf<unknown>(kind, { name: this.place.name });
      for (const [key, entry] of Object.entries(stored?.[kind] ?? {}))
        shelf.put(key, settle([...shelf.copies(key), entry]));
    }
    this.#opened = this.#sources;
    // It comes as "Lovelace, Ada".
    const called = this.#call("GetValue", "cmi.core.student_name").split(",").reverse().join(" ").trim();
    if (!studentAt(this.place)) rememberStudent(this.place, called);
    const isPreview = this.#call("GetValue", "cmi.core.lesson_mode") === "browse";
    this.#show(!student ? "alone" : isPreview ? "preview" : stored ? "saved" : "unreadable");
    if (!student || isPreview) return;
    this.changed();
    addEventListener("visibilitychange", () => document.hidden && this.#settle());
    addEventListener("pagehide", () => {
      this.#settle();
      this.#call("Finish", "");
    });
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  #call(name: Call, ...texts: string[]) {
    return String(attempt(() => this.#api?.[`LMS${name}`](...texts)) ?? "");
  }

  get words() {
    return STATES[this.#state];
  }

  get isSafe() {
    return this.#state === "saved" || this.#state === "answersOnly";
  }

  #show(state: keyof typeof STATES) {
    if (state === this.#state) return;
    this.#state = state;
    Object.assign(this.notice, { textContent: this.words, hidden: this.isSafe });
    dispatchEvent(new Event(SETTLING)); // The line under each editor follows.
  }

  changed() {
    if (this.#state !== "alone" && this.#state !== "preview") this.#timer ??= setTimeout(() => this.#save(), SOON);
  }

  #settle() {
    dispatchEvent(new Event(SETTLING)); // Editors hand over typing that they hold back.
    this.#save();
  }

  /** Code that has been put aside stays in the browser. */
  #entries(kind: Kind) {
    const shelf = browserShelf<unknown>(kind, this.place);
    const pairs = shelf.keys().flatMap((key) => {
      const entry = settle(shelf.copies(key));
      return entry
        ? [[key, { ...entry, earlier: undefined, slot: undefined, seen: entry.seen?.slice(0, STAMPS) }]]
        : [];
    });
    return Object.fromEntries(pairs.sort());
  }

  get #sources() {
    return JSON.stringify(new Answers(this.place, this.exercises).all.map(([key, { source }]) => [key, source]));
  }

  /** No score while an answer is waiting for its mark. */
  #result(): Record<string, string> {
    const answers = new Map(new Answers(this.place, this.exercises).all);
    const scores = this.exercises.map(({ key }) => (answers.has(key) ? answers.get(key)!.score : 0));
    if (scores.includes(undefined)) return {};
    const sum = (share: (at: number) => number) =>
      this.exercises.reduce((all, { points }, at) => all + points * share(at), 0);
    const [earned, most] = [sum((at) => scores[at]!), sum(() => 1)];
    const status = !scores.length ? "completed" : scores.every((score) => score === 1) ? "passed" : "incomplete";
    const raw = String(Math.round((10_000 * earned) / most) / 100);
    const score = { "core.score.min": "0", "core.score.max": "100", "core.score.raw": raw };
    const had = this.#call("GetValue", "cmi.core.score.raw");
    // Only looking lowers no score: the work that earned it may be on another computer, if it was too long.
    if (this.#sources === this.#opened && Number(had) > Number(raw)) return {};
    return { ...(most > 0 && (answers.size > 0 || had) && score), "core.lesson_status": status };
  }

  #save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [answers, shaders] = KINDS.map((kind) => this.#entries(kind));
    const forms = [packed({ answers, shaders }), packed({ answers })];
    const fitting = forms.findIndex(({ length }) => length <= ROOM);
    const isLeft = this.#state === "unreadable";
    const values = {
      ...(fitting >= 0 && !isLeft && { suspend_data: forms[fitting] }),
      ...this.#result(),
      "core.exit": "suspend",
    };
    if (JSON.stringify(values) !== this.#sent) {
      const replies = Object.entries(values).map(([name, value]) => this.#call("SetValue", `cmi.${name}`, value));
      const isTaken = [...replies, this.#call("Commit", "")].every((reply) => reply === "true");
      this.#sent = isTaken ? JSON.stringify(values) : "";
      if (!isTaken) this.#timer = setTimeout(() => this.#save(), RETRY);
    }
    if (!isLeft) this.#show(!this.#sent ? "refused" : (["tooLong", "saved", "answersOnly"] as const)[fitting + 1]);
  }
}
