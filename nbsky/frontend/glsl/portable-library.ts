// The GLSL functions that stand in for built-ins and operators in an exercise. portable.ts calls them.

import { PREFIX } from "./builtins";
import { UNDEFINED_CASES } from "./undefined-cases";

/**
 * Two uniforms let the grader find out whether a picture depends on a case. The first is the case's number from 1, or
 * ANY_CASE. That case then gives another result: the second, which is infinity, or for whole numbers one more.
 */
export const [DOUBTED, INFINITY] = [`${PREFIX}doubted_case`, `${PREFIX}infinite_value`];
export const ANY_CASE = -1;

/**
 * For each operation: the forms of its arguments, where S is a scalar and V a vector, and its result outside any case.
 * Where it is not listed, that is one argument and the built-in itself.
 */
const OPERATIONS: Record<string, { forms: string[]; usual?: string } | undefined> = {
  // SwiftShader makes 0.41 of pow(0.0, 0.01).
  pow: { forms: ["VV"], usual: "x == 0.0 ? 0.0 : pow(abs(x), y)" },
  atan: { forms: ["VV"] },
  mod: { forms: ["VV", "VS"] },
  clamp: { forms: ["VVV", "VSS"] },
  smoothstep: { forms: ["VVV", "SSV"], usual: "smoothstep(min(x, y), max(x, y), z)" },
  "/": { forms: ["VV", "VS", "SV"], usual: "x / y" },
  "%": { forms: ["VV", "VS", "SV"], usual: "x % y" },
};
const VECTORS: Record<string, string> = { float: "vec", int: "ivec", uint: "uvec", bool: "bvec" };

export const functionFor = (name: string) => PREFIX + ({ "/": "divide", "%": "remainder" }[name] ?? name);
const formsOf = (name: string) => OPERATIONS[name]?.forms ?? ["V"];
export const arityOf = (name: string) => formsOf(name)[0].length;
const vectorsOf = (scalar: string) => [2, 3, 4].map((size) => VECTORS[scalar] + size);

function define(name: string, result: string, types: string[], body: string) {
  const parameters = types.map((type, at) => `${type} ${"xyz"[at]}`);
  return `${result} ${functionFor(name)}(int doubted, ${parameters.join(", ")}) { ${body} }`;
}

const usualOf = (name: string) => OPERATIONS[name]?.usual ?? `${name}(${[..."xyz".slice(0, arityOf(name))]})`;

/** The function that goes through an operation's cases, for arguments of one type. */
function withCases(name: string, type: string, result = type) {
  const isInteger = /int/.test(type);
  const choices = UNDEFINED_CASES.flatMap((each, index) => {
    if (each.name !== name || Boolean(each.isInteger) !== isInteger) return [];
    const typed = (code: string) => (type === "uint" ? code.replace(/\b0\b/g, "0u") : code);
    const gives = `(${typed(each.gives)})`;
    const other = /int/.test(result) ? `${gives} + ${result}(1)` : `${result}(${INFINITY})`;
    return `${typed(each.when)} ? (doubted == ${index + 1} || doubted == ${ANY_CASE} ? ${other} : ${gives}) : `;
  });
  const body = `${result} usual = ${usualOf(name)}; return ${choices.join("")}usual;`;
  return define(name, result, Array(arityOf(name)).fill(type), body);
}

/** The same, and for vectors one component at a time. */
function byComponent(name: string, scalar: string, result = scalar) {
  const overloads = vectorsOf(scalar).flatMap((vector, at) =>
    formsOf(name).map((form) => {
      const argumentsAt = (part: string) => [...form].map((kind, n) => "xyz"[n] + (kind === "V" ? `.${part}` : ""));
      const calls = [..."xyzw".slice(0, at + 2)].map((part) => `${functionFor(name)}(doubted, ${argumentsAt(part)})`);
      const types = [...form].map((kind) => (kind === "V" ? vector : scalar));
      return define(name, vectorsOf(result)[at], types, `return ${vectorsOf(result)[at]}(${calls});`);
    }),
  );
  return [withCases(name, scalar, result), ...overloads];
}

function overloadsOf(name: string, isModern: boolean, matrices: string[]): string[] {
  const integers = isModern ? ["int", "uint"] : ["int"];
  const everySize = (scalar: string) => [scalar, ...vectorsOf(scalar)];
  if (name === "normalize") return everySize("float").map((type) => withCases(name, type));
  if (name === "clamp") return ["float", ...(isModern ? integers : [])].flatMap((type) => byComponent(name, type));
  if (name === "%") return integers.flatMap((type) => byComponent(name, type));
  if (name === "uint") {
    const others = [...integers, "bool"].flatMap(everySize).map((type) => define(name, type, [type], "return x;"));
    return [...byComponent(name, "float", "uint"), ...others];
  }
  if (name !== "/") return byComponent(name, "float");
  const ofMatrices = matrices.flatMap((type) =>
    [`${type} ${type}`, `${type} float`, `float ${type}`].map((pair) =>
      define(name, type, pair.split(" "), "return x / y;"),
    ),
  );
  return [...["float", ...integers].flatMap((type) => byComponent(name, type)), ...ofMatrices];
}

/** The functions for some operations. `words` are those of the code that calls them. */
export function library(names: Iterable<string>, isModern: boolean, words: string[]) {
  const matrices = new Set(
    words.filter((word) => /^mat\d(x\d)?$/.test(word)).map((each) => each.replace(/(\d)x\1/, "$1")),
  );
  const functions = [...names].flatMap((name) => overloadsOf(name, isModern, [...matrices]));
  return [`uniform int ${DOUBTED}; uniform float ${INFINITY};`, ...functions].join("\n");
}
