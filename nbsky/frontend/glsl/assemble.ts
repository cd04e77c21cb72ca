// The one place where users' GLSL becomes programs that WebGL 2 can compile. Every line keeps the user's number.
//
// A pass's program is a head, written here, followed by the user's text. As on Shadertoy the head holds `main()`, ahead
// of any macro of the user's. Pasted code rarely says which GLSL it is, so a pass has several variants, likeliest first.

import { CHANNELS, PER_CHANNEL, PREFIX, RETIRED, SHADERTOY } from "./builtins";
import { ALIASES, modernise, needsExtension } from "./legacy";
import type { ProgramPass, Unit } from "./program";
import { COMMENT } from "./text";

export interface Sources {
  vertex?: string;
  fragment: string;
}

/** What each sampler reads, such as "sky". */
export type SamplerKinds = Record<string, { kind: string } | undefined>;

const VERSION = "#version 300 es";
const SAMPLER_TYPES: Record<string, string> = { sky: "samplerCube", volume: "sampler3D" };
/** three.js sets these itself, and `position` is the vertex shader's. A user's uniform takes another name. */
const THREE_UNIFORMS =
  /^(position|cameraPosition|isOrthographic|receiveShadow|(model|view|modelView|projection|normal)Matrix)$/;
/** three.js puts numbers in place of these, even where code defines them for itself. */
const THREE_COUNTS = /(NUM|UNION)_(?=(SUN|DIR|SPOT|POINT|HEMI|RECT_AREA)_LIGHT|LIGHT_PROBE|CLIPPING_PLANES)/g;
/** The head has the version, WebGL 2 has no use for WebGL 1's extensions, and lines keep the user's numbers. */
const OWN_DIRECTIVES = /^((?:[ \t]|\/\*\*\/|\*\/)*)#[ \t]*(?:version|extension|line)\b[\w \t:]*/gm;
/** Each varying's value, by its name or else its type. glslCanvas has only v_texcoord. */
const VARYINGS: Record<string, string | undefined> = {
  v_position: "vec4(position, 1.0)",
  v_normal: "vec3(0.0, 0.0, 1.0)",
  v_color: "vec4(1.0)",
  vec2: "position.xy * 0.5 + 0.5",
};
/** The pieces of three.js's shaders that pythreejs's version had under other names, or that are no longer needed. */
const RENAMED_CHUNKS: Record<string, string | undefined> = { lights_pars: "#include <lights_pars_begin>" };
const NEEDLESS_CHUNKS = /^(encodings|uv2)_/;

