// GLSL's preprocessor. Each token keeps its place in the text, also through a macro's arguments, which the
// inspector needs and the libraries do not offer. The browser still compiles the text itself.

import { COMMENT } from "./text";

export interface Token {
  text: string;
  /** The number of its text, and its offsets there. A macro's own tokens have those of the whole call. */
  part: number;
  from: number;
  to: number;
  /** The macros that it came out of, which it cannot call again. */
  hidden?: string[];
}

const TOKEN = new RegExp(
  String.raw`${COMMENT.source}|\\\n|(\n|0[xX]\w+|\.?\d(?:[eE][-+]|[\w.])*|\w+|([-+&|^])\2|(?:<<|>>|[-+*/%&|^<>=!])=?|\S)`,
  "g",
);
/** A few lines of macros that each double the last would otherwise run for years. */
const MAX_EXPANDED = 500_000;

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
  { "*": Math.imul, "/": (a, b) => (a / b) | 0, "%": (a, b) => a % b },
];
/** Tokens. Brackets that are nested much deeper would overflow the stack. */
const MAX_CONDITION = 500;

export const textsOf = (tokens: Token[]) => tokens.map(({ text }) => text);

/** The tokens of each line. A backslash or a comment may carry a line on. */
export function tokenize(source: string, part = 0) {
  const lines: Token[][] = [[]];
  for (const { 1: text, index: from } of source.matchAll(TOKEN)) {
    if (text === "\n") lines.push([]);
    else if (text) lines.at(-1)!.push({ text, part, from, to: from + text.length });
  }
  return lines;
}

/** Takes the words that it reads off the list. */
function parse(words: string[], level = 0): number {
  if (level < OPERATORS.length) {
    let value = parse(words, level + 1);
    while (Object.hasOwn(OPERATORS[level], words[0])) {
      value = Number(OPERATORS[level][words.shift()!](value, parse(words, level + 1)));
    }
    return value;
  }
  const word = words.shift() ?? "";
  if (/^[-+!~]$/.test(word)) {
    const value = parse(words, level);
    return { "-": -value, "!": Number(!value), "~": ~value }[word] ?? value;
  }
  if (word !== "(") return parseInt(word, /^0\d/.test(word) ? 8 : undefined) || 0;
  const inner = parse(words);
  words.shift();
  return inner;
}

/** The value of an integer expression whose macros have been expanded. Other names count as 0. */
export const evaluate = (words: string[]) => parse(words.slice(0, MAX_CONDITION));

export class Preprocessor {
  readonly macros = new Map<string, { parameters?: string[]; body: string[] }>();
  /** The code that is compiled. */
  readonly tokens: Token[] = [];
  /** How many braces are open at the end of it. */
  depth = 0;
  #room = MAX_EXPANDED;

  /** Directives that are not about macros or branches go to `other`, if they are in a branch that is compiled. */
  read(source: string, part = 0, other?: (word: string, line: Token[]) => void) {
    // For each open #if: whether this branch is compiled, and whether no later branch can be.
    const branches = [{ taken: true, decided: true }];
    const waiting: Token[] = [];
    const flush = () => {
      for (const token of this.expand(waiting.splice(0))) {
        this.depth += Number(token.text === "{") - Number(token.text === "}");
        this.tokens.push(token);
      }
    };
    for (const line of tokenize(source, part)) {
      if (line[0]?.text !== "#") {
        if (branches.at(-1)!.taken) for (const token of line) waiting.push(token);
        continue;
      }
      const [, word = "", name, ...rest] = textsOf(line);
      if (/^if(n?def)?$/.test(word)) branches.push({ taken: false, decided: !branches.at(-1)!.taken });
      const branch = branches.at(-1)!;
      if (/^(if(n?def)?|elif|else)$/.test(word) && branches.length > 1) {
        const plain = { ifdef: this.macros.has(name), ifndef: !this.macros.has(name), else: true }[word];
        branch.taken = !branch.decided && (plain ?? Boolean(evaluate(textsOf(this.expand(line.slice(2))))));
        branch.decided ||= branch.taken;
      } else if (word === "endif" && branches.length > 1) {
        branches.pop();
      } else if (branch.taken) {
        flush();
        const takesArguments = rest[0] === "(" && line[3].from === line[2].to;
        const head = takesArguments ? rest.splice(0, rest.indexOf(")") + 1) : undefined;
        if (word === "define") this.macros.set(name, { parameters: head?.filter((_, at) => at % 2), body: rest });
        else if (word === "undef") this.macros.delete(name);
        else other?.(word, line);
      }
    }
    flush();
    return this;
  }

  /** With the macros that are defined now. */
  expand(tokens: Token[]) {
    const [result, stack]: Token[][] = [[], tokens.toReversed()];
    for (let token; (token = stack.pop());) {
      const { text, part, from, hidden = [] } = token;
      const { parameters, body } = this.macros.get(text) ?? {};
      const opens = stack.at(-1)?.text === "(";
      if (text === "defined") {
        const [name] = stack.splice(opens ? -3 : -1).slice(Number(opens));
        result.push({ ...token, text: String(Number(this.macros.has(name?.text))) });
      } else if (!body || hidden.includes(text) || (parameters && !opens) || this.#room < 0) {
        result.push(token);
      } else {
        const given: Token[][] = [[]];
        let last = parameters ? stack.pop()! : token;
        for (let depth = parameters ? 1 : 0; depth && stack.length;) {
          last = stack.pop()!;
          depth += Number(last.text === "(") - Number(last.text === ")");
          if (depth === 1 && last.text === ",") given.push([]);
          else if (depth) given.at(-1)!.push(last);
        }
        const inside = [text, ...hidden.filter((name) => last.hidden?.includes(name))];
        const values = given.map((argument) => this.expand(argument));
        const own = (word: string): Token[] => [{ text: word, part, from, to: last.to }];
        const made = body.flatMap((word) => values[parameters?.indexOf(word) ?? -1] ?? own(word));
        this.#room -= made.length + inside.length;
        for (const each of made.reverse()) stack.push({ ...each, hidden: [...inside, ...(each.hidden ?? [])] });
      }
    }
    return result;
  }
}
