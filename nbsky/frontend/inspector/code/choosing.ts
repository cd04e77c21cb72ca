// From a click or a selection in the code to an expression, and how that follows an edit.

import { textsOf, type Token, tokenize } from "../../glsl/preprocessor";
import { shapeOf } from "./types";

const NOT_VALUES =
  /^(if|else|for|while|do|switch|case|default|break|continue|discard|const|uniform|varying|attribute|in|out|inout|void|struct|precision|(high|medium|low)p|sampler\w+|define|include)$/;

const isName = (token?: Token) => /^[a-z_]/i.test(token?.text ?? "");

/** The bracket that matches the one at `at`, looking forwards or back. */
function matching(tokens: Token[], at: number, step: 1 | -1) {
  for (let depth = 0; tokens[at]; at += step) {
    depth += Number("([".includes(tokens[at].text)) - Number(")]".includes(tokens[at].text));
    if (!depth) break;
  }
  return at;
}

/** A name with what it needs to be a value: a call's arguments, an index, the left of a dot. */
function aroundName(tokens: Token[], at: number) {
  const [{ text }, before, after] = [tokens[at], tokens[at - 1], tokens[at + 1]?.text];
  if (text === "return") return [at + 1, textsOf(tokens).indexOf(";", at) - 1];
  const isDeclared = isName(before) && !/^(return|else|do)$/.test(before.text);
  const isType = shapeOf(text) || (isName(tokens[at + 1]) && before?.text !== ".");
  if (NOT_VALUES.test(text) || (after === "(" ? isDeclared : isType)) return [];
  let first = at;
  while (tokens[first - 1]?.text === ".") {
    for (first -= 2; ")]".includes(tokens[first]?.text); first--) {
      first = matching(tokens, first, -1);
      if (tokens[first]?.text === "(" && (!isName(tokens[first - 1]) || tokens[first - 1].text === "return")) break;
    }
  }
  return [first, !isDeclared && (after === "(" || after === "[") ? matching(tokens, at + 1, 1) : at];
}

/** The offsets of what a user means by a click or a selection. Undefined for a keyword, a comment or a gap. */
export function choose(source: string, from: number, to: number) {
  const tokens = tokenize(source).flat();
  let [first, last] = [tokens.findIndex((each) => each.to > from), tokens.findLastIndex((each) => each.from < to)];
  if (tokens[last]?.text === ";") last--;
  if (from === to) first = last = tokens.findIndex((each) => isName(each) && each.from <= from && from <= each.to);
  if (first === last && isName(tokens[first])) [first, last] = aroundName(tokens, first);
  return tokens[first] && tokens[last] && first <= last ? { from: tokens[first].from, to: tokens[last].to } : undefined;
}

/** How many tokens are before a column on its line. Both count from 1. */
export function tokensBefore(source: string, line: number, column: number) {
  const start = offsetOf(source, line);
  return tokenize(source)
    .flat()
    .filter(({ from }) => from >= start && from < start + column - 1).length;
}

export const offsetOf = (source: string, line: number, column = 1) =>
  source.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);

export function positionOf(source: string, offset: number) {
  const lines = source.slice(0, offset).split("\n");
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** Where an offset is after an edit. Undefined if it is among the text that changed. */
export function moved(before: string, after: string, offset: number) {
  if (after.endsWith(before.slice(offset))) return offset + after.length - before.length;
  return after.startsWith(before.slice(0, offset)) ? offset : undefined;
}

/** The last line of a text that assigns to the expression's first variable, or else that has it. 0 if none does. */
export function likelyLine(source: string, expression: string) {
  const words = textsOf(tokenize(expression).flat());
  const name = words.find((word, at) => /^[a-z_]/i.test(word) && words[at + 1] !== "(");
  const tokens = tokenize(source).flat();
  const uses = tokens.flatMap(({ text }, at) => (text === name && tokens[at - 1]?.text !== "." ? at : []));
  const sets = (at: number) => /^(\.\w+)*[-+*/%&|^]?=(?!=)/.test(textsOf(tokens.slice(at + 1, at + 7)).join(""));
  const found = tokens[uses.findLast(sets) ?? uses.at(-1)!];
  return found ? positionOf(source, found.from).line : 0;
}
