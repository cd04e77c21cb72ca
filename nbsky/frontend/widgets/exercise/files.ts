// The bar under an exercise's editor: opening an answer, saving one, and handing in. It is in the editor's bundle.

import { button, div } from "../../platform/dom";
import type { Editor } from "../../ui/editor";
import { textOf, workBar } from "../../work/bar";
import { type Answer, handInForm, MAX_FILE, readAnswers, rememberStudent } from "../../work/handin";
import { saveAnswer, studentAt } from "../../work/handin";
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

/** Hands in all the answers of the notebook, the site or the page. */
function handIn(work: Work) {
  const { notebook, site } = work.owner.host;
  const path = notebook?.path ?? (site ? "" : decodeURIComponent(location.pathname));
  return handInForm({
    title: path.replace(/^.*\/|\.\w+$/g, ""),
    student: String(notebook?.read().student ?? studentAt(work.place)),
    remember: (student) => (notebook ? notebook.write({ student }) : rememberStudent(work.place, student)),
    answers() {
      // The code on screen counts, even if Python has set it.
      const { key, name, code } = work.origin;
      const source = work.owner.read();
      const others = (work.notebook ?? work.browser).all().filter(([other]) => other !== key);
      return source === work.owner.starter ? others : [...others, [key, { source, name, code, time: Date.now() }]];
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
      const { source } = answerTo(work, answers, file.name);
      if (source.length > 1e6) throw new Error(`${file.name} is over 1 MB, too large to be code.`);
      work.replace(source, true);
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
    place.replaceChildren(handIn(work));
    place.querySelector("input")!.focus();
  });
  return [workBar(work, files, signal, toggle), place];
}
