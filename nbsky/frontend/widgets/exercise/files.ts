// The bar under an exercise's editor: opening an answer, saving one, and handing in. It is in the editor's bundle.

import { button, div } from "../../platform/dom";
import type { Editor } from "../../ui/editor";
import { textOf, workBar } from "../../work/bar";
import { type Answer, handInForm, MAX_FILE, readAnswers, saveAnswer } from "../../work/handin";
import { noteDownload, rememberStudent, studentAt } from "../../work/places";
import { grewFrom, type Work } from "../../work/work";
import type { Exercise } from "./exercise";

/** As teaching/handin.py's `find`. */
function answerTo({ origin }: Work, answers: [string, Answer][], file: string) {
  const tests: ((key: string, answer: Answer) => unknown)[] = [
    (key) => key === origin.key || !key,
    (_, { name }) => name && name === origin.name,
    (_, { code }) => code === origin.code,
    (_, { code, name, source }) => !code && !name && grewFrom(origin, source),
  ];
  for (const test of tests) {
    const found = answers.filter(([key, answer]) => test(key, answer)).map(([, answer]) => answer);
    if (found.length) return found.sort((a, b) => (b.time ?? 0) - (a.time ?? 0))[0];
  }
  const other = answers.length === 1 && (answers[0][1].name || "another exercise");
  throw new Error(other ? `${file} answers ${other}, not this one.` : `${file} has no answer to this exercise.`);
}

/** Hands in all the answers of the notebook or the page. */
function handIn({ edits: { work }, host, state, model }: Exercise) {
  const { notebook } = host;
  const { place, origin } = work;
  // Without the notebook's file, only the kernel may have the other outputs' answers.
  const asksKernel = model.live && !notebook;
  const before = state.values._all_kept;
  if (asksKernel) model.send({ type: "all_kept" });
  return handInForm({
    title: (notebook?.path ?? (host.isFramed ? "" : decodeURIComponent(location.pathname))).replace(
      /^.*\/|\.\w+$/g,
      "",
    ),
    student: String(notebook?.read().student ?? (place ? studentAt(place) : "")),
    remember: (student) => (notebook ? notebook.write({ student }) : place && rememberStudent(place, student)),
    onDownload: () => place && noteDownload("answers", place),
    answers() {
      if (asksKernel && state.values._all_kept === before) return undefined;
      const shelves = notebook ? [work.notebook] : [work.browser, work.kernel];
      const keys = [...shelves.flatMap((shelf) => shelf?.keys() ?? []), origin.key];
      const answers = new Map<string, Answer | undefined>(keys.map((key) => [key, work.entryOf(key)]));
      // The code on screen counts if Python has set it.
      const { source, starter, _edited: edited } = state.values;
      if (edited === null && source !== starter) answers.set(origin.key, { ...origin, source, time: Date.now() });
      return [...answers].filter((pair): pair is [string, Answer] => Boolean(pair[1]));
    },
  });
}

/** The bar, and the place under it that the hand-in form opens in. */
export function exerciseBar(exercise: Exercise, editor: Editor, signal: AbortSignal) {
  const { work } = exercise.edits;
  const files = {
    flush: () => editor.flush(),
    async open(file: File) {
      const { answers } = readAnswers(await textOf(file, MAX_FILE), file.name);
      const { source, time } = answerTo(work, answers, file.name);
      if (source.length > 1e6) throw new Error(`${file.name} is over 1 MB, too large to be code.`);
      const { entry, owner } = work;
      const isOlder = time && entry && time < entry.time && ![source, owner.starter].includes(owner.read());
      work.replace(source);
      const text = `${file.name} is older than the code that was here. Bring my code back returns to that.`;
      if (isOlder) exercise.messages.set("file", [{ text, warning: true }]);
    },
    save() {
      const { key, name, code } = work.origin;
      const { score = null, passed } = exercise.verdict ?? {};
      return saveAnswer(work.owner.read(), {
        name,
        exercise: key,
        code,
        score,
        passed: score === null ? null : passed,
      });
    },
  };
  const place = div("");
  place.hidden = true;
  const toggle = button("Hand in", () => {
    place.hidden = !place.hidden;
    place.replaceChildren(exercise.host.handIn?.() ?? handIn(exercise));
    place.querySelector("input")!.focus();
  });
  return [workBar(work, files, signal, toggle), place];
}
