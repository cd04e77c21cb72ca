// The one place where users' GLSL becomes programs that WebGL 2 can compile. Every line keeps the user's number.
//
// A pass's program is a head, written here, followed by the user's text. As on Shadertoy the head holds `main()`, ahead
// of any macro of the user's. Pasted code rarely says which GLSL it is, so a pass has several variants, likeliest first.

import { ATTRIBUTES, CHANNELS, MESH, PER_CHANNEL, PREFIX, RETIRED, SHADERTOY } from "./builtins";
import { entry, flatVertex, footer, wrapMain } from "./entry";
import { ALIASES, modernise, needsExtension } from "./legacy";
import type { ProgramPass } from "./program";
import { COMMENT } from "./text";
import type { Unit } from "./unit";

export interface Sources {
  vertex?: string;
  fragment: string;
}

/** What each sampler reads, such as "sky". */
export type SamplerKinds = Record<string, { kind: string } | undefined>;

const VERSION = "#version 300 es";
/** In one piece of a large picture, pixels count from the corner of the whole. */
const TILE = "uniform vec2 tile_corner;\n#define gl_FragCoord (gl_FragCoord + vec4(tile_corner, 0.0, 0.0))";
const SAMPLER_TYPES: Record<string, string> = { sky: "samplerCube", cube: "samplerCube", volume: "sampler3D" };
/** three.js or a pass sets these itself, and `position` is the vertex shader's. A user's uniform takes another name. */
const TAKEN_UNIFORMS = ["position", "receiveShadow", "face"];
/** The functions that three.js gives a ShaderMaterial's fragment stage. Its chunk `colorspace_fragment` calls the last. */
const TO_SRGB =
  "(vec4 c) { return vec4(mix(1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * c.rgb, lessThan(c.rgb, vec3(0.0031308))), c.a); }";
const FUNCTIONS = {
  luminance: "float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }",
  sRGBTransferOETF: `vec4 sRGBTransferOETF${TO_SRGB}`,
  linearToOutputTexel: `vec4 linearToOutputTexel${TO_SRGB}`,
};
/** three.js puts numbers in place of these, even where code defines them for itself. */
const THREE_COUNTS = /(NUM|UNION)_(?=(SUN|DIR|SPOT|POINT|HEMI|RECT_AREA)_LIGHT|LIGHT_PROBE|CLIPPING_PLANES)/g;
/** The head has the version, WebGL 2 has no use for WebGL 1's extensions, and lines keep the user's numbers. */
const OWN_DIRECTIVES = /^((?:[ \t]|\/\*\*\/|\*\/)*)#[ \t]*(?:(?:version|extension|line)\b[\w \t:]*|include\b.*)/gm;
/** The pieces of three.js's shaders that pythreejs's version had under other names, or that are no longer needed. */
const RENAMED_CHUNKS: Record<string, string | undefined> = { lights_pars: "#include <lights_pars_begin>" };
const NEEDLESS_CHUNKS = /^(encodings|uv2)_/;

/**
 * three.js writes the #version line itself, followed by some macros. Lower precisions become the highest: desktops
 * ignore them, but phones really use 16 bits, which makes time judder within minutes.
 */
