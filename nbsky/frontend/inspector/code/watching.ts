// Rewrites a stage so that each pixel gives one expression's value in place of its colour.

import type { Sources } from "../../glsl/assemble";
import { PREFIX } from "../../glsl/builtins";
import { textsOf, tokenize } from "../../glsl/preprocessor";
import { pointsOf, type Touches } from "./points";
import { NEVER, type Point, Rewriting } from "./rewriting";
import { nodesOf, type Place, Refusal, type Stage, statementsOf, within } from "./stage";
import type { Expression } from "./syntax";
import { asVec4, leavesOf, shapeOf } from "./types";

export interface Request extends Place {
  expression: string;
  /** The line's number as the user sees it. */
  label: string;
  /** If it was chosen in the code: how many tokens are before it on its line. */
  skipped?: number;
}

/** The program gives the column of the value that the uniform `inspector_column` names, or with `inspector_paints` its colour. */
export interface Watching {
  sources: Partial<Sources>;
  type: string;
  /** Whether it is the value that the code itself works out there, and not the value after the line. */
  inPlace: boolean;
  /** Whether `main` may get there. */
  reachable: boolean;
}

const FROM_VERTICES = `#version 300 es
precision highp float; in vec4 inspector_passed; in float inspector_missed; out vec4 color;
void main() { color = inspector_missed > 0.0 ? vec4(${NEVER}) : inspector_passed; }`;

function checked(stage: Stage, expression: string, type: string) {
  const fields = [...(stage.structs.get(type)?.keys() ?? [])].map((name) => `${expression}.${name}`);
  if (fields.length) throw new Refusal(`${expression} is a struct. Choose one of ${fields.join(", ")}.`);
  if (type.endsWith("[]")) throw new Refusal(`${expression} is an array. Choose an element, such as ${expression}[0].`);
  if (type.includes("sampler")) throw new Refusal(`${expression} is a sampler. Choose a call that reads it.`);
  if (!shapeOf(type)) throw new Refusal(`${expression} has no value.`);
  return type;
}

/** `first` runs before the user's code. */
function finish(rewriting: Rewriting, type: string, painting: string, own = "", first = "") {
  const columns = leavesOf("inspector_value", type, new Map()).map(asVec4);
  const value = columns.reduceRight((rest, code, at) => `inspector_column == ${at} ? ${code} : ${rest}`);
  const declarations = `${own} uniform int inspector_column; ${type} inspector_value; bool inspector_ran = false;
${type} inspector_see(${type} value) {
  if (!inspector_gone) { inspector_value = value; inspector_ran = true; }
  return value;
}`;
  const run = `${first} inspector_main();`;
  if (!rewriting.stage.isVertex) {
    // Ahead of the user's code, which may give the names of built-in functions to its own variables.
    const isScalar = shapeOf(type)!.rows === 1; // Then the compiler leaves out all that is for vectors.
    const output = `vec4 inspector_output() {
  vec4 value = ${value}, shown = inspector_shown(value);
  float sum = ${isScalar} ? value.x : dot(shown, vec4(1.0));
  vec3 mapped = inspector_colorOf(sum, inspector_nearZero(sum));
  vec3 paint = inspector_marked(${isScalar} || inspector_mapped ? mapped : inspector_mixOf(shown), sum, inspector_ran);
  return inspector_paints ? vec4(paint, 1.0) : inspector_ran ? value : vec4(${NEVER});
}`;
    const all = [painting, "uniform bool inspector_paints;", declarations, output].join("\n");
    return { fragment: rewriting.finishFragment(all, `${run} inspector_color = inspector_output();`) };
  }
  const outputs = "out vec4 inspector_passed; out float inspector_missed;";
  const pass = `inspector_passed = ${value}; inspector_missed = float(!inspector_ran);`;
  return { vertex: rewriting.finish(`${outputs} ${declarations}`, `${run} ${pass}`), fragment: FROM_VERTICES };
}

/** The offsets of what was chosen, unless the line has been rewritten for the compiler. */
function chosen(stage: Stage, { expression, skipped }: Request, lineStart: number) {
  if (skipped === undefined) return undefined;
  const wanted = textsOf(tokenize(expression).flat());
  const found = stage.typed.slice(lineStart + skipped, lineStart + skipped + wanted.length);
  const isSame = textsOf(found).join().replaceAll(PREFIX, "") === wanted.join();
  return isSame && found.length ? { from: found[0].from, to: found.at(-1)!.to } : undefined;
}

/** Wrap each use of the chosen tokens: a macro may repeat its argument. Undefined unless they are read as a whole. */
function inPlace(stage: Stage, request: Request, isChosen: boolean[], touches: Touches, painting: string) {
  const rewriting = new Rewriting(stage);
  const routines = stage.functions.filter(({ first, last }) => touches(first, last));
  const expressions = routines.flatMap((each) => statementsOf(stage.bodyOf(each))).flatMap((each) => each.expressions);
  const targets = expressions
    .filter(({ first, last }) => touches(first, last))
    .flatMap((each) => stage.targetsOf(each));
  const nodes = expressions.flatMap(nodesOf).filter(({ first, last }) => {
    const isWhole = isChosen[first] && !isChosen[first - 1] && isChosen.indexOf(false, first) === last + 1;
    return isWhole && !targets.some((target) => target.first === first && target.last >= last);
  });
  if (!nodes.length) return undefined;
  const type = checked(stage, request.expression, stage.typeOf(nodes.at(-1)!));
  for (const node of nodes) if (stage.typeOf(node) === type) rewriting.wrap(node, "inspector_see((", "))");
  return { sources: finish(rewriting, type, painting), type, inPlace: true };
}

