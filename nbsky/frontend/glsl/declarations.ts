// The global variables and functions of a shader. It skips what it cannot read: the compiler reports that.
// See also nbsky/glsl/declarations.py.

import { textsOf, type Token } from "./preprocessor";

const QUALIFIER = /^(const|uniform|varying|attribute|in|out|highp|mediump|lowp|flat|smooth|centroid|invariant|layout)$/;

export interface Variable {
  name: string;
  type: string;
  qualifiers: string[];
  /** What is between an array's brackets, and between those after `layout`. */
  length?: string[];
  layout?: string[];
  /** Its name, the tokens from its "=" to its "," or ";", and the semicolon. */
  token: Token;
  initialiser?: Token[];
  end: Token;
}

/** Pieces that end with a separator outside all brackets, or with the "}" of a function. */
function split(tokens: Token[], separator: string, opening: string, closing: string) {
  const pieces: Token[][] = [[]];
  let [depth, isFunction] = [0, false];
  for (const token of tokens) {
    const { text } = token;
    if (text === "{" && !depth) isFunction = pieces.at(-1)!.at(-1)?.text === ")";
    depth = Math.max(0, depth + Number(opening.includes(text)) - Number(closing.includes(text)));
    pieces.at(-1)!.push(token);
    if (!depth && (text === separator || (text === "}" && isFunction))) pieces.push([]);
  }
  return pieces.filter((piece) => piece.length);
}

/** Each declaration and function. */
export const topLevel = (tokens: Token[]) => split(tokens, ";", "{", "}");

/** Take brackets off the start of the tokens, if they are there, and return what was in them. */
function takeBrackets(tokens: Token[], opening: string, closing: string) {
  if (tokens[0]?.text !== opening) return undefined;
  return textsOf(tokens.splice(0, textsOf(tokens).indexOf(closing) + 1)).slice(1, -1);
}

/** Take the qualifiers off the start of a declaration. */
export function takeQualifiers(rest: Token[]) {
  const qualifiers = [];
  let layout: string[] | undefined;
  while (QUALIFIER.test(rest[0]?.text)) {
    const { text } = rest.shift()!;
    if (text === "layout") layout = takeBrackets(rest, "(", ")");
    else qualifiers.push(text);
  }
  return { qualifiers, layout };
}

function variablesOf(statement: Token[]): Variable[] {
  const rest = [...statement];
  const shared = {
    ...takeQualifiers(rest),
    type: rest.shift()?.text.replace(/^(mat(\d))x\2$/, "$1") ?? "",
    end: statement.at(-1)!,
  };
  if (shared.type === "precision" || shared.type === "struct") return [];
  const sharedLength = takeBrackets(rest, "[", "]");
  return split(rest, ",", "([{", ")]}").flatMap(([token, ...after]) => {
    const length = takeBrackets(after, "[", "]") ?? sharedLength;
    if (!/^[a-z_]\w* [=,;]$/i.test(`${token.text} ${after[0]?.text}`)) return [];
    return { ...shared, name: token.text, length, token, initialiser: after.length > 1 ? after : undefined };
  });
}

/** A block, such as `uniform Matrices { ... }`, counts as a struct. If it has no variable, its members are the variables. */
export function scan(tokens: Token[]) {
  const variables: Variable[] = [];
  const functions: string[] = [];
  const structs = new Map<string, Variable[]>();
  for (const statement of topLevel(tokens)) {
    const words = textsOf(statement);
    const [open, close] = [words.indexOf("{"), words.lastIndexOf("}")];
    if (open < 1 || words[open - 1] === "=") variables.push(...variablesOf(statement));
    else if (words[open - 1] === ")") functions.push(words[words.indexOf("(", 1) - 1]);
    else {
      const head = statement.slice(0, open - 1).filter(({ text }) => text !== "struct");
      const type = { ...statement[open - 1], text: words[open - 1].replace(/^struct$/, `struct ${structs.size}`) };
      const members = topLevel(statement.slice(open + 1, close));
      structs.set(type.text, members.flatMap(variablesOf));
      const isBare = !words.includes("struct") && words[close + 1] === ";";
      for (const each of isBare ? members : [[type, ...statement.slice(close + 1)]])
        variables.push(...variablesOf([...head, ...each]));
    }
  }
  return { variables, functions, structs };
}
