// Whether the programs compile is tested in tests/browser/test_shader_dialects.py.

import { describe, expect, test } from "vitest";
import { variants, withChunks } from "../../nbsky/frontend/glsl/assemble";
import { likeliest, readLog } from "../../nbsky/frontend/glsl/errors";
import { Preprocessor, textsOf } from "../../nbsky/frontend/glsl/preprocessor";
import { Program } from "../../nbsky/frontend/glsl/program";
import cases from "../glsl/uniforms.json";

const IMAGE = "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }";
const MAIN = "void main() { gl_FragColor = vec4(1); }";

const fragments = (image: string, kinds = {}) =>
  variants(new Program({ image }).passes.at(-1)!, kinds).map(({ fragment }) => fragment);

test.each(cases)("uniforms as Python reads them: $code", ({ code, common = "", A = "", uniforms }) => {
  const found = new Program({ image: `${code}\n${IMAGE}`, common, A: `${A}\n${IMAGE}` }).uniforms;
  expect([...found.keys()].sort()).toEqual(Object.keys(uniforms).sort());
  expect(Object.fromEntries(found)).toMatchObject(uniforms);
});

describe("assembling", () => {
  test.each([
    [IMAGE, [300, 100]],
    [`// void main() {}\n#if 0\n${MAIN}\n#endif\n${IMAGE}`, [300, 100]],
    [MAIN, [100, 300]],
    [`${IMAGE}\n${MAIN}`, [100, 300]],
    [MAIN.replace("1", "fwidth(1.)"), [300, 100]],
    ["/* Title */ #version 300 es\nout vec4 c; void main() {}", [300]],
  ])("the likeliest GLSL is tried first: %s", (source, versions) => {
    expect(fragments(source).map((text) => (text.startsWith("#version 300") ? 300 : 100))).toEqual(versions);
  });

  test("text as editors save it assembles as clean text does", () => {
    const clean = `// Größe\nuniform float x; // 1 in [0, 2]\n${IMAGE}\n`;
    const saved = ["\r\n", "\r"].map((end) => `\ufeff${clean.replaceAll("\n", end)}`);
    for (const text of [...saved, clean.replaceAll(" ", "\u00a0")]) expect(fragments(text)).toEqual(fragments(clean));
  });

  test("rewriting keeps every line in its place", () => {
    const source = `uniform float u_time;\nfloat a =\n  u_time, b,\n  sample = 2.;\nfloat round(float x) { return x; }\n${MAIN}`;
    const lines = fragments(source)[1].split("#line 1 2\n")[1].split("\n");
    expect(lines.slice(4, 6)).toEqual(["float nbsky_round(float x) { return x; }", MAIN]);
  });

  test("a sky makes its channel a cube", () => {
    const [text] = fragments(IMAGE, { iChannel2: { kind: "sky" } });
    expect(text).toContain("samplerCube iChannel2");
    expect(text).toContain("sampler2D iChannel1");
  });

  test("buffers run in the order of their names", () => {
    const names = (texts: Record<string, string>) => new Program(texts).passes.map(({ name }) => name);
    const branches = "#ifdef BUFFER_10\n#elif defined( BUFFER_2 )\n#endif\n// #ifdef BUFFER_3\n";
    expect(names({ image: IMAGE, C: IMAGE, A: IMAGE })).toEqual(["A", "C", "image"]);
    expect(names({ image: branches + MAIN })).toEqual(["BUFFER_2", "BUFFER_10", "image"]);
  });

  test("an unknown three.js chunk is an error on its own line", () => {
    const lines = withChunks("#include <known>\n#include <nope>", { known: "" }).split("\n");
    expect(lines).toEqual(["#include <known>", "#line 2 0", "#error three.js has no shader chunk called nope"]);
  });

  test("half-typed code throws nothing", () => {
    const words = [
      ..."uniform float x iTime main #if #else #endif #define // /* */ in".split(" "),
      ..."()[]{};,=1\n\\é",
    ];
    let seed = 1;
    const pick = () => words[(seed = (seed * 16807) % 2147483647) % words.length];
    for (let round = 0; round < 500; round++) {
      expect(fragments(Array.from({ length: round % 30 }, pick).join(" ")).length).toBeGreaterThan(0);
    }
  });
});

