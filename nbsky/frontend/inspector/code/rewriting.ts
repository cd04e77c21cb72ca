// Changes to a stage's code, and those that every instrumented stage needs.

import { type Routine, type Stage, within } from "./stage";
import type { Expression, Span, Statement } from "./syntax";

/** In the first channel, for a pixel that never reached the line. It is -1.5 x 2^126, which a float holds exactly. */
export const NEVER = -1.2760588759535192e38;

/** A moment in the code. `at` is a token before which the same names are in scope. */
export interface Point {
  at: number;
  /** Have an expression evaluated at that moment. */
  insert(code: string): void;
}

export class Rewriting {
  #replaced = new Map<number, string>();
  #wraps: (Span & { open: string; close: string })[] = [];

  constructor(readonly stage: Stage) {}

  replace(at: number, code: string) {
    this.#replaced.set(at, code);
  }

  rename(name: string, code: string) {
    this.stage.tokens.forEach(({ text }, at) => text === name && this.replace(at, code));
  }

  /** Of two wraps around the same tokens, the earlier is outside. */
  wrap({ first, last }: Span, open: string, close: string) {
    this.#wraps.push({ first, last, open, close });
  }

  #around(statement: Statement, before: string, after: string) {
    const [open, close] = statement.isBody ? "{}" : "  ";
    this.wrap(statement, `${open} ${before}`, `${after} ${close}`);
  }

  before(statement: Statement): Point {
    return { at: statement.first, insert: (code) => this.#around(statement, `${code};`, "") };
  }

  after(statement: Statement): Point {
    return {
      at: statement.last + Number(!statement.isBody),
      insert: (code) => this.#around(statement, "", `${code};`),
    };
  }

  /** Just inside a body. */
  start(body: Statement): Point {
    const brace = { first: body.first, last: body.first };
    return body.kind === "block"
      ? { at: body.first + 1, insert: (code) => this.wrap(brace, "", `${code};`) }
      : this.before(body);
  }

  end({ last }: Statement): Point {
    return { at: last, insert: (code) => this.wrap({ first: last, last }, `${code};`, "") };
  }

  /** Once a condition is known, whichever way it goes. */
  tested(condition: Expression): Point {
    const close = (code: string) => `), ${code}, inspector_test)`;
    return { at: condition.last, insert: (code) => this.wrap(condition, "(inspector_test = (", close(code)) };
  }

  following(increment: Expression): Point {
    return { at: increment.last, insert: (code) => this.wrap(increment, "", `, ${code}`) };
  }

  /** As a jump leaves. What a `return` gives is then in `inspector_result`. */
  leaving(jump: Statement, routine: Routine): Point {
    const [result] = jump.expressions;
    if (!result) return this.before(jump);
    const insert = (code: string) => {
      this.replace(jump.first, `${this.stage.resultOf(routine)} inspector_result = (`);
      this.replace(jump.last, ");");
      this.wrap(jump, "{", `${code}; return inspector_result; }`);
    };
    return { at: jump.last, insert };
  }

  /** Make plain variables of some inputs or outputs. */
  demote(globals: Stage["globals"]) {
    for (const { declaration, type } of globals) {
      if (!declaration) continue;
      const typeAt = this.stage.words.indexOf(type.replace("[]", ""), declaration.first);
      for (let at = declaration.first; at < typeAt; at++) this.replace(at, "");
    }
  }

  /** The whole stage, between nbsky's own declarations and a new `main()`. The old one is `inspector_main`. */
  finish(declarations: string, main: string) {
    const { version, tokens, words } = this.stage;
    this.rename("main", "inspector_main");
    const code = tokens.map((_, at) => this.#replaced.get(at) ?? words[at]);
    const innermostFirst = this.#wraps.toReversed().sort((a, b) => a.last - a.first - (b.last - b.first));
    for (const { first, last, open, close } of innermostFirst) {
      code[first] = `${open} ${code[first]}`;
      code[last] = `${code[last]} ${close}`;
    }
    return [
      version === 300 ? "#version 300 es" : "",
      "precision highp float; precision highp int; bool inspector_test; bool inspector_gone = false;",
      declarations,
      code.join(" ").replace(/[;{}]/g, "$&\n"),
      `void main() { ${main} }`,
    ].join("\n");
  }

  /** For a fragment stage: `main` sets `inspector_color`, and the user's own outputs go nowhere. */
  finishFragment(declarations: string, main: string) {
    const { stage } = this;
    this.demote(stage.globals.filter(({ qualifiers }) => qualifiers.includes("out")));
    for (const name of ["FragColor", "FragData"]) this.rename(`gl_${name}`, `inspector_${name}`);
    // A discarded pixel keeps what it had recorded. Its callers run on, so `inspector_gone` stops the recording.
    stage.tokens.forEach(({ text }, at) => {
      if (text !== "discard") return;
      const result = stage.resultOf(stage.functions.find((each) => within(each, at))!);
      const leave = /\bvoid\b/.test(result) ? "return;" : `${result} inspector_none; return inspector_none;`;
      this.replace(at, `{ inspector_gone = true; ${leave} }`);
      this.replace(at + 1, "");
    });
    const outputs = `${stage.version === 300 ? "out" : ""} vec4 inspector_color; vec4 inspector_FragColor, inspector_FragData[1];`;
    const write = stage.version === 300 ? "" : "gl_FragColor = inspector_color;";
    return this.finish(`${outputs}\n${declarations}`, `${main} ${write}`);
  }
}
