// Which of a shape's attributes feeds each input of a vertex shader: by its name, or else by its location and type.

import { ATTRIBUTES } from "../../glsl/builtins";
import { topLevel, type Variable } from "../../glsl/declarations";
import { textsOf } from "../../glsl/preprocessor";
import type { ProgramPass } from "../../glsl/program";
import type { Unit } from "../../glsl/unit";
import { type AttributeRole, attributeRole, isOtherData } from "../names";

export interface Input {
  name: string;
  type: string;
  /** The name of the shape's attribute that it takes. */
  source?: string;
  /** Its location, if that alone decided, and books do not agree on what is there. */
  doubtful?: number;
}

/** What books put at each location, where the type fits and no other input has taken it. */
const BY_LOCATION: [AttributeRole, RegExp, number[]][] = [
  ["position", /^vec/, [0]],
  ["normal", /^vec3/, [1, 2]],
  ["uv", /^vec2/, [1, 2, 3]],
  ["tangent", /^vec[34]/, [3]],
  ["bitangent", /^vec3/, [4]],
];
const LAST_AGREED = 2;

export function locationOf({ layout = [] }: Pick<Variable, "layout">) {
  return layout.includes("location") ? parseInt(layout[layout.indexOf("location") + 2]) : undefined;
}

/** `own` are the names of the shape's attributes. An input with exactly such a name takes that one. */
export function inputsOf({ vertex }: ProgramPass, own: string[]): Input[] {
  const declared = vertex!.having("in", "attribute");
  const words = new Set(textsOf(vertex!.tokens));
  const implied = Object.entries(ATTRIBUTES).filter(([name]) => words.has(name) && !vertex!.declared.has(name));
  const inputs: Input[] = declared.map(({ name, type }) => {
    const role = /^vec/.test(type) ? attributeRole(name) : undefined;
    return { name, type, source: own.includes(name) ? name : role };
  });
  declared.forEach((variable, at) => {
    const input = inputs[at];
    if (input.source || isOtherData(input.name)) return;
    // A linker puts a shader's first input at location 0.
    const location = locationOf(variable) ?? (at === 0 && !words.has("position") ? 0 : -1);
    const isFree = (role: string) => !inputs.some(({ source }) => source === role);
    const fits = BY_LOCATION.find(([role, type, at]) => at.includes(location) && type.test(input.type) && isFree(role));
    input.source = fits?.[0];
    if (fits && location > LAST_AGREED) input.doubtful = location;
  });
  return [...inputs, ...implied.map(([name, type]) => ({ name, type, source: name }))];
}

/** False if the input is at most handed on to a fragment shader that ignores it, as books often do with a colour. */
export function affectsPicture(name: string, { vertex, modern: fragment }: ProgramPass) {
  const count = ({ tokens }: Unit, word: string) => tokens.filter(({ text }) => text === word).length;
  // Only these are known by the same name in both stages.
  const plain = vertex!.having("out", "varying").filter(({ layout, type }) => !layout && /^(vec\d|float)$/.test(type));
  const outputs = plain.map((each) => each.name);
  // A mainImage is wrapped around the mesh by vUv.
  const isRead = (output: string) =>
    count(fragment, output) > 1 || count(vertex!, output) > 2 || (output === "vUv" && !fragment.hasMain);
  const functions = topLevel(vertex!.tokens).filter((piece) => piece.at(-1)!.text === "}");
  const statements = functions.flatMap((piece) => textsOf(piece).join(" ").split(/[;{}]/));
  const words = statements.map((statement) => statement.trim().split(" "));
  const declares = (each: string[]) => /^(vec\d|float)$/.test(each[each.indexOf(name) - 1]);
  const uses = words.filter((each) => each.includes(name));
  // A local variable of that name hides one of three.js's inputs.
  if (!vertex!.declared.has(name) && uses.some(declares)) return false;
  return uses.some(([first]) => !outputs.includes(first) || isRead(first));
}