export function splitVersion(source: string) {
  const [head = "", before = ""] = /^((?:\s|\/\/.*\n)*)#[ \t]*version[ \t]+300.*/.exec(source) ?? [];
  const text = source.slice(head.length).replace(/\b(medium|low)p\b(?<!#\s*define\s+\w+)/g, "highp");
  return { modern: Boolean(head), text: `#line 1\n${before}${text}` };
}

/** The code of a pythreejs ShaderMaterial, which may include the pieces that three.js has in `chunks`. */
export function withChunks(source: string, chunks: object) {
  const lines = source.split("\n").map((line, index) => {
    const [, name] = /^[ \t]*#include +<([\w./]+)>/.exec(line) ?? [];
    if (!name) return line;
    const known = name in chunks ? line : NEEDLESS_CHUNKS.test(name) ? "" : RENAMED_CHUNKS[name];
    if (known === undefined) return `#error three.js has no shader chunk called ${name}`;
    return `${known}\n#line ${index + 2} 0`;
  });
  return lines.join("\n");
}

/** Drivers differ in what they allow in comments. A block comment keeps its marks: its line ends do not end a macro. */
function compilable(text: string, hasCounts: boolean) {
  const emptied = (comment: string) => {
    const lineEnds = comment.replace(/[^\n]/g, "");
    return comment[1] === "*" ? `/*${lineEnds}*/` : lineEnds;
  };
  const plain = text.replace(COMMENT, emptied).replace(OWN_DIRECTIVES, "$1");
  return hasCounts ? plain : plain.replace(THREE_COUNTS, (start) => start.toLowerCase());
}

/** Shadertoy's uniforms, less those that the code declares for itself. */
function declarations({ hasMain, words, declared }: Unit, kinds: SamplerKinds) {
  const samplers = CHANNELS.map((name) => [name, SAMPLER_TYPES[kinds[name]?.kind ?? ""] ?? "sampler2D"]);
  // Shadertoy's other way to read a channel.
  const struct = (type: string) => `struct { ${type} sampler; vec3 size; float time; int loaded; }`;
  const structs = samplers.map(([name, type]) => [name.replace("Channel", "Ch"), struct(type)]);
  const usual = [...Object.entries(SHADERTOY), ...samplers];
  const ifUsed = [...Object.entries(RETIRED), ...structs].filter(([name]) => words.has(name));
  return [...usual.filter(([name]) => !hasMain || words.has(name)), ...ifUsed]
    .filter(([name]) => !declared.has(name))
    .map(([name, type]) => `uniform ${type} ${name}${PER_CHANNEL.includes(name) ? "[4]" : ""};`);
}

/** What three.js declares for a ShaderMaterial, less what the code does not use or declares for itself. */
function meshDeclarations({ words, declared }: Unit, isVertex: boolean) {
  const needed = (table: object) => Object.entries(table).filter(([name]) => words.has(name) && !declared.has(name));
  const variables = (qualifier: string, types: object) =>
    needed(types).map(([name, type]) => `${qualifier} ${type} ${name};`);
  return [
    ...variables("uniform", MESH),
    ...(isVertex ? variables("in", ATTRIBUTES) : needed(FUNCTIONS).map(([, code]) => code)),
  ];
}

/** One stage's whole text. */
function stage(unit: Unit, pass: ProgramPass, kinds: SamplerKinds, modernised: boolean) {
  const { codes, starters } = modernised ? modernise(unit) : { codes: [], starters: [] };
  const isVertex = unit === pass.vertex;
  const aliases = Object.entries({
    ...((modernised || pass.vertex) && ALIASES),
    ...(isVertex && { attribute: "in", varying: "out" }),
  });
  const isTaken = (name: string) => TAKEN_UNIFORMS.includes(name) || Object.hasOwn(MESH, name);
  const macros = [
    ...Object.entries(unit.defines),
    ...aliases.filter(([old]) => unit.words.has(old) && !unit.declared.has(old)),
    ...unit.having("uniform").flatMap(({ name }) => (isTaken(name) ? [[name, PREFIX + name]] : [])),
    // A macro that the user defines is theirs.
  ].filter(([name, text]) => (unit.macros.get(name)?.body.join() ?? text) === text);
  const precise = ["float", "int", "sampler2D", "samplerCube", ...(unit.version === 300 ? ["sampler3D"] : [])];
  // three.js's chunks need its numbers. A textbook defines its own, such as NUM_POINT_LIGHTS.
  const hasCounts = Boolean(pass.vertex) && [...unit.macros.keys(), ...unit.declared].join().search(THREE_COUNTS) < 0;
  const textOf = (index: number): string => {
    const { source, code, included } = unit.parts[index];
    const lines = compilable(codes[index] && codes[index] !== code ? codes[index] : source, hasCounts).split("\n");
    for (const [line, part] of included) lines[line - 1] += `\n${textOf(part)}#line ${line + 1} ${index + 1}`;
    return `#line 1 ${index + 1}\n${lines.join("\n")}\n`;
  };
  const lines = [
    unit.version === 300 ? VERSION : "",
    precise.map((type) => `precision highp ${type};`).join(" "),
    ...declarations(unit, kinds),
    ...(pass.vertex ? meshDeclarations(unit, isVertex) : []),
    ...(pass.isTile ? [TILE] : []),
    ...(isVertex ? wrapMain(starters) : entry(unit, pass, starters)),
    ...macros.map(([name, text]) => `#define ${name} ${text}`),
    textOf(0),
    textOf(1),
    ...(isVertex ? [] : footer(unit, pass)),
  ];
  return lines.join("\n");
}

/** A program, and what its fragment shader was made from. For desktop GLSL, `convert` writes out implicit conversions. */
export type Variant = Required<Sources> & { unit: Unit; convert?: (text: string) => string };

/** The programs to try for a pass, in order. */
export function variants(pass: ProgramPass, kinds: SamplerKinds): Variant[] {
  const { modern, old, vertex } = pass;
  const variant = (unit: Unit, modernised = false) => ({
    unit,
    vertex: vertex ? stage(vertex, pass, kinds, modernised) : flatVertex(unit, pass.isTile),
    fragment: stage(unit, pass, kinds, modernised),
  });
  const [plain, modernised] = [variant(modern), variant(modern, true)];
  const isSame = plain.fragment === modernised.fragment && plain.vertex === modernised.vertex;
  const current = isSame ? [plain] : [plain, modernised];
  if (vertex || /^[ \t]*#[ \t]*version\s+300\b/m.test(modern.code)) return current;
  const native = variant(old);
  if (!modern.hasMain) return [...current, native];
  // ES 1.00 has looser rules of its own, so it is compiled as it is unless it needs an extension.
  return needsExtension(old.code) ? [modernised, native] : [native, modernised];
}