describe("the preprocessor", () => {
  const run = (source: string) => new Preprocessor().read(source).tokens;

  test.each([
    ["#define N 2\n#if (N << 2) - -1 == 9 && 7 / 2 == 3 && !defined M && defined(N)\na\n#else\nb\n#endif", "a"],
    ["#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1 +\nc\n#else\nd\n#endif", "c"],
    ["#define L L L\nL", "L L"],
    ["#define F(a, b) a * b\n#define G F\nG(F(1, 2), (3, 4)) F", "1 * 2 * ( 3 , 4 ) F"],
    ["#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"],
    ["#define A (x) \\\n x /* \n */ y\nA\n#undef A\nA", "( x ) x y A"],
    ["#define F(x) -x\nF(\n#if 1\n1.e-3\n#endif\n)+=0x1E+2", "- 1.e-3 += 0x1E + 2"],
  ])("%j gives %s", (source, expected) => expect(textsOf(run(source)).join(" ")).toBe(expected));

  test("an argument keeps its place, and the macro's own tokens take the call's", () => {
    const source = "#define TWICE(x) 2. * x\nTWICE(abc)";
    expect(run(source).map(({ from, to }) => source.slice(from, to))).toEqual(["TWICE(abc)", "TWICE(abc)", "abc"]);
  });

  test("macros that double for ever are cut short", () => {
    const doubling = Array.from({ length: 60 }, (_, at) => `#define M${at} M${at + 1} M${at + 1}`);
    expect(run(`${doubling.join("\n")}\nM0 end`).at(-1)!.text).toBe("end");
  });
});

describe("includes", () => {
  const files = {
    "a.glsl": '#include "b.glsl"\nuniform float a; // 2',
    "b.glsl": "float b;",
    "c.glsl": '\n#include "c.glsl"',
  };
  const links = Object.fromEntries(Object.keys(files).map((name) => [name, { name }]));
  const includes = { files, links: { "": { ...links, "d.glsl": { error: "no" } }, "a.glsl": links, "c.glsl": links } };
  const passOf = (image: string) => new Program({ image: `${image}\n${IMAGE}` }, includes).passes[0];

  test("a file is read once, where it is first live, and lines keep their numbers", () => {
    const pass = passOf('#if 0\n#include "b.glsl"\n#endif\n#include "a.glsl"\n#include "b.glsl"');
    expect(pass.modern.parts.map(({ name }) => name)).toEqual(["common", "image", "a.glsl", "b.glsl"]);
    expect(variants(pass, {})[0].fragment).toContain("#line 1 4\nfloat b;\n#line 2 3\nuniform float a; \n#line 5 2\n");
  });

  test("a cycle and a missing file are errors on their lines", () => {
    expect(passOf('#include "c.glsl"').modern.log).toMatch(/^ERROR: 3:2: .*cycle, c.glsl > c.glsl/);
    expect(passOf('\n#include "d.glsl"').modern.log).toBe('ERROR: 2:2: cannot include "d.glsl": no.\n');
  });
});

describe("the compiler's log", () => {
  const sources = [undefined, ...["common", "image"].map((name) => ({ stage: name, source: name, code: "a\nb\nc\n" }))];

  test("an error lands on the user's line, without nbsky's names", () => {
    const [error] = readLog("ERROR: 2:2: 'nbsky_round' : redefinition\n", sources);
    expect(error).toEqual({ stage: "image", source: "image", line: 2, message: "'round' : redefinition", text: "b" });
  });

  test("one with no place, or past the end, still has a line", () => {
    expect(readLog("Too many uniforms", sources)).toMatchObject([{ stage: "image", line: 1 }]);
    expect(readLog("ERROR: 1:99: '' : syntax error", sources)).toMatchObject([{ stage: "common", line: 3 }]);
  });

  test("the variant that got furthest is believed", () => {
    const attempts = ["1:3", "2:2", "2:1"].map((place) => readLog(`ERROR: ${place}: wrong`, sources));
    expect(likeliest(attempts)).toBe(attempts[1]);
  });
});
