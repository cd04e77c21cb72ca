// The global variables and functions of a shader. It skips what it cannot read: the compiler reports that.
// See also nbsky/glsl/declarations.py.

import { textsOf, type Token } from "./preprocessor";

const QUALIFIER = /^(const|uniform|varying|attribute|in|out|highp|mediump|lowp|flat|smooth|centroid|invariant)$/;

export interface Variable {
  name: string;
  type: string;
  qualifiers: string[];
  /** What is between an array's brackets. */
  length?: string[];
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

function variablesOf(statement: Token[]): Variable[] {
  const rest = statement.slice(Number(statement[0].text === "layout"));
  const qualifiers = [];
  takeBrackets(rest, "(", ")");
  while (QUALIFIER.test(rest[0]?.text)) qualifiers.push(rest.shift()!.text);
  const shared = { qualifiers, type: rest.shift()?.text ?? "", end: statement.at(-1)! };
  if (shared.type === "precision" || shared.type === "struct") return [];
  const sharedLength = takeBrackets(rest, "[", "]");
  return split(rest, ",", "([", ")]").flatMap(([token, ...after]) => {
    const length = takeBrackets(after, "[", "]") ?? sharedLength;
    if (!/^[a-z_]\w* [=,;]$/i.test(`${token.text} ${after[0]?.text}`)) return [];
    return { ...shared, name: token.text, length, token, initialiser: after.length > 1 ? after : undefined };
  });
}

export function scan(tokens: Token[]) {
  const variables: Variable[] = [];
  const functions: string[] = [];
  for (const statement of topLevel(tokens)) {
    const words = textsOf(statement);
    const [parameters, body] = [words.indexOf("(", 1), words.indexOf("{")];
    if (body < 0) variables.push(...variablesOf(statement));
    else if (parameters > 0 && parameters < body) functions.push(words[parameters - 1]);
  }
  return { variables, functions };
}
