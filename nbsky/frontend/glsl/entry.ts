// The `main()` that nbsky writes around a user's code, and the vertex shader of a pass that has none.

import { CUBE, CUBE_SIDE, PREFIX, SOUND, SOUND_ROW } from "./builtins";
import type { ProgramPass } from "./program";
import { lineAt } from "./text";
import type { Unit } from "./unit";

/** Each varying's value, by its name or else its type. glslCanvas has only v_texcoord. */
const VARYINGS: Record<string, string | undefined> = {
  v_position: "vec4(position, 1.0)",
  v_normal: "vec3(0.0, 0.0, 1.0)",
  v_color: "vec4(1.0)",
  surfacePosition: "position.xy * 0.5 * sandbox_surfaceSize",
  vec2: "position.xy * 0.5 + 0.5",
};

/** One face of Cube A, or with a negative `cube_face` all six in two rows. Directions are in GL's orientation. */
const CUBE_CALL = `vec2 at = cube_place; int face = cube_face;
if (face < 0) { at = vec2(3.0 * at.x, 2.0 - 2.0 * at.y); face = int(at.x) + 3 * int(at.y); }
at = floor(fract(at) * ${CUBE_SIDE}.0) + 0.5;
vec2 p = at / ${CUBE_SIDE / 2}.0 - 1.0; float side = face / 2 * 2 == face ? 1.0 : -1.0;
vec3 ray = face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
mainCubemap(color, at, vec3(0.0), normalize(ray));`;

/** The lines that run `starters` before the user's own `main()`. */
export function wrapMain(starters: string[]) {
  if (!starters.length) return [];
  const names = [...starters, `${PREFIX}main`];
  const calls = names.map((name) => `${name}(); `).join("");
  return [...names.map((name) => `void ${name}();`), `void main() { ${calls}}`, `#define main ${PREFIX}main`];
}

const entryName = (pass: string) => (pass === CUBE ? "mainCubemap" : "mainImage");
const parametersOf = (pass: string) =>
  ["color", "coord", ...(pass === CUBE ? ["origin", "ray"] : [])].map((name) => PREFIX + name);

/** Whether the entry point is a macro to be called, and not one that renames or wraps the definition of a function. */
function isMacro({ macros, declared }: Unit, name: string) {
  const macro = macros.get(name);
  return Boolean(macro && (!declared.has(name) || (macro.parameters && !macro.body.includes("void"))));
}

/** What follows the user's code. A macro can only be called after its definition, on whose line any errors are. */
export function footer(unit: Unit, pass: ProgramPass) {
  const name = entryName(pass.name);
  if (unit.hasMain || pass.name === SOUND || !isMacro(unit, name)) return [];
  const definition = new RegExp(`#[ \\t]*define[ \\t]+${name}\\b`);
  const part = Math.max(
    0,
    unit.parts.findLastIndex(({ code }) => definition.test(code)),
  );
  const { code } = unit.parts[part];
  const names = parametersOf(pass.name);
  const parameters = names.map((each, at) => `${["inout vec4", "in vec2"][at] ?? "in vec3"} ${each}`);
  return [
    `#line ${lineAt(code, Math.max(0, code.search(definition)))} ${part + 1}`,
    `void ${PREFIX}${name}(${parameters}) { ${name}(${names}); }`,
  ];
}

/** Each pixel is a sample. Older code takes the time alone. */
function soundEntry({ code }: Unit, output: string, starters: string[]) {
  const takesSample = !/\bmainSound\s*\([^,)]*\bfloat\b[^,)]*\)/.test(code);
  const pixel = `int(gl_FragCoord.y) * ${SOUND_ROW} + int(gl_FragCoord.x)`;
  return [
    ...starters.map((starter) => `void ${starter}();`),
    `uniform int sound_start; vec2 mainSound(${takesSample ? "in int, " : ""}in float);`,
    `void main() { ${starters.map((starter) => `${starter}(); `).join("")}int at = sound_start + ${pixel};`,
    `${output} = vec4(mainSound(${takesSample ? "at, " : ""}float(at) / 44100.0), 0.0, 1.0); }`,
  ];
}

/** The output, and the `main()` that calls the user's code. */
export function entry(unit: Unit, { name, vertex }: ProgramPass, starters: string[]) {
  const { version, hasMain, words, macros, code, declared } = unit;
  const output = version === 100 ? "gl_FragColor" : `${PREFIX}color`;
  const lines = [];
  if (version === 300 && hasMain && words.has("gl_FragData")) {
    lines.push(`out vec4 ${output}[1];`, `#define gl_FragData ${output}`);
  } else if (version === 300 && !(hasMain && unit.having("out").length)) {
    lines.push(`out vec4 ${output};`);
    if (hasMain && !macros.has("gl_FragColor")) lines.push(`#define gl_FragColor ${output}`);
  }
  if (hasMain) return [...lines, ...wrapMain(starters)];
  if (name === SOUND) return [...lines, ...soundEntry(unit, output, starters)];

  const prefix = isMacro(unit, entryName(name)) ? PREFIX : "";
  const keepsColor = prefix || /\bmain(Image|Cubemap)\s*\(\s*inout\b/.test(code);
  const color = `${keepsColor ? "inout" : "out"} vec4 color, in vec2 coord`;
  // On a mesh, Shadertoy's picture is wrapped around it.
  const isWrapped = vertex?.declared.has("vUv") && !declared.has("vUv");
  const [head, call] =
    name === CUBE
      ? [`${version === 100 ? "varying" : "in"} vec2 cube_place; uniform int cube_face;`, CUBE_CALL]
      : [isWrapped ? "in vec2 vUv;" : "", `mainImage(color, ${isWrapped ? "vUv * iResolution" : "gl_FragCoord"}.xy);`];
  return [
    ...lines,
    ...starters.map((starter) => `void ${starter}();`),
    head,
    name === CUBE
      ? `void ${prefix}mainCubemap(${color}, in vec3 origin, in vec3 ray);`
      : `void ${prefix}mainImage(${color});`,
    `void main() { ${starters.map((starter) => `${starter}(); `).join("")}vec4 color = vec4(0.0, 0.0, 0.0, 1.0);`,
    call.replace(entryName(name), `${prefix}$&`),
    `${output} = ${name === "image" ? "vec4(color.rgb, 1.0)" : "color"}; }`,
  ];
}

/** For one triangle that covers the picture. */
export function flatVertex(unit: Unit, isTile = false) {
  const inputs = unit.having("varying", "in").map(({ name, type }) => [name, type] as const);
  const [head, output] = unit.version === 100 ? ["attribute", "varying"] : ["#version 300 es\nin", "out"];
  let [declared, assigned] = ["uniform vec2 sandbox_surfaceSize; ", ""];
  for (const [name, type] of new Map([["cube_place", "vec2"], ...inputs])) {
    const value = VARYINGS[name] ?? VARYINGS[type];
    if (!value) continue;
    declared += `${output} ${type} ${name}; `;
    assigned += `${name} = ${type}(${value}); `;
  }
  if (isTile) {
    declared += "uniform vec4 tile_place; ";
    assigned = assigned.replace(/\bposition\b/g, "vec3(position.xy * tile_place.zw + tile_place.xy, 0.0)");
  }
  return `${head} vec3 position; ${declared}void main() { ${assigned}gl_Position = vec4(position, 1.0); }`;
}
