// One compiled stage, read again for the inspector: its tokens, where the user typed each, and what its names mean.

import { PREFIX } from "../../glsl/builtins";
import { scan, topLevel } from "../../glsl/declarations";
import { Preprocessor, textsOf, type Token, tokenize } from "../../glsl/preprocessor";
import { type Expression, Reader, type Span, type Statement, type Variable } from "./syntax";
import { conversionsFor, typeOf } from "./types";

/** Why something cannot be inspected, in words for the user. */
export class Refusal extends Error {}

/** `source` is the number that #line gave the text. */
export interface Place {
  source: number;
  line: number;
}

export interface Routine extends Span {
  name: string;
  /** The token of its name, and of its opening brace. */
  at: number;
  brace: number;
}

const BUILT_IN = {
  ...{ gl_FragCoord: "vec4", gl_FrontFacing: "bool", gl_PointCoord: "vec2", gl_FragColor: "vec4" },
  ...{ gl_FragData: "vec4[]", gl_FragDepth: "float", gl_Position: "vec4", gl_PointSize: "float" },
  ...{ gl_VertexID: "int", gl_InstanceID: "int", __LINE__: "int" },
};

export const within = ({ first, last }: Span, at: number) => first <= at && at <= last;
export const nodesOf = (node: Expression): Expression[] => [node, ...node.parts.flatMap(nodesOf)];
export const statementsOf = (each: Statement): Statement[] => [each, ...each.children.flatMap(statementsOf)];
/** The name that an assignment to this changes. */
export const rootOf = (node: Expression): Expression => (node.parts.length ? rootOf(node.parts[0]) : node);

function remembered<Key, Value>(make: (key: Key) => Value) {
  const known = new Map<Key, Value>();
  return (key: Key) => known.get(key) ?? known.set(key, make(key)).get(key)!;
}

export class Stage {
  readonly version: 100 | 300;
  readonly tokens: Token[];
  /** The tokens' texts, followed by those of any expressions that have been read. */
  readonly words: string[];
  /** The tokens as they were before the preprocessor. */
  readonly typed: Token[];
  readonly functions: Routine[] = [];
  /** Each with its whole declaration. */
  readonly globals: (Variable & { declaration?: Span })[] = [];
  readonly #reader: Reader;
  #lines: (Place & { offset: number })[] = [];

  /** `text` is as glsl/assemble.ts wrote it. */
  constructor(
    readonly text: string,
    readonly isVertex = false,
  ) {
    this.version = text.startsWith("#version 300") ? 300 : 100;
    this.tokens = this.#preprocess(text).tokens;
    this.typed = tokenize(text).flat();
    this.words = textsOf(this.tokens);
    this.#reader = new Reader(this.words, this.version);
    let [source, line, offset] = [0, 1, 0];
    for (const each of text.split("\n")) {
      const numbers = /^#line (\d+) (\d+)$/.exec(each)?.slice(1).map(Number);
      this.#lines.push({ source: numbers ? 0 : source, line, offset });
      [line, source] = numbers ?? [line + 1, source];
      offset += each.length + 1;
    }
    for (const [name, type] of Object.entries(BUILT_IN)) {
      this.globals.push({ name, type, qualifiers: [], at: -1, first: 0, last: Infinity, hasValue: false });
    }
    let first = 0;
    for (const piece of topLevel(this.tokens)) this.#declare(piece, { first, last: (first += piece.length) - 1 });
  }

  get structs() {
    return this.#reader.structs;
  }

