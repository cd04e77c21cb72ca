// The declarations that desktop GLSL allows and GLSL ES 3.00 does not, apart from those of varyings.

import { PREFIX } from "../../glsl/builtins";
import { textsOf } from "../../glsl/preprocessor";
import { shapeOf } from "../../inspector/code/types";
import { locationOf } from "../mesh/attributes";
import { initialValue } from "../starts";
import type { Declaration, Source } from "./source";

/** A block needs a buffer behind it. Its members become uniforms like any other. */
function unblock(source: Source, { tokens, block }: Declaration) {
  const { name, members, open, hasVariable } = block!;
  const head = tokens.slice(0, tokens.indexOf(open) + 1);
  source.replace(head, hasVariable ? `uniform struct ${name} {` : "");
  if (!hasVariable) source.replace(tokens.slice(-2));
  for (const member of members) source.qualify(member, hasVariable ? [] : ["uniform"]);
}

/** An initialiser of plain numbers is where the uniform's control starts. Any other makes a variable with that value. */
function takeInitialisers(source: Source, declaration: Declaration) {
  const { tokens, variables } = declaration;
  const isSettable = variables.map((variable) => initialValue(variable) !== undefined);
  source.qualify(declaration, isSettable[0] === false ? [] : ["uniform"]);
  variables.forEach(({ initialiser, token, type }, at) => {
    const comma = tokens[tokens.indexOf(token) - 1];
    if (at && isSettable[at] !== isSettable[at - 1])
      source.replace([comma], `; ${isSettable[at] ? "uniform" : ""} ${type} `);
    if (initialiser && isSettable[at]) source.replace(initialiser.slice(0, -1));
  });
}

export function plainUniforms(source: Source) {
  for (const declaration of source.having("uniform")) {
    if (declaration.block) unblock(source, declaration);
    else if (declaration.variables.length) takeInitialisers(source, declaration);
  }
  // Such as `layout(std140) uniform;`, which only sets defaults.
  for (const { tokens, rest, layout } of source.declarations) if (layout && rest.length === 1) source.replace(tokens);
}

/** Each output needs a location. The first is the picture, and is filled up to four numbers, which GPUs leave to chance. */
export function placeOutputs(source: Source) {
  const outputs = source.having("out").filter(({ variables }) => variables.length === 1);
  const taken = outputs.map(locationOf);
  for (const output of outputs) {
    const [{ name, type, length }] = output.variables;
    const location = locationOf(output) ?? [...Array(outputs.length).keys()].find((at) => !taken.includes(at))!;
    const { scalar, rows = 4 } = shapeOf(type) ?? {};
    const isShort = location === 0 && scalar === "float" && rows < 4 && !length;
    taken.push(location);
    source.qualify(output, isShort ? [] : ["out"], isShort ? undefined : location);
    if (!isShort) continue;
    source.surround(output.tokens.at(-1)!, "", ` layout(location = 0) out vec4 ${PREFIX}whole;`);
    source.after.push(`${PREFIX}whole = vec4(${name}${", 0.0".repeat(3 - rows)}, 1.0);`);
  }
}

/** nbsky feeds an input by its name, so its location is no longer needed, and must not clash with three.js's. */
export function freeInputs(source: Source) {
  for (const input of source.having("in")) if (input.variables.length) source.qualify(input, ["in"]);
}

/** Turn `vec2 corners[2] = { {0, 0}, {1, 1} }` into constructors. */
export function constructLists(source: Source) {
  const words = textsOf(source.tokens);
  const partOf = (type: string, at: number) => {
    const { rows, columns = 1 } = shapeOf(type) ?? {};
    const member = source.structs.get(type)?.[at];
    if (member) return member.type + (member.length ? "[]" : "");
    return columns > 1 ? `vec${rows}` : type.replace("[]", "");
  };
  words.forEach((word, start) => {
    if (word !== "{" || words[start - 1] !== "=") return;
    const [, type, early, late] =
      /(\w+) (\[[^\]]*] )?\w+ (\[[^\]]*] )?=$/.exec(words.slice(Math.max(0, start - 16), start).join(" ")) ?? [];
    const open: { type: string; part: number; depth: number }[] = [];
    for (let at = start; type && at < words.length && (at === start || open.length); at++) {
      const outer = open.at(-1)!;
      if (words[at] === "{") {
        open.push({
          type: outer ? partOf(outer.type, outer.part) : type + ((early ?? late) ? "[]" : ""),
          part: 0,
          depth: 0,
        });
        source.edits.replace(at, `${open.at(-1)!.type}(`);
      } else if (words[at] === "}") {
        open.pop();
        source.edits.replace(at, ")");
        if (words[at - 1] === ",") source.edits.replace(at - 1, "");
      } else if (words[at] === "," && !outer.depth) outer.part++;
      else outer.depth += Number(words[at] === "(") - Number(words[at] === ")");
    }
  });
}
