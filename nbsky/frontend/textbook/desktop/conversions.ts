// Desktop GLSL turns an int into a uint or a float wherever one is wanted, and GLSL ES never does. This writes those
// conversions out, with the inspector's parser and types.

import { PREFIX } from "../../glsl/builtins";
import { wordsOf } from "../../glsl/text";
import { nodesOf, Refusal, Stage, statementsOf } from "../../inspector/code/stage";
import type { Expression, Statement } from "../../inspector/code/syntax";
import { argumentScalars, commonScalar, promotes, type Scalar, shapeOf, typeNamed } from "../../inspector/code/types";
import { Edits } from "./edits";

/** Desktop GLSL lets code add its own overloads of these, and GLSL ES does not. */
const BUILT_IN =
  wordsOf(`radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor
  ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract`);

const scalarOf = (type = "") => shapeOf(type)?.scalar;

class Converter {
  readonly edits: Edits;

  constructor(readonly stage: Stage) {
    this.edits = new Edits(stage.text, stage.tokens);
    // A type before the name makes it a definition or a prototype.
    stage.words.forEach((word, at) => {
      const [before, after] = [stage.words[at - 1] ?? "", stage.words[at + 1]];
      const isDeclared = after === "(" && (shapeOf(before) || stage.structs.has(before) || before === "void");
      if (isDeclared && BUILT_IN.includes(word)) this.edits.replace(at, PREFIX + word);
    });
  }

  #convert(node: Expression, wanted?: Scalar) {
    const shape = wanted && shapeOf(this.stage.typeOf(node));
    if (!shape || !promotes(shape.scalar, wanted)) return;
    const isDecimal =
      node.kind === "literal" && /^(0|[1-9]\d*)$/.test(node.text) && !this.stage.tokens[node.first].hidden;
    if (isDecimal) this.edits.replace(node.first, node.text + (wanted === "uint" ? "u" : ".0"));
    else this.edits.wrap(node.first, node.last, `${typeNamed(wanted, shape.rows)}(`, ")");
  }

  #ofArguments({ text: name, first }: Expression, types: string[]) {
    const { stage } = this;
    if (shapeOf(name)) return []; // A vector's constructor takes any numbers.
    if (name.endsWith("[]")) return types.map(() => scalarOf(name.slice(0, -2)));
    if (stage.structs.has(name)) return [...stage.structs.get(name)!.values()].map(scalarOf);
    const called = stage.overload(name, types);
    if (!called) return argumentScalars(name, types);
    if (BUILT_IN.includes(name)) this.edits.replace(first, PREFIX + name);
    const { parameters } = stage.headOf(called);
    return parameters.map(({ type, qualifiers }) => (/out/.test(qualifiers.join()) ? undefined : scalarOf(type)));
  }

  /** The kind of number that each part of an expression must be. */
  #ofParts(node: Expression): (Scalar | undefined)[] {
    const { kind, text, parts } = node;
    if (!/^(call|choice|assign|binary)$/.test(kind) || /^(<<|>>|,)/.test(text)) return [];
    const types = parts.map((part) => this.stage.typeOf(part));
    if (kind === "call") return this.#ofArguments(node, types);
    if (kind === "assign") return [undefined, scalarOf(types[0])];
    const common = commonScalar(types.slice(-2));
    return kind === "choice" ? [undefined, common, common] : [common, common];
  }

  #expression(node: Expression) {
    for (const part of node.parts) this.#expression(part);
    this.#ofParts(node).forEach((wanted, at) => node.parts[at] && this.#convert(node.parts[at], wanted));
  }

  #isConstant(expression: Expression) {
    const { stage } = this;
    return nodesOf(expression).every(({ kind, text, first }) =>
      kind === "name"
        ? stage.variable(text, first)?.qualifiers.join() === "const" ||
          /^\. length/.test(stage.codeOf({ first: first + 1, last: first + 2 }))
        : kind !== "call" || !stage.functions.some(({ name }) => name === text),
    );
  }

  /** `returns` is the type of the function that it is in. */
  statement({ kind, expressions, declared, first }: Statement, returns?: string) {
    for (const expression of expressions) {
      this.#expression(expression);
      const variable = declared.find((each) => each.hasValue && each.first === expression.last + 1);
      this.#convert(expression, scalarOf(kind === "jump" ? returns : variable?.type));
      // Since GLSL 4.20, a local const may start from a value that is only known as it runs.
      if (!returns || !variable || this.stage.words[first] !== "const" || this.#isConstant(expression)) continue;
      this.edits.replace(first, "");
      for (const each of declared) each.qualifiers = [];
    }
  }
}

/** What the parser cannot read is left as it is, and the compiler says what is wrong with it. */
function ifReadable(work: () => void) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** `text` is one stage, in GLSL ES 3.00 but for its conversions. */
export function withConversions(text: string) {
  let converted = text;
  ifReadable(() => {
    const stage = new Stage(text);
    const converter = new Converter(stage);
    for (const declaration of new Set(stage.globals.flatMap((each) => (each.hasValue && each.declaration) || [])))
      ifReadable(() => converter.statement(stage.declarationOf(declaration)));
    for (const routine of stage.functions) {
      ifReadable(() => {
        for (const each of statementsOf(stage.bodyOf(routine)))
          converter.statement(each, stage.headOf(routine).returns);
      });
    }
    converted = String(converter.edits);
  });
  return converted;
}
