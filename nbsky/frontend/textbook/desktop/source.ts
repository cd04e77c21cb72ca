// One stage of a desktop program, as its global declarations, with the changes that are being made to it.

import { PREFIX } from "../../glsl/builtins";
import { scan, takeQualifiers, topLevel, type Variable } from "../../glsl/declarations";
import { textsOf, type Token } from "../../glsl/preprocessor";
import { preprocessorFor } from "../../glsl/unit";
import { Edits } from "./edits";

/** GLSL ES wants its qualifiers in this order. */
const ORDER = "invariant flat smooth centroid const in out uniform highp mediump lowp".split(" ");

export interface Declaration {
  tokens: Token[];
  qualifiers: string[];
  layout?: string[];
  /** The tokens after its qualifiers. */
  rest: Token[];
  variables: Variable[];
  /** For a block, such as `out VS_OUT { ... } vs_out;`. */
  block?: { name: string; members: Declaration[]; open: Token; hasVariable: boolean };
}

function declarationOf(tokens: Token[]): Declaration {
  const rest = [...tokens];
  const { qualifiers, layout } = takeQualifiers(rest);
  const [words, close] = [textsOf(rest), textsOf(rest).lastIndexOf("}")];
  const isBlock =
    qualifiers.length > 0 && words[0] !== "struct" && words[1] === "{" && words.at(-1) === ";" && close > 0;
  const members = isBlock && topLevel(rest.slice(2, close)).map(declarationOf);
  const block = members && { name: words[0], members, open: rest[1], hasVariable: words[close + 1] !== ";" };
  return { tokens, qualifiers, layout, rest, variables: scan(tokens).variables, block: block || undefined };
}

export class Source {
  readonly tokens: Token[];
  readonly declarations: Declaration[];
  readonly structs: Map<string, Variable[]>;
  readonly edits: Edits;
  /** Statements to run before and after the user's `main()`. */
  readonly before: string[] = [];
  readonly after: string[] = [];
  #numbers: Map<Token, number>;

  constructor(
    text: string,
    readonly isVertex: boolean,
  ) {
    this.tokens = preprocessorFor(300).read(text).tokens;
    this.#numbers = new Map(this.tokens.map((token, at) => [token, at]));
    this.declarations = topLevel(this.tokens).flatMap((piece) =>
      piece.at(-1)!.text === ";" ? declarationOf(piece) : [],
    );
    this.structs = scan(this.tokens).structs;
    this.edits = new Edits(text, this.tokens);
  }

  /** Those that have this qualifier. */
  having(qualifier: string) {
    return this.declarations.filter(({ qualifiers }) => qualifiers.includes(qualifier));
  }

  /** Put some code in place of neighbouring tokens. */
  replace(tokens: Token[], code = "") {
    if (tokens.length) this.edits.replaceAll(this.#numbers.get(tokens[0])!, this.#numbers.get(tokens.at(-1)!)!, code);
  }

  surround(token: Token, before: string, after = "") {
    this.edits.wrap(this.#numbers.get(token)!, this.#numbers.get(token)!, before, after);
  }

  rename(name: string, code: string) {
    this.tokens.forEach(
      ({ text }, at) => text === name && this.tokens[at - 1]?.text !== "." && this.edits.replace(at, code),
    );
  }

  /** Give a declaration other qualifiers, in place of all that it has. */
  qualify({ tokens, rest }: Declaration, qualifiers: string[], location?: number | string) {
    const layout = location === undefined ? [] : [`layout(location = ${location})`];
    const code = [...layout, ...ORDER.filter((word) => qualifiers.includes(word))].join(" ");
    const own = tokens.slice(0, tokens.length - rest.length);
    if (own.length) this.replace(own, code);
    else this.surround(tokens[0], `${code} `);
  }

  toString() {
    const hasMain = scan(this.tokens).functions.includes("main");
    if (!hasMain || !(this.before.length + this.after.length)) return String(this.edits);
    this.rename("main", `${PREFIX}body`);
    return `${this.edits}\n#undef main\nvoid main() { ${[...this.before, `${PREFIX}body();`, ...this.after].join(" ")} }\n`;
  }
}
