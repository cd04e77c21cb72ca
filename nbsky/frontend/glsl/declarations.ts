// The global variables and functions of a shader. It skips what it cannot read: the compiler reports that.
// See also nbsky/glsl/declarations.py.

import { activeCode, type Macros } from "./conditionals";
import { withoutComments, wordsOf } from "./text";

const QUALIFIER = "const|uniform|varying|in|out|highp|mediump|lowp|flat|smooth|centroid|invariant";
const START = new RegExp(
  String.raw`^\s*(?:layout\s*\([^()]*\)\s*)?((?:(?:${QUALIFIER})\s+)*)(\w+)\b\s*(?:\[([^[\]]*)\]\s*)?(?=[A-Za-z_])`,
);
const DECLARATOR = /^(\s*)(\w+)\s*(?:\[([^[\]]*)\]\s*)?(=[^]*)?$/;

/** Offsets are into its stage's text. */
export interface Variable {
  name: string;
  type: string;
  qualifiers: string[];
  /** What is between an array's brackets. */
  length?: string;
  offset: number;
  /** From the "=" to the end of the initialiser. */
  initialiser?: [number, number];
  /** Just after the declaration's semicolon. */
  end: number;
}

/** What one stage's text declares in one pass. */
export interface Declarations {
  source: string;
  /** The text without comments, and the same without directives and skipped branches. Offsets agree. */
  code: string;
  active: string;
  variables: Variable[];
  functions: string[];
}

/** The pieces of text outside all brackets that end in one of `ends`, each with its offset and what ended it. */
function* pieces(text: string, ends: string, [opening, closing]: string[]) {
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (!depth && ends.includes(character)) yield { start, text: text.slice(start, at), end: character };
    depth = Math.max(0, depth + Number(opening.includes(character)) - Number(closing.includes(character)));
    if (!depth && (ends.includes(character) || character === "}")) start = at + 1;
  }
}

function* variablesOf(statement: string, start: number): Generator<Variable> {
  const [head, qualifiers, type, length] = START.exec(statement) ?? [];
  if (!head || type === "precision" || type === "struct") return;
  const end = start + statement.length + 1;
  for (const piece of pieces(`${statement.slice(head.length)},`, ",", ["([", ")]"])) {
    const [whole, space, name, ownLength, value] = DECLARATOR.exec(piece.text) ?? [];
    if (!whole) continue;
    const from = start + head.length + piece.start;
    const [offset, to] = [from + space.length, from + whole.length];
    const initialiser: Variable["initialiser"] = value ? [to - value.length, to] : undefined;
    yield { name, type, qualifiers: wordsOf(qualifiers), length: length ?? ownLength, offset, initialiser, end };
  }
}

/** Read clean source. `macros` gains those that it defines. */
export function scan(source: string, macros: Macros): Declarations {
  const code = withoutComments(source);
  const found: Declarations = { source, code, active: activeCode(code, macros), variables: [], functions: [] };
  for (const { start, text, end } of pieces(found.active, ";{", ["{", "}"])) {
    if (end === ";") found.variables.push(...variablesOf(text, start));
    else found.functions.push(...(/\b(\w+)\s*\([^()]*\)\s*$/.exec(text)?.slice(1) ?? []));
  }
  return found;
}
