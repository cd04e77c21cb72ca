// Rewrites a stage that compiles, so that what GLSL ES leaves undefined has one meaning on every GPU.
//
// Each call or operator of undefined-cases.ts becomes a call of a function of portable-library.ts. That needs no types,
// since the functions are overloaded. Constant expressions may call no such function, and need none: every browser
// works them out with the same compiler, ANGLE.

import { scan, topLevel } from "./declarations";
import { arityOf, DOUBTED, functionFor, library } from "./portable-library";
import { textsOf } from "./preprocessor";
import { UNDEFINED_CASES } from "./undefined-cases";
import { preprocessorFor } from "./unit";

/** A word, or a pair of brackets with what is between them. `isOwn` says whether it is in the student's text. */
interface Piece {
  text: string;
  inner?: Piece[];
  isOwn?: boolean;
}

const NAMES = new Set(UNDEFINED_CASES.map(({ name }) => name));
const CLOSING: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}" };
const KEYWORDS = /^(return|else|do|case|if|for|while|switch)$/;
const TYPE = /^(float|u?int|bool|[biu]?vec\d|mat\d(x\d)?)$/;
const PREFIX_OPERATOR = /^([-+!~]|\+\+|--)$/;
const STEP = /^(\+\+|--)$/;
/** The number that assemble.ts gives a pass's own text, in #line. */
const OWN_TEXT = "2";

const isWord = (piece?: Piece) => /^\.?\w/.test(piece?.text ?? "") && !KEYWORDS.test(piece!.text);
const printed = (pieces: Piece[]): string =>
  pieces.map(({ text, inner }) => (inner ? `${text}${printed(inner)}${CLOSING[text]}` : text)).join(" ");
const brackets = (...inner: Piece[]): Piece => ({ text: "(", inner });

function nested(words: Piece[]) {
  const open: Piece[][] = [[]];
  for (const word of words) {
    if (/^[)\]}]$/.test(word.text)) open.pop();
    else open.at(-1)!.push(word);
    if (CLOSING[word.text]) open.push((word.inner = []));
  }
  return open[0];
}

function argumentsOf(pieces: Piece[]) {
  const all: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.text === ",") all.push([]);
    else all.at(-1)!.push(piece);
  }
  return all;
}

/** Whether the piece at a place can end an operand. The brackets of an `if` cannot. */
function endsOperand(pieces: Piece[], at: number): boolean {
  const text = pieces[at]?.text ?? "";
  if (STEP.test(text)) return endsOperand(pieces, at - 1);
  if (text === "(") return !/^(if|for|while|switch)$/.test(pieces[at - 1]?.text);
  return text === "[" || isWord(pieces[at]);
}

/** Where the product that ends these pieces starts: the left operand of a `/` or `%` that follows them. */
function productStart(pieces: Piece[]) {
  let at = pieces.length;
  for (; at > 0; at--) {
    const { text } = pieces[at - 1];
    const isPrefix = PREFIX_OPERATOR.test(text) && !endsOperand(pieces, at - 2);
    if (!isPrefix && !/^[.*/%]$/.test(text) && !endsOperand(pieces, at - 1)) break;
  }
  return at;
}

