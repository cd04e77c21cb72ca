// Enough of the preprocessor to tell which lines a pass compiles. See also nbsky/glsl/conditionals.py.

import { blank } from "./text";

export type Macros = Map<string, string>;

const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)/gm;
const MAX_EXPANSIONS = 8;
const MAX_CONDITION = 2000;

type Operator = (a: number, b: number) => number | boolean;
/** From the loosest binding to the tightest. */
const OPERATORS: Record<string, Operator>[] = [
  { "||": (a, b) => Boolean(a || b) },
  { "&&": (a, b) => Boolean(a && b) },
  { "|": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "==": (a, b) => a === b, "!=": (a, b) => a !== b },
  { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b },
  { "<<": (a, b) => a << b, ">>": (a, b) => a >> b },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => Math.trunc(a / b), "%": (a, b) => a % b },
];

/** Takes the tokens that it reads off the list. */
function parse(tokens: string[], level = 0): number {
  if (level < OPERATORS.length) {
    let value = parse(tokens, level + 1);
    while (Object.hasOwn(OPERATORS[level], tokens[0])) {
      value = Number(OPERATORS[level][tokens.shift()!](value, parse(tokens, level + 1)));
    }
    return value;
  }
  const token = tokens.shift();
  if (token === "!") return Number(!parse(tokens, level));
  if (token === "-" || token === "+") return Number(`${token}1`) * parse(tokens, level);
  if (token !== "(") return Number(token);
  const inner = parse(tokens);
  return tokens.shift() === ")" ? inner : NaN;
}

/** The value of an integer expression, or NaN where it cannot be told. */
export function evaluate(expression: string, macros: Macros) {
  const defined = /\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))/g;
  let text = expression.replace(defined, (_, inner, bare) => String(Number(macros.has(inner ?? bare))));
  for (let round = 0; round < MAX_EXPANSIONS; round++) {
    text = text.replace(/\b[A-Za-z_]\w*/g, (name) => macros.get(name) ?? "0");
    if (text.length > MAX_CONDITION) return NaN;
  }
  const tokens = text.match(/\w+|&&|\|\||<<|>>|[<>=!]=|\S/g) ?? [];
  const value = parse(tokens);
  return tokens.length || !Number.isFinite(value) ? NaN : value;
}

/**
 * `code`, which has no comments, with its directives and skipped branches blanked. `macros` gains what the code
 * defines. A condition that cannot be worked out counts as true.
 */
export function activeCode(code: string, macros: Macros) {
  // For each open #if: whether this branch is compiled, and whether no later branch can be.
  const branches = [{ taken: true, decided: true }];
  const ifTaken = (text: string) => (branches.at(-1)!.taken ? text : blank(text));
  let result = "";
  for (const { 0: directive, 1: word, 2: tail, index } of code.matchAll(DIRECTIVE)) {
    result += ifTaken(code.slice(result.length, index)) + blank(directive);
    const rest = tail.replaceAll("\\\n", " ").trim();
    if (/^if(n?def)?$/.test(word)) branches.push({ taken: false, decided: !branches.at(-1)!.taken });
    const branch = branches.at(-1)!;
    if (/^(if(n?def)?|elif|else)$/.test(word) && branches.length > 1) {
      const condition = { ifdef: `defined ${rest}`, ifndef: `!defined ${rest}`, else: "1" }[word] ?? rest;
      branch.taken = !branch.decided && evaluate(condition, macros) !== 0;
      branch.decided ||= branch.taken;
    } else if (word === "endif" && branches.length > 1) {
      branches.pop();
    } else if (word === "define" && branch.taken) {
      const [, name, text] = /^(\w*)(.*)/.exec(rest)!;
      macros.set(name, text.trim());
    } else if (word === "undef" && branch.taken) {
      macros.delete(rest);
    }
  }
  return result + ifTaken(code.slice(result.length));
}