  #preprocess(text: string) {
    const given = `#define GL_ES 1\n#define GL_FRAGMENT_PRECISION_HIGH 1\n#define __VERSION__ ${this.version}`;
    return new Preprocessor().read(given).read(text);
  }

  #declare(piece: Token[], span: Span) {
    const words = textsOf(piece);
    if (words.at(-1) === "}") {
      const at = span.first + words.indexOf("(") - 1;
      this.functions.push({ ...span, name: this.words[at], at, brace: span.first + words.indexOf("{") });
    } else if (words.includes("struct")) {
      const { declared } = this.declarationOf(span);
      for (const each of declared) this.globals.push(Object.assign(each, { declaration: span }));
    } else {
      for (const { name, type, qualifiers, length, token, initialiser } of scan(piece).variables) {
        const at = span.first + piece.indexOf(token);
        const facts = { name, type: length ? `${type}[]` : type, qualifiers, hasValue: Boolean(initialiser) };
        this.globals.push({ ...facts, at, first: at, last: Infinity, declaration: span });
      }
    }
  }

  #read<Result>({ first }: Span, parse: () => Result) {
    try {
      return parse();
    } catch {
      throw new Refusal(`nbsky's parser cannot read the code that starts on line ${this.placeOf(first).line}.`);
    }
  }

  readonly headOf = remembered((routine: Routine) =>
    this.#read(routine, () => this.#reader.prototype({ first: routine.first, last: routine.brace - 1 }, routine.last)),
  );

  readonly bodyOf = remembered((routine: Routine) => {
    this.headOf(routine);
    return this.#read(routine, () => this.#reader.statement({ first: routine.brace, last: routine.last }));
  });

  /** A global declaration, with its initialisers. */
  declarationOf(span: Span) {
    return this.#read(span, () => this.#reader.statement(span, Infinity));
  }

  /** A function's type as it is written. */
  resultOf({ first, at }: Routine) {
    return this.codeOf({ first, last: at - 1 }).replace(/\bconst\b/, "");
  }

  codeOf({ first, last }: Span) {
    return this.words.slice(first, last + 1).join(" ");
  }

  placeAt(offset: number): Place {
    let [low, high] = [0, this.#lines.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = this.#lines[middle].offset <= offset ? [middle, high] : [low, middle];
    }
    return this.#lines[low];
  }

  placeOf(token: number) {
    return this.placeAt(this.tokens[token].from);
  }

  /** Read what a user has typed, with the macros that are defined at an offset. */
  expression(text: string, offset: number) {
    const known = new Set(textsOf(this.typed.filter(({ from }) => this.placeAt(from).source)));
    // Names that GLSL ES 3.00 reserves have been changed in the code.
    const named = (word: string) => (!known.has(word) && known.has(PREFIX + word) ? PREFIX + word : word);
    const typed = tokenize(text).flatMap((line) => line.map((token) => ({ ...token, text: named(token.text) })));
    const first = this.words.length + 1;
    this.words.push(";", ...textsOf(this.#preprocess(this.text.slice(0, offset)).expand(typed)));
    try {
      return this.#reader.expression({ first, last: this.words.length - 1 });
    } catch {
      throw new Refusal(`${text} is not a whole expression.`);
    }
  }

  /** What a name means just before a token, in a function whose body has been read. */
  variable(name: string, at: number) {
    const visible = [...this.globals, ...this.#reader.variables].filter(
      (each) => each.name === name && within(each, at),
    );
    return visible.sort((a, b) => a.first - b.first).at(-1);
  }

  /** The user's function that a call with these arguments means. */
  overload(name: string, types: string[]) {
    const cost = (each: Routine) =>
      conversionsFor(
        types,
        this.headOf(each).parameters.map(({ type }) => type),
      );
    const fitting = this.functions.filter((each) => each.name === name && cost(each) < Infinity);
    return fitting.sort((a, b) => cost(a) - cost(b)).at(0);
  }

  /** `at` is where its names are looked up, if not where it stands. */
  typeOf(node: Expression, at?: number) {
    return typeOf(node, {
      structs: this.structs,
      variable: ({ text, first }) => this.variable(text, at ?? first)?.type ?? "",
      result: (name, types) => {
        const found = this.overload(name, types);
        return found && this.headOf(found).returns;
      },
    });
  }

  #called({ kind, text, parts }: Expression, at?: number) {
    if (kind !== "call" || !this.functions.some(({ name }) => name === text)) return undefined;
    return this.overload(
      text,
      parts.map((part) => this.typeOf(part, at)),
    );
  }

  /** What an expression assigns to, itself or through `out` parameters. */
  targetsOf(expression: Expression, at?: number) {
    return nodesOf(expression).flatMap((node) => {
      if (node.kind === "assign" || node.kind === "step") return node.parts[0];
      const called = this.#called(node, at);
      if (!called) return node.kind === "call" && node.text === "modf" ? node.parts.slice(1) : [];
      const { parameters } = this.headOf(called);
      return node.parts.filter((_, index) => parameters[index].qualifiers.some((word) => word.endsWith("out")));
    });
  }

  /** Every variable that an expression may change, with the globals that its functions do. */
  changedBy(expression: Expression, at?: number): Variable[] {
    const own = this.targetsOf(expression, at).map(rootOf);
    const called = nodesOf(expression).flatMap((node) => this.#called(node, at) ?? []);
    const variables = own.flatMap(({ text, first }) => this.variable(text, at ?? first) ?? []);
    return [...new Set([...variables, ...called.flatMap(this.#globalsChangedBy)])];
  }

  readonly #globalsChangedBy = remembered((routine: Routine) => {
    const expressions = statementsOf(this.bodyOf(routine)).flatMap((each) => each.expressions);
    return expressions.flatMap((each) => this.changedBy(each)).filter(({ last }) => last === Infinity);
  });

  /** The functions that `main` may call, going by their names. */
  get reachable() {
    const names = new Set(["main"]);
    const all = new Set(this.functions.map(({ name }) => name));
    for (const name of names) {
      for (const { brace, last } of this.functions.filter((each) => each.name === name)) {
        for (const word of this.words.slice(brace, last)) if (all.has(word)) names.add(word);
      }
    }
    return this.functions.filter(({ name }) => names.has(name));
  }
}
