// Rewrites that let code from the time of WebGL 1 compile as GLSL ES 3.00. Every line keeps its number.

import { PREFIX, RETIRED, SHADERTOY } from "./builtins";
import type { Variable } from "./declarations";
import { wordsOf } from "./text";
import type { Unit } from "./unit";

const LOOKUPS = `texture2D texture2DProj textureCube texture2DLod textureCubeLod texture2DLodEXT texture2DProjLodEXT
  textureCubeLodEXT texture2DGradEXT texture2DProjGradEXT textureCubeGradEXT gl_FragDepthEXT`;
/** ES 1.00 words, and what they are in ES 3.00, whose lookups serve any kind of sampler. */
export const ALIASES = {
  varying: "in",
  ...Object.fromEntries(wordsOf(LOOKUPS).map((name) => [name, name.replace(/2D|Cube|EXT/g, "")])),
};

/** WebGL 2 offers these to ES 3.00 only, where they are always present and their macros never are. */
const EXTENSION = /\bGL_(?:OES_standard_derivatives|EXT_shader_texture_lod|EXT_frag_depth)\b/g;
/** Free names in ES 1.00 that ES 3.00 reserves and gives no use. */
const RESERVED =
  "active|common|filter|partition|patch|resource|sample|subroutine|noperspective|coherent|restrict|readonly|" +
  "writeonly|image[123]D|imageCube";
/** A declaration of a name that ES 3.00 took for a keyword or a function. */
const TAKEN = new RegExp(
  String.raw`\b(?!return\b|else\b)\w+\s+(round|roundEven|trunc|modf|a?sinh|a?cosh|a?tanh|isnan|isinf|inverse|` +
    "transpose|determinant|outerProduct|texture(?:Size|Proj|Lod|Offset|Grad)?|texelFetch|" +
    String.raw`(?:un)?pack(?:[SU]norm|Half)2x16|smooth|flat|centroid|layout)\s*[(=;,)\[]`,
  "g",
);

export const needsExtension = (code: string) => code.search(EXTENSION) >= 0 || /\b(?:dFd[xy]|fwidth)\b/.test(code);

const changeable = ({ variables }: Unit) => variables.filter(({ qualifiers }) => !qualifiers.includes("const"));

function hasRuntimeInitialiser(unit: Unit) {
  const names = changeable(unit).map(({ name }) => name);
  const changing = new Set([...Object.keys({ ...SHADERTOY, ...RETIRED }), ...names, ...unit.functions]);
  return changeable(unit).some(({ initialiser }) =>
    initialiser?.some(({ text }) => changing.has(text) || /^gl_(?!Max)/.test(text)),
  );
}

/** Turn `float t = iTime;` into `float t; void nbsky_start0() { t = iTime; }`. */
function hoist(code: string, starters: [string, Variable][]) {
  const edits: [number, number, string][] = [];
  for (const [starter, { name, initialiser, end }] of starters) {
    const [from, to] = [initialiser![0].from, initialiser!.at(-1)!.from];
    edits.push([from, to, ""], [end.to, end.to, ` void ${starter}() { ${name} ${code.slice(from, to)}; }`]);
  }
  let [result, position] = ["", 0];
  for (const [start, end, text] of edits.sort(([a], [b]) => a - b)) {
    result += code.slice(position, start) + text;
    position = end;
  }
  return result + code.slice(position);
}

/**
 * Each part's code for ES 3.00, and the functions that must run before the entry point.
 * ES 1.00 compilers let a global start from a uniform, and ES 3.00 does not: those functions assign them.
 */
export function modernise(unit: Unit) {
  const isPlain = ({ initialiser, length, end, qualifiers }: Variable) =>
    initialiser && !length && !qualifiers.includes("uniform") && !initialiser[0].hidden && !end.hidden;
  const hoisted = hasRuntimeInitialiser(unit) ? changeable(unit).filter(isPlain) : [];
  const starters = hoisted.map((variable, at): [string, Variable] => [`${PREFIX}start${at}`, variable]);
  const taken = [
    ...unit.tokens
      .map(({ text }) => text)
      .join(" ")
      .matchAll(TAKEN),
  ].map(([, name]) => name);
  const redefined = Object.values(ALIASES).filter((name) => unit.macros.has(name)); // As in `#define texture texture2D`.
  const ownNames = new RegExp(String.raw`\b(?:${[RESERVED, ...taken, ...redefined].join("|")})\b`, "g");
  const codes = unit.parts.map(({ code }, part) =>
    hoist(
      code,
      starters.filter(([, { token }]) => token.part === part),
    ),
  );
  return {
    codes: codes.map((code) => code.replace(EXTENSION, "GL_ES").replace(ownNames, `${PREFIX}$&`)),
    starters: starters.map(([name]) => name),
  };
}
