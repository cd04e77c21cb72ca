// Rewrites a fragment stage to give everything that happens at one pixel.
//
// A fragment can give only four numbers. So every block of 2 x 2 fragments runs the code as the pinned pixel's own block
// does, which keeps derivatives right, and each reports another thing. Each row of blocks is a site: one variable on
// one line. Its first block has how often the site ran, the second its last value, and the rest its value at each turn.

import { MESH, PREFIX } from "../../glsl/builtins";
import { type Point, Rewriting } from "./rewriting";
import { type Routine, type Stage, statementsOf } from "./stage";
import type { Expression, Statement, Variable } from "./syntax";
import { asVec4, type Leaf, leavesOf, shapeOf } from "./types";

export interface Site {
  line: number;
  /** As the user would write it, or "return". */
  name: string;
  type: string;
}

const MAX_SITES = 1000;
const FRAGMENT_INPUTS = ["gl_FragCoord", "gl_FrontFacing", "gl_PointCoord"];

/** What differs from pixel to pixel, or comes from the mesh. gl_FragCoord is first. */
function inputsOf(stage: Stage) {
  const isInput = ({ name, qualifiers }: Variable) =>
    FRAGMENT_INPUTS.includes(name)
      ? name === "gl_FragCoord" || stage.words.includes(name)
      : qualifiers.some((word) => word === "in" || word === "varying" || (word === "uniform" && name in MESH));
  return stage.globals.filter(isInput);
}

const leavesOfAll = (stage: Stage, variables: Variable[]) =>
  variables.flatMap(({ name, type }) => leavesOf(name, type, stage.structs));

/** A program that gives the input which `inspector_input` counts to, and how many there are. */
export function sampling(stage: Stage) {
  const leaves = leavesOfAll(stage, inputsOf(stage));
  const main = leaves.map((leaf, at) => `if (inspector_input == ${at}) inspector_color = ${asVec4(leaf)};`).join("\n");
  return { fragment: new Rewriting(stage).finishFragment("uniform int inspector_input;", main), count: leaves.length };
}

/** A swizzle or a column stands for its whole variable. A field or an element stands for itself. */
function shown(stage: Stage, target: Expression): Expression {
  const [base] = target.parts;
  return base && (target.kind === "group" || shapeOf(stage.typeOf(base))) ? shown(stage, base) : target;
}

class Sites {
  readonly all: Site[] = [];

  constructor(
    readonly rewriting: Rewriting,
    readonly source: number,
  ) {}