/** Code that records an expression and puts back whatever that changes, and the variables that this needs. */
function recording(stage: Stage, expression: Expression, at: number) {
  const changed = stage.changedBy(expression, at);
  const stubborn = changed.find((each) => !shapeOf(each.type) || stage.variable(each.name, at) !== each);
  if (stubborn)
    throw new Refusal(
      `Working that out again would change ${stubborn.name}. Select it in the code, or name its result.`,
    );
  const named = changed.map(({ name, type }, index) => ({
    name: name.replace(/^gl_(?=FragColor)/, "inspector_"),
    type,
    kept: `inspector_kept${index}`,
  }));
  const see = `inspector_see((${stage.codeOf(expression).replace(/\bgl_(?=Frag(Color|Data))/g, "inspector_")}))`;
  const steps = [
    ...named.map(({ name, kept }) => `${kept} = ${name}`),
    see,
    ...named.map(({ name, kept }) => `${name} = ${kept}`),
  ];
  return { code: steps.join(", "), variables: named.map(({ type, kept }) => `${type} ${kept};`).join(" ") };
}

function afterLine(stage: Stage, request: Request, touches: Touches, offset: number, painting: string) {
  const rewriting = new Rewriting(stage);
  const expression = stage.expression(request.expression, offset);
  const names = nodesOf(expression).flatMap(({ kind, text }) => (kind === "name" ? text : []));
  const routines = stage.functions.filter(({ first, last }) => touches(first, last));
  let first = "";
  const atStart: Point = { at: stage.tokens.length, insert: (code) => (first = `${code};`) };
  const isGlobal = stage.globals.some(({ declaration }) => declaration && touches(declaration.first, declaration.last));
  const inFunctions = routines.flatMap((routine) => pointsOf(rewriting, routine, touches));
  const points = isGlobal ? [atStart, ...inFunctions] : inFunctions;
  if (!points.length) throw new Refusal(`Line ${request.label} only declares, and does not run.`);

  const last = points.findLast(({ at }) => names.every((name) => stage.variable(name, at)));
  if (!last) {
    const unknown = names.find((name) => !stage.variable(name, points.at(-1)!.at))!.replace(PREFIX, "");
    const isFunction = stage.functions.some(({ name }) => name === unknown);
    throw new Refusal(
      isFunction
        ? `${unknown} is a function. Choose a call of it.`
        : `There is no ${unknown} in scope on line ${request.label}.`,
    );
  }
  const type = checked(stage, request.expression, stage.typeOf(expression, last.at));
  const { code, variables } = recording(stage, expression, last.at);
  const agrees = ({ at }: Point) => names.every((name) => stage.variable(name, at) === stage.variable(name, last.at));
  for (const point of points.filter(agrees)) point.insert(code);
  return { sources: finish(rewriting, type, painting, variables, first), type, inPlace: false };
}

function whyNoCode(line: string, typed: string[]) {
  if (!typed.length) return `Line ${line} has no code.`;
  if (typed[0] === "#")
    return `Line ${line} is for the preprocessor, and does not run. Inspect a macro where it is used.`;
  return `Line ${line} is not compiled: an #if leaves it out, or it is a part of a macro.`;
}

/**
 * The programs to try, in order. A value in place cannot be had where GLSL wants a constant, and only the compiler
 * knows all such places. `painting` is shaders/inspected.glsl. Throws a Refusal.
 */
export function* watch(stage: Stage, request: Request, painting = ""): Generator<Watching> {
  const isOnLine = ({ from }: { from: number }) => {
    const { source, line } = stage.placeAt(from);
    return source === request.source && line === request.line;
  };
  const typed = stage.typed.filter(isOnLine);
  const onLine = stage.tokens.map(isOnLine);
  if (!onLine.includes(true)) throw new Refusal(whyNoCode(request.label, textsOf(typed)));
  const range = chosen(stage, request, stage.typed.indexOf(typed[0]));
  const isChosen = stage.tokens.map(({ from, to }) => Boolean(range && from >= range.from && to <= range.to));
  const marked = isChosen.includes(true) ? isChosen : onLine;
  const numbers = marked.flatMap((is, at) => (is ? at : []));
  const touches: Touches = (first, last) => numbers.some((at) => within({ first, last }, at));
  const isIn = ({ first, last }: { first: number; last: number }) => touches(first, last);
  const reachable = stage.reachable.some(isIn) || !stage.functions.some(isIn);

  const wrapped = marked === isChosen && inPlace(stage, request, isChosen, touches, painting);
  if (wrapped) yield { ...wrapped, reachable };
  yield { ...afterLine(stage, request, touches, typed[0].from, painting), reachable };
}
