// The files that students hand in. teaching/handin.py reads and writes the same, and
// docs/teaching/formats.md describes them.

import { copyBox } from "../ui/copy-box";
import { download, element, isSandboxed, span } from "../platform/dom";
import { SETTLING } from "../platform/host";
import type { Entry } from "./entries";
import { attempt } from "./storage";

const VERSION = 1;
const MARK = "\n// nbsky-answer ";
/** A notebook may be large, with its pictures. */
export const MAX_FILE = 100_000_000;

export type Answer = Pick<Entry, "source" | "name" | "code"> & { time?: number };

const stemOf = (words: string) => (words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 80);

/**
 * Download some text. The browser numbers the file or asks, rather than overwrite one. A page cannot tell whether
 * that worked, so this returns an element that offers the same text to copy.
 */
export function saveText(text: string, words: string, suffix: string) {
  const name = `${stemOf(words) || "answer"}${suffix}`;
  download(new Blob([text], { type: "application/octet-stream" }), name);
  const open = isSandboxed();
  const why = open ? "This page may not be allowed to download." : "No download?";
  const summary = element("summary", {}, `${why} Copy this into a file called ${name}`);
  return element("details", { className: "nbsky-to-copy", open }, summary, copyBox(text, name));
}

/** One answer: its GLSL, then a comment line of JSON. */
export function saveAnswer(source: string, facts: { name?: string; exercise: string; [fact: string]: unknown }) {
  const words = stemOf(facts.name ?? "") || `exercise-${facts.exercise.slice(0, 6)}`;
  return saveText(`${source}${MARK}${JSON.stringify({ version: VERSION, ...facts })}\n`, words, ".glsl");
}

function checkVersion(facts: { version?: unknown } | undefined, file: string) {
  if (typeof facts?.version !== "number") throw new Error(`${file} is damaged, or holds no answers.`);
  if (facts.version > VERSION) throw new Error(`${file} is from a later nbsky.`);
}

/** The answers in a hand-in, a notebook or an answer file, by exercise. Plain GLSL has the key "". */
export function readAnswers(text: string, file: string): { student?: string; answers: [string, Answer][] } {
  if (text.trimStart().startsWith("{")) {
    const whole = attempt(() => JSON.parse(text));
    const part = (whole?.metadata ?? whole)?.nbsky;
    checkVersion(part, file);
    const given = Object.entries<Answer>(part.answers ?? {}).filter(([, each]) => typeof each?.source === "string");
    const answers = given.map(([key, { source, name, code, time }]): [string, Answer] => {
      return [key, { source, name, code, time: Number(time) || undefined }];
    });
    return { student: typeof part.student === "string" ? part.student.trim() : undefined, answers };
  }
  const at = text.lastIndexOf(MARK);
  if (at < 0) return { answers: [["", { source: text }]] };
  const [line, ...rest] = text.slice(at + MARK.length).split("\n");
  const facts = attempt(() => JSON.parse(line));
  checkVersion(facts, file);
  const below = rest.join("\n");
  const source = text.slice(0, at) + (below.trim() ? `\n${below}` : "");
  return { answers: [[facts.exercise ?? "", { source, name: facts.name, code: facts.code }]] };
}

export interface HandIn {
  /** What is handed in, for the file's name. */
  title: string;
  student: string;
  remember(student: string): void;
  /** Undefined while some have yet to arrive. */
  answers(): [string, Answer][] | undefined;
  onDownload(): void;
}

/** Asks for the student's name, and downloads their answers as one file. */
export function handInForm(what: HandIn, label = "Download my answers") {
  const name = element("input", { required: true, pattern: ".*\\S.*", autocomplete: "name", value: what.student });
  const said = span("nbsky-where");
  said.role = "status";
  const send = element("button", {}, label);
  const form = element("form", { className: "nbsky-hand-in" }, element("label", {}, "Your name", name), send, said);
  name.onchange = () => what.remember(name.value.trim());
  // Not on submit, which never comes in a sandbox. Enter in the field clicks the button too.
  send.onclick = (event) => {
    event.preventDefault();
    if (!form.reportValidity()) return;
    form.querySelector("details")?.remove();
    const student = name.value.trim();
    what.remember(student);
    dispatchEvent(new Event(SETTLING));
    const answers = what.answers()?.map(([key, { source, name, code, time }]) => [key, { source, name, code, time }]);
    said.textContent = answers ? "There are no answers yet." : "The kernel is busy. Try again when its cells have run.";
    if (!answers?.length) return;
    what.onDownload();
    dispatchEvent(new Event(SETTLING)); // The reminders go.
    const file = { nbsky: { version: VERSION, student, answers: Object.fromEntries(answers) } };
    form.append(saveText(`${JSON.stringify(file, null, 1)}\n`, `${student} ${what.title}`, ".nbsky.json"));
    said.textContent = `${answers.length} ${answers.length > 1 ? "answers" : "answer"}. Give the file to your teacher.`;
  };
  return form;
}