  /** Record values, each under the line of a token. */
  add(point: Point, values: (Leaf & { at: number })[]) {
    const { stage } = this.rewriting;
    const calls = [...new Map(values.map((each) => [each.code, each])).values()].flatMap(({ code, type, at }) => {
      const { source, line } = stage.placeOf(at);
      return leavesOf(code, type, stage.structs).flatMap((leaf) => {
        if (source !== this.source || this.all.length === MAX_SITES) return [];
        const name = leaf.code.replace("inspector_result", "return").replaceAll(PREFIX, "").replaceAll(" ", "");
        const number = this.all.push({ line, name: name.replace(/^color$/, this.#output(leaf)), type: leaf.type }) - 1;
        return `inspector_log(${number}, ${asVec4(leaf).replace(/\bgl_(?=Frag(Color|Data|Coord))/g, "inspector_")})`;
      });
    });
    if (calls.length) point.insert(calls.join(", "));
  }

  /** In GLSL ES 3.00, gl_FragColor is a macro for nbsky's own output. */
  #output({ code }: Leaf) {
    return code === `${PREFIX}color` ? "gl_FragColor" : code;
  }

  #changed(expressions: (Expression | undefined)[]) {
    const { stage } = this.rewriting;
    const targets = expressions.flatMap((each) => (each ? stage.targetsOf(each) : []));
    const values = targets.map((target) => shown(stage, target)).filter((each) => !stage.changedBy(each).length);
    return values.map((each) => ({ code: stage.codeOf(each), type: stage.typeOf(each), at: each.first }));
  }

  addStatement(statement: Statement, routine: Routine) {
    const { rewriting } = this;
    const { kind, expressions, condition, children } = statement;
    const declared = statement.declared.filter(({ hasValue }) => hasValue || kind === "for").map(valueOf);
    const changed = this.#changed(expressions);
    if (kind === "simple") this.add(rewriting.after(statement), [...declared, ...changed]);
    else if (kind === "for") this.add(rewriting.start(children[0]), [...declared, ...changed]);
    else if (condition) this.add(rewriting.tested(condition), changed);
    else if (kind === "jump" && expressions.length) {
      const result = { code: "inspector_result", type: rewriting.stage.headOf(routine).returns, at: statement.first };
      this.add(rewriting.leaving(statement, routine), [...changed, result]);
    }
  }
}

const valueOf = ({ name, type, at }: Variable) => ({ code: name, type, at });

/** The uniform `inspector_inputs` takes four vectors for each of `sampling`'s inputs, row by row from the bottom. */
export function trace(stage: Stage, source: number) {
  const rewriting = new Rewriting(stage);
  const sites = new Sites(rewriting, source);
  const inputs = inputsOf(stage);
  let first = "";
  const isSet = ({ hasValue, qualifiers, declaration }: Stage["globals"][number]) =>
    declaration && (hasValue || qualifiers.some((word) => /^(uniform|in|varying)$/.test(word)));
  sites.add({ at: 0, insert: (code) => (first = `${code};`) }, stage.globals.filter(isSet).map(valueOf));
  for (const routine of stage.reachable.filter(({ at }) => stage.placeOf(at).source === source)) {
    const given = stage
      .headOf(routine)
      .parameters.filter(({ qualifiers, name, type }) => !qualifiers.includes("out") && name !== type);
    sites.add(rewriting.start(stage.bodyOf(routine)), given.map(valueOf));
    for (const statement of statementsOf(stage.bodyOf(routine))) sites.addStatement(statement, routine);
  }

  rewriting.demote(inputs);
  const builtIn = inputs.filter(({ name }) => FRAGMENT_INPUTS.includes(name));
  const own = (name: string) => name.replace(/^gl_/, "inspector_");
  for (const { name } of builtIn) rewriting.rename(name, own(name));
  const leaves = leavesOfAll(stage, inputs);
  const assignments = leaves.map(({ code, type }, index) => {
    const [a, b, c, d] = [0, 1, 2, 3].map((corner) => `inspector_inputs[${4 * index + corner}]`);
    return `${own(code)} = ${type}(inspector_odd.y ? (inspector_odd.x ? ${d} : ${c}) : (inspector_odd.x ? ${b} : ${a}));`;
  });
  const declarations = `uniform vec4 inspector_inputs[${4 * leaves.length}];
${builtIn.map(({ name, type }) => `${type} ${own(name)};`).join(" ")}
ivec2 inspector_block; int inspector_count = 0; vec4 inspector_value = vec4(0.0);
bool inspector_log(int site, vec4 value) {
  if (site == inspector_block.y && !inspector_gone) {
    if (inspector_block.x < 2 || inspector_count == inspector_block.x - 2) inspector_value = value;
    inspector_count++;
  }
  return true;
}`;
  const main = `inspector_block = ivec2(gl_FragCoord.xy / 2.0);
bvec2 inspector_odd = greaterThan(gl_FragCoord.xy - vec2(2 * inspector_block), vec2(1.0));
${assignments.join("\n")} ${first} inspector_main();
inspector_color = inspector_block.x == 0 ? vec4(inspector_count) : inspector_value;`;
  const [head, attribute] = stage.version === 300 ? ["#version 300 es\n", "in"] : ["", "attribute"];
  const vertex = `${head}${attribute} vec3 position; void main() { gl_Position = vec4(position, 1.0); }`;
  return { sources: { vertex, fragment: rewriting.finishFragment(declarations, main) }, sites: sites.all };
}
