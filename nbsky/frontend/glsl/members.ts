// A shader's uniforms as OpenGL names them, where a struct is one for each member. See also nbsky/glsl/members.py.

import type { Variable } from "./declarations";
import { evaluate, textsOf } from "./preprocessor";

/** Far more than a GPU has room for. A struct that holds itself would otherwise never end. */
const MAX_MEMBERS = 4096;

/** `name` may be a path, such as "lights[2].color". `count` is an array's length. */
export type Member = Variable & { count?: number };

export function uniformsIn(variables: Variable[], structs: Map<string, Variable[]>) {
  const constants = new Map<string, number>();
  const valueOf = (words: string[]) => evaluate(words.map((word) => String(constants.get(word) ?? word)));
  const found: Member[] = [];
  let room = 0;
  const add = (variable: Variable, name: string, count?: number, depth = 0) => {
    const members = structs.get(variable.type);
    if (room-- < 0 || depth > 16 || (members && variable.initialiser)) return;
    if (count && (members || variable.type.includes("sampler"))) {
      for (let at = 0; at < count && room >= 0; at++) add(variable, `${name}[${at}]`, undefined, depth);
    } else if (members) {
      for (const each of members) add(each, `${name}.${each.name}`, each.length && valueOf(each.length), depth + 1);
    } else found.push({ ...variable, name, count });
  };
  for (const variable of variables) {
    const { name, type, qualifiers, initialiser, length } = variable;
    if (initialiser && type === "int") constants.set(name, valueOf(textsOf(initialiser.slice(1))));
    room = MAX_MEMBERS;
    if (qualifiers.includes("uniform")) add(variable, name, length && valueOf(length));
  }
  return found;
}
