// That the rewritten code compiles and gives the right values is tested in tests/output/test_inspect.py.

import { describe, expect, test } from "vitest";
import { variants } from "../../nbsky/frontend/glsl/assemble";
import { Program } from "../../nbsky/frontend/glsl/program";
import { choose, likelyLine, moved } from "../../nbsky/frontend/inspector/code/choosing";
import { Stage } from "../../nbsky/frontend/inspector/code/stage";
import { trace } from "../../nbsky/frontend/inspector/code/tracing";
import { watch } from "../../nbsky/frontend/inspector/code/watching";
import { numberText } from "../../nbsky/frontend/inspector/scale";

const SOURCE = `#define SQUARE(x) ((x) * (x))
struct Hit { float d; vec3 n; int ids[2]; };
float seed = 1.;
float random() { return seed += 1.; }
vec2 pick(vec2 p) { return p; } int pick(int n) { return n; }
void mainImage(out vec4 color, in vec2 p) {
  Hit hit; mat3x2 m = mat3x2(1.); uvec2 buffer;
  for (int i = 0; i < 3; i++) {
    hit.d += SQUARE(p.x + 1.);
  }
#if 0
  dead;
#endif

  color.rg = m * hit.n, seed;
}`;

const stageOf = (image: string) => new Stage(variants(new Program({ image }).passes[0], {})[0].fragment);
const stage = stageOf(SOURCE);
const first = (expression: string, line: number, skipped?: number) =>
  watch(stage, { expression, line, skipped, source: 2, label: String(line) }).next().value!;

test.each(
  Object.entries({
    float: ["hit.d", "p[1]", "1e3", "length(p)", "m[2].y", "SQUARE(iTime)", "random()", "(1, 2.)"],
    vec2: ["m * hit.n", "m[0]", "pick(p)", "step(.5, p)", "mix(p, p, bvec2(1))", "1. - p", "true ? p : -p"],
    vec3: ["p * m", "color.bgr", "iResolution"],
    vec4: ["texture(iChannel0, p)", "gl_FragCoord"],
    int: ["pick(1)", "hit.ids[0]", "hit.ids.length()", "0xFE", "int[](1, 2)[0]"],
    ivec2: ["textureSize(iChannel0, 0)", "floatBitsToInt(p)"],
    uvec2: ["buffer >> 1u"],
    bool: ["p == p", "any(isnan(p))"],
    mat2x3: ["transpose(m)", "outerProduct(hit.n, p)"],
    mat2: ["m * transpose(m)"],
  }).flatMap(([type, expressions]) => expressions.map((expression) => [expression, type])),
)("%s is a %s", (expression, type) => expect(first(expression, 15).type).toBe(type));

test.each([
  ["hit", 9, "hit.d, hit.n, hit.ids"],
  ["hit.ids", 9, "hit.ids[0]"],
  ["iChannel0", 9, "sampler"],
  ["i", 15, "no i in scope on line 15"],
  ["pick", 9, "a function"],
  ["p +", 9, "not a whole expression"],
  ["p; } void f() { p", 9, "not a whole expression"],
  ["p", 1, "preprocessor"],
  ["p", 2, "only declares"],
  ["p", 12, "#if leaves it out"],
  ["p", 14, "no code"],
])("%s on line %d is refused with the reason", (expression, line, reason) => {
  expect(() => first(expression, line)).toThrow(reason);
});

test("a macro's argument is recorded wherever the macro uses it", () => {
  const { sources, inPlace } = first("p.x + 1.", 9, 6);
  expect([inPlace, sources.fragment!.match(/inspector_see\(\( p \. x \+ 1\. \)\)/g)!.length]).toEqual([true, 2]);
});

test("what is assigned to is recorded after its statement, and not in place", () => {
  expect([first("hit.d", 9, 0).inPlace, first("color", 15, 0).inPlace, first("m", 15, 4).inPlace]).toEqual([
    false,
    false,
    true,
  ]);
});

test("a pinned pixel has a site for each variable that a reachable line sets", () => {
  const sites = trace(stage, 2).sites.map(({ line, name }) => `${line} ${name}`);
  expect(sites).toEqual(["3 seed", "6 p", "7 m[0]", "7 m[1]", "7 m[2]", "8 i", "9 hit.d", "15 color"]);
});

describe("choosing in the code", () => {
  test.each([
    ["float d = le|ngth(p) - r;", "length(p)"],
    ["float d| = 1.;", "d"],
    ["x = f(a, b).x|y + 1.;", "f(a, b).xy"],
    ["x = 2. * (a + b).|x;", "(a + b).x"],
    ["x = hit|s[i].d;", "hits[i]"],
    ["x = hits[i].n.|y;", "hits[i].n.y"],
    ["re|turn a + b;", "a + b"],
    ["x = ve|c2(1);", "vec2(1)"],
    ["x = al|pha * be|ta;", "alpha * beta"],
    ["x = |a + b;| // c", "a + b"],
    ["flo|at d;", undefined],
    ["float m|ap(vec3 p) {", undefined],
    ["x; // a com|ment", undefined],
    ["i|f (x)", undefined],
  ])("%s means %s", (marked, expected) => {
    const [source, from] = [marked.replaceAll("|", ""), marked.indexOf("|")];
    const range = choose(source, from, Math.max(from, marked.lastIndexOf("|") - 1));
    expect(range && source.slice(range.from, range.to)).toBe(expected);
  });

  test("without a line, it is the last that sets the variable", () => {
    expect(["hit.d", "length(m[0])", "p", "nothing"].map((text) => likelyLine(SOURCE, text))).toEqual([9, 7, 9, 0]);
  });

  test("a place follows an edit before it, and is lost in one around it", () => {
    expect(["new\na b", "a b\nnew", "x"].map((after) => moved("a b", after, 2))).toEqual([6, 2, undefined]);
  });
});

test("a whole number that a float has rounded says so", () => {
  expect([2 ** 24 - 1, Math.fround(4e9 + 1)].map((value) => numberText(value, "uint"))).toEqual([
    "16777215",
    "\u22484.000000e+9",
  ]);
});