/** three.js writes the #version line itself, followed by some macros. */
export function splitVersion(source: string) {
  const [head = "", before = ""] = /^((?:\s|\/\/.*\n)*)#[ \t]*version[ \t]+300.*/.exec(source) ?? [];
  return { modern: Boolean(head), text: `#line 1\n${before}${source.slice(head.length)}` };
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
function compilable(text: string) {
  const emptied = (comment: string) => {
    const lineEnds = comment.replace(/[^\n]/g, "");
    return comment[1] === "*" ? `/*${lineEnds}*/` : lineEnds;
  };
  const plain = text.replace(COMMENT, emptied).replace(OWN_DIRECTIVES, "$1");
  return plain.replace(THREE_COUNTS, (start) => start.toLowerCase()).replace(/#include +</g, "#include<");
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

/** The output, and the `main()` that calls the user's code. */
function entry({ version, hasMain, variables, words, macros, code }: Unit, isImage: boolean, starters: string[]) {
  const output = version === 100 ? "gl_FragColor" : `${PREFIX}color`;
  const lines = starters.map((name) => `void ${name}();`);
  const start = starters.map((name) => `${name}(); `).join("");
  if (version === 300 && hasMain && words.has("gl_FragData")) {
    lines.push(`out vec4 ${output}[1];`, `#define gl_FragData ${output}`);
  } else if (version === 300 && !(hasMain && variables.some(({ qualifiers }) => qualifiers.includes("out")))) {
    lines.push(`out vec4 ${output};`);
    if (hasMain && !macros.has("gl_FragColor")) lines.push(`#define gl_FragColor ${output}`);
  }
  if (hasMain) {
    const wrapper = [`void ${PREFIX}main();`, `void main() { ${start}${PREFIX}main(); }`, `#define main ${PREFIX}main`];
    return starters.length ? [...lines, ...wrapper] : lines;
  }
  return [
    ...lines,
    `void mainImage(${/\bmainImage\s*\(\s*inout\b/.test(code) ? "inout" : "out"} vec4 color, in vec2 coord);`,
    `void main() { ${start}vec4 color = vec4(0.0, 0.0, 0.0, 1.0); mainImage(color, gl_FragCoord.xy);`,
    `${output} = ${isImage ? "vec4(color.rgb, 1.0)" : "color"}; }`,
  ];
}

function vertexShader({ version, variables }: Unit) {
  const inputs = variables.filter(({ qualifiers }) => qualifiers.includes("varying") || qualifiers.includes("in"));
  const types = new Map([["v_texcoord", "vec2"], ...inputs.map(({ name, type }) => [name, type] as const)]);
  const [head, output] = version === 100 ? ["attribute", "varying"] : [`${VERSION}\nin`, "out"];
  let [declared, assigned] = ["", ""];
  for (const [name, type] of types) {
    const value = VARYINGS[name] ?? VARYINGS[type];
    if (!value) continue;
    declared += `${output} ${type} ${name}; `;
    assigned += `${name} = ${type}(${value}); `;
  }
  return `${head} vec3 position; ${declared}void main() { ${assigned}gl_Position = vec4(position, 1.0); }`;
}

function variant(unit: Unit, kinds: SamplerKinds, isImage: boolean, modernised = false): Required<Sources> {
  const { codes, starters } = modernised ? modernise(unit) : { codes: [], starters: [] };
  // Half precision, which phones really use, makes time judder within minutes.
  const aliases = Object.entries({ mediump: "highp", lowp: "highp", ...(modernised && ALIASES) });
  const uniforms = unit.variables.filter(({ qualifiers }) => qualifiers.includes("uniform"));
  const renamed = uniforms.filter(({ name }) => THREE_UNIFORMS.test(name));
  const macros = [
    ...Object.entries(unit.defines),
    ...aliases.filter(([old]) => unit.words.has(old) && !unit.declared.has(old)),
    ...renamed.map(({ name }) => [name, PREFIX + name]),
  ].filter(([name, text]) => (unit.macros.get(name) ?? text) === text); // A macro that the user defines is theirs.
  const precise = ["float", "int", "sampler2D", "samplerCube", ...(unit.version === 300 ? ["sampler3D"] : [])];
  // In the compiler's log, source string 0 is the head, 1 the common code and 2 the pass's own.
  const texts = unit.parts.map(({ source, code }, index) => {
    const text = codes[index] && codes[index] !== code ? codes[index] : source;
    return `#line 1 ${index + 1}\n${compilable(text)}\n`;
  });
  const lines = [
    unit.version === 300 ? VERSION : "",
    precise.map((type) => `precision highp ${type};`).join(" "),
    ...declarations(unit, kinds),
    ...entry(unit, isImage, starters),
    ...macros.map(([name, text]) => `#define ${name} ${text}`),
    ...texts,
  ];
  return { vertex: vertexShader(unit), fragment: lines.join("\n") };
}

/** The programs to try for a pass, in order. */
export function variants({ name, modern, old }: ProgramPass, kinds: SamplerKinds) {
  const [plain, modernised] = [false, true].map((flag) => variant(modern, kinds, name === "image", flag));
  const current = plain.fragment === modernised.fragment ? [plain] : [plain, modernised];
  if (/^[ \t]*#[ \t]*version\s+300\b/m.test(modern.code)) return current;
  const native = variant(old, kinds, name === "image");
  if (!modern.hasMain) return [...current, native];
  // ES 1.00 has looser rules of its own, so it is compiled as it is unless it needs an extension.
  return needsExtension(old.code) ? [modernised, native] : [native, modernised];
}