/** Where the operand that starts at a place ends, with its signs, calls, indices and fields. */
function operandEnd(pieces: Piece[], start: number) {
  let at = start;
  while (PREFIX_OPERATOR.test(pieces[at].text)) at++;
  for (at++; /^([(.[]|\+\+|--)$/.test(pieces[at]?.text);) at += pieces[at].text === "." ? 2 : 1;
  return at;
}

class Rewriter {
  /** The operations that have been replaced anywhere, and in the student's own text. */
  readonly used = new Set<string>();
  readonly own = new Set<string>();

  /** `taken` are the names of the code's own functions. */
  constructor(
    readonly isModern: boolean,
    readonly taken: string[],
  ) {}

  #call(name: string, { isOwn }: Piece, ...operands: Piece[][]): Piece[] {
    this.used.add(name);
    if (isOwn) this.own.add(name);
    const listed = operands.flatMap((operand) => [{ text: "," }, ...operand]);
    return [{ text: functionFor(name) }, brackets({ text: isOwn ? DOUBTED : "0" }, ...listed)];
  }

  /** ANGLE makes 0 of a negative number's power, so in a constant that one is written out in built-ins. */
  constant(pieces: Piece[]): Piece[] {
    return pieces.flatMap((piece, at) => {
      const inner = piece.inner && this.constant(piece.inner);
      if (piece.text === "pow" && pieces[at + 1]?.inner && !this.taken.includes("pow")) return [];
      if (!inner || pieces[at - 1]?.text !== "pow" || this.taken.includes("pow")) return { ...piece, inner };
      const [x, y] = argumentsOf(inner).map(printed);
      return { text: `(pow(abs(${x}), ${y}) * (1.0 + 2.0 * mod(${y}, 2.0) * min(sign(${x}), 0.0)))` };
    });
  }

  /** Whether the brackets at a place must hold a constant: an array's size, and in ES 1.00 any index or loop's head. */
  #holdsConstant(pieces: Piece[], at: number) {
    const [before, earlier] = [pieces[at - 1], pieces[at - 2]];
    if (pieces[at].text === "(") return !this.isModern && before?.text === "for";
    const declares = TYPE.test(before?.text) || (isWord(before) && isWord(earlier));
    return pieces[at].text === "[" && (!this.isModern || declares);
  }

  /** The inside of a function, or of any brackets there. */
  code(given: Piece[]): Piece[] {
    return this.#operators(this.#calls(given));
  }

  /** Constants become single pieces, so that `#operators` leaves them alone. */
  #calls(given: Piece[]) {
    const done: Piece[] = [];
    for (let at = 0; at < given.length; at++) {
      const [piece, before] = [given[at], given[at - 1]];
      const ending = { const: ";", case: ":" }[piece.text];
      if (typeof ending === "string") {
        const end = given.findIndex(({ text }, later) => later > at && text === ending);
        done.push({ text: printed(this.constant(given.slice(at, end))) });
        at = end - 1;
      } else if (!piece.inner) {
        done.push(piece);
      } else if (this.#holdsConstant(given, at)) {
        done.push({ ...piece, inner: this.constant(piece.inner) });
      } else {
        const inner = this.code(piece.inner);
        const [name, operands] = [piece.text === "(" ? before?.text : "", argumentsOf(inner)];
        if (/^(uint|uvec\d)$/.test(name) && this.isModern) {
          const converted = operands.map((operand) => printed(this.#call("uint", before, operand)));
          done.push(brackets({ text: converted.join() }));
        } else if (
          /^\w/.test(name) &&
          NAMES.has(name) &&
          !this.taken.includes(name) &&
          operands.length === arityOf(name)
        ) {
          done.splice(-1, 1, ...this.#call(name, before, ...operands));
        } else {
          done.push({ ...piece, inner });
        }
      }
    }
    return done;
  }

  #operators(given: Piece[]): Piece[] {
    const done: Piece[] = [];
    for (let at = 0; at < given.length; at++) {
      const piece = given[at];
      const [, name, assigns] = /^([/%])(=?)$/.exec(piece.text) ?? [];
      if (!name) {
        done.push(piece);
        continue;
      }
      const next = assigns && given.findIndex(({ text }, later) => later > at && /^[,;]$/.test(text));
      const end = typeof next !== "number" ? operandEnd(given, at + 1) : next < 0 ? given.length : next;
      const right = this.#operators(given.slice(at + 1, end));
      const left = done.slice(productStart(done));
      // Dividing by a plain number is always defined. A target such as a[i++] cannot be written twice.
      if ((name === "/" && Number(printed(right))) || (assigns && /\+\+|--|=/.test(printed(left)))) {
        done.push(piece, ...right);
      } else {
        const call = this.#call(name, piece, left, right);
        done.splice(assigns ? done.length : -left.length, left.length, ...(assigns ? [{ text: "=" }] : []), ...call);
      }
      at = end - 1;
    }
    return done;
  }
}

/**
 * `source` is a whole stage from assemble.ts. Returns its new text, and if it `isStudents`, the numbers of the cases
 * that may arise in what they wrote.
 */
export function portable(source: string, isStudents: boolean) {
  const isModern = source.startsWith("#version 300");
  const preprocessor = preprocessorFor(isModern ? 300 : 100);
  const { tokens } = preprocessor;
  /** Where each stretch of tokens starts, and whether it is the student's. */
  const stretches: [number, boolean][] = [[0, false]];
  preprocessor.read(source, 0, (word, line) => {
    if (word === "line") stretches.push([tokens.length, isStudents && line[3]?.text === OWN_TEXT]);
  });
  const rewriter = new Rewriter(isModern, scan(tokens).functions);
  const own = new Set(tokens.filter((_, at) => stretches.findLast(([start]) => start <= at)![1]));
  const statements = topLevel(tokens).map((statement) => {
    const pieces = nested(statement.map((token) => ({ text: token.text, isOwn: own.has(token) })));
    const isFunction = pieces.at(-1)?.text === "{";
    const body = isFunction ? [{ text: "{", inner: rewriter.code(pieces.pop()!.inner!) }] : [];
    return printed([...rewriter.constant(pieces), ...body]);
  });
  const head = [...(isModern ? ["#version 300 es"] : []), library(rewriter.used, isModern, textsOf(tokens))];
  const cases = UNDEFINED_CASES.flatMap(({ name }, index) => (rewriter.own.has(name) ? index + 1 : []));
  return { text: [...head, ...statements].join("\n"), cases };
}
