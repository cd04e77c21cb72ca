// What passes from the vertex stage to the fragment stage. GLSL ES has no blocks there, and matches by name alone.

import { PREFIX } from "../../glsl/builtins";
import type { Variable } from "../../glsl/declarations";
import { locationOf } from "../mesh/attributes";
import type { Declaration, Source } from "./source";

const storageOf = ({ isVertex }: Source) => (isVertex ? "out" : "in");
const passedBy = (source: Source) => source.having(storageOf(source));

/** The name that a variable is passed under. */
const passedName = ({ block }: Declaration, { name }: Variable) =>
  block?.hasVariable ? `${PREFIX}${block.name}_${name}`.replace(/_+/g, "_") : name;

/** A block becomes a plain struct, which is copied to or from one varying for each member. */
function unblock(source: Source, declaration: Declaration, qualifiersOf: (name: string) => string[]) {
  const { tokens, block, variables } = declaration;
  const { name, members, open, hasVariable } = block!;
  const head = tokens.slice(0, tokens.indexOf(open) + 1);
  if (name === "gl_PerVertex") return source.replace(tokens);
  if (!hasVariable) {
    source.replace(head);
    source.replace(tokens.slice(-2));
    for (const member of members) source.qualify(member, qualifiersOf(member.variables[0]?.name));
    return;
  }
  source.replace(head, `struct ${PREFIX}${name} {`);
  for (const member of members) source.qualify(member, []);
  for (const member of members.flatMap((each) => each.variables)) {
    const [passed, own] = [passedName(declaration, member), `${variables[0]?.name}.${member.name}`];
    const size = member.length ? `[${member.length.join(" ")}]` : "";
    source.surround(tokens.at(-1)!, "", ` ${qualifiersOf(passed).join(" ")} ${member.type} ${passed}${size};`);
    if (source.isVertex) source.after.push(`${passed} = ${own};`);
    else source.before.push(`${own} = ${passed};`);
  }
}

/** Variables at one location get one name. */
function matchLocations(vertex: Source, fragment: Source) {
  for (const input of passedBy(fragment).filter((each) => !each.block && locationOf(each) !== undefined)) {
    const output = passedBy(vertex).find((each) => !each.block && locationOf(each) === locationOf(input));
    const [from, to] = [output?.variables[0], input.variables[0]];
    if (!from || !to || from.name === to.name) continue;
    vertex.rename(from.name, PREFIX + to.name);
    fragment.rename(to.name, PREFIX + to.name);
    from.name = to.name;
  }
}

export function linkVaryings(vertex: Source, fragment: Source) {
  matchLocations(vertex, fragment);
  // Desktop GLSL lets the fragment stage alone say `flat`.
  const flat = new Set<string>();
  for (const declaration of [vertex, fragment].flatMap(passedBy)) {
    for (const { qualifiers, variables } of declaration.block?.members ?? [declaration]) {
      const named = variables.filter(({ type }) => qualifiers.includes("flat") || /^(u?int|[iu]vec)/.test(type));
      for (const variable of named) flat.add(passedName(declaration, variable));
    }
  }
  for (const source of [vertex, fragment]) {
    const qualifiersOf = (name: string) => [...(flat.has(name) ? ["flat"] : []), storageOf(source)];
    for (const declaration of passedBy(source)) {
      const { block, qualifiers, variables } = declaration;
      const kept = qualifiers.filter((word) => word === "centroid");
      if (block) unblock(source, declaration, qualifiersOf);
      else if (variables.length) source.qualify(declaration, [...kept, ...qualifiersOf(variables[0].name)]);
    }
  }
}
