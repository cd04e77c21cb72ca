// The answers on one desk of a site, by the site's present exercises.

import type { Place } from "../platform/host";
import { alike, distinct, type Entry, newId, settle, stamped, textsOf } from "../work/entries";
import type { Answer } from "../work/handin";
import { browserShelf, type Shelf } from "../work/shelves";

/** What teaching/site/pages.py says of an exercise. `widgets` is the address of its lesson's widgets. */
export type Listed = Record<"id" | "key" | "name" | "code" | "starter" | "widgets", string> & { points: number };

/** The answer to an exercise: by its key, or else the latest from before it was reworded. */
export function answerTo<Found extends Answer>({ key, code, name }: Listed, answers: [string, Found][]) {
  const reworded = answers.filter(([, each]) => each.code === code && each.name === name);
  reworded.sort(([, a], [, b]) => (b.time ?? 0) - (a.time ?? 0));
  return (answers.find(([other]) => other === key) ?? reworded[0])?.[1];
}

export class Answers {
  #shelf: Shelf;

  constructor(
    readonly place: Place,
    readonly exercises: Listed[],
  ) {
    this.#shelf = browserShelf("answers", place);
  }

  get entries() {
    return this.#shelf.keys().flatMap((key): [string, Entry][] => {
      const entry = settle(this.#shelf.copies(key));
      return entry ? [[key, entry]] : [];
    });
  }

  /** All but the starters. Answers to exercises that have since been changed or removed are among them. */
  get all(): [string, Entry][] {
    const { entries, exercises } = this;
    const listed = exercises.flatMap((each): [string, Entry][] => {
      const entry = answerTo(each, entries);
      return entry && entry.source !== each.starter ? [[each.key, { ...entry, name: each.name, code: each.code }]] : [];
    });
    return [...listed, ...entries.filter((pair) => !exercises.some((each) => answerTo(each, [pair])))];
  }

  /** Take in another storage's copy of an entry. */
  merge(key: string, entry: Entry) {
    this.#shelf.put(key, settle([...this.#shelf.copies(key), entry]));
  }

  /**
   * Take in answers from a file or another desk. The newer code shows, and the other is put aside.
   * Returns what became of each.
   */
  take(answers: [string, Answer & Pick<Entry, "earlier">][]) {
    const { entries, exercises } = this;
    return answers.flatMap(([given, answer]) => {
      const exercise = exercises.find((each) => answerTo(each, answers) === answer);
      const { key = given, name, code, starter } = { ...answer, ...exercise };
      const here = exercise ? answerTo(exercise, entries) : entries.find(([other]) => other === key)?.[1];
      if (!key) return [];
      const { source, time = Date.now(), earlier } = answer;
      const theirs = { source, time, earlier, began: here?.began ?? time };
      const stays = here && (alike(here.source, source) || (here.time > time && here.source !== starter));
      const front = stays ? here : theirs;
      const texts = distinct([...(here ? textsOf(here) : []), ...textsOf(theirs)], [front.source, starter]);
      this.#shelf.put(key, { ...front, name, code, earlier: texts, seen: stamped([newId(), 1], here ? [here] : []) });
      if (!exercise) return "unknown" as const;
      const differs = here && here.source !== starter && !alike(here.source, source);
      return !differs ? ("opened" as const) : stays ? ("older" as const) : ("newer" as const);
    });
  }
}
