// Changes to single tokens of a program, which leave every line where it was, so that errors keep their numbers.

import type { Token } from "../../glsl/preprocessor";

export class Edits {
  #replaced = new Map<number, string>();
  #before = new Map<number, string>();
  #after = new Map<number, string>();

  /** `tokens` are those of `text` once it is preprocessed. */
  constructor(
    readonly text: string,
    readonly tokens: Token[],
  ) {}

  replace(at: number, code: string) {
    if (code !== this.tokens[at].text) this.#replaced.set(at, code);
  }

  /** Put some code in place of the tokens from `first` to `last`. */
  replaceAll(first: number, last: number, code = "") {
    for (let at = first; at <= last; at++) this.replace(at, at === first ? code : "");
  }

  /** A later wrap goes outside an earlier one. */
  wrap(first: number, last: number, open: string, close: string) {
    this.#before.set(first, open + (this.#before.get(first) ?? ""));
    this.#after.set(last, (this.#after.get(last) ?? "") + close);
  }

  /** Runs of tokens that stand at one place in the text: a token that was typed, or all that a macro's call gives. */
  #places() {
    const places: { first: number; last: number; from: number; to: number }[] = [];
    this.tokens.forEach(({ from, to }, at) => {
      const place = { first: at, last: at, from, to };
      while (places.length && places.at(-1)!.to > place.from) {
        const earlier = places.pop()!;
        Object.assign(place, { first: earlier.first, from: Math.min(earlier.from, place.from) });
        place.to = Math.max(earlier.to, place.to);
      }
      places.push(place);
    });
    return places;
  }

  /** A macro's call is written out only if something inside it has changed. */
  toString() {
    let [result, position] = ["", 0];
    for (const { first, last, from, to } of this.#places()) {
      const typed = this.text.slice(from, to);
      const numbers = Array.from({ length: last + 1 - first }, (_, at) => first + at);
      const before = (at: number) => (at > first && this.#before.get(at)) || "";
      const after = (at: number) => (at < last && this.#after.get(at)) || "";
      const edited = numbers.map((at) => before(at) + (this.#replaced.get(at) ?? this.tokens[at].text) + after(at));
      const isChanged = edited.some((code, at) => code !== this.tokens[first + at].text);
      const code = isChanged ? edited.join(" ") + typed.replace(/[^\n]/g, "") : typed;
      result +=
        this.text.slice(position, from) + (this.#before.get(first) ?? "") + code + (this.#after.get(last) ?? "");
      position = to;
    }
    return result + this.text.slice(position);
  }
}
