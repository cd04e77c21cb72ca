// From desktop GLSL, versions 1.10 to 4.60, to the GLSL ES 3.00 that a browser compiles. Every line keeps its number.

import type { Variant } from "../../glsl/assemble";
import type { ProgramPass } from "../../glsl/program";
import type { Unit } from "../../glsl/unit";
import { withConversions } from "./conversions";
import { constructLists, freeInputs, placeOutputs, plainUniforms } from "./declarations";
import { Source } from "./source";
import { linkVaryings } from "./varyings";
import { isDesktop } from "./version";

/** What stands for the words that GLSL ES lacks, unless the code has its own. A GPU in a browser has no doubles. */
const STAND_INS: Record<string, string> = {
  ...{
    double: " float",
    dvec2: " vec2",
    dvec3: " vec3",
    dvec4: " vec4",
    dmat2: " mat2",
    dmat3: " mat3",
    dmat4: " mat4",
  },
  ...{ dFdxFine: " dFdx", dFdyFine: " dFdy", dFdxCoarse: " dFdx", dFdyCoarse: " dFdy", precise: "" },
  // As if the texture had all its mipmaps, which channels have unless they are told otherwise.
  textureQueryLevels: "(s) (1 + int(log2(float(max(textureSize(s, 0).x, textureSize(s, 0).y)) + 0.5)))",
  fma: "(a, b, c) ((a) * (b) + (c))",
};
/** Programs are assembled again whenever a channel changes, and parsing is the slow part. */
const MAX_REMEMBERED = 16;
const remembered = new Map<string, string>();

const hasBlock = ({ code }: Unit) => /\buniform\s+(?!struct\b)\w+\s*\{/.test(code);

function convert(text: string) {
  if (!remembered.has(text)) remembered.set(text, withConversions(text));
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!);
  return remembered.get(text)!;
}

function sourceOf(text: string, unit: Unit | undefined, isVertex: boolean) {
  const isLacking = (name: string) => unit?.words.has(name) && !unit.declared.has(name) && !unit.macros.has(name);
  const macros = Object.entries(STAND_INS).map(([name, code]) => (isLacking(name) ? `#define ${name}${code}\n` : ""));
  const source = new Source(text.replace("#line 1 1\n", `${macros.join("")}$&`), isVertex);
  source.tokens.forEach(({ text }, at) => {
    // GLSL ES has no suffix for a double, and wants a point before an f.
    const [, number] = /^(\d+(?=f$)|[\d.][\d.e+-]*(?=lf$))l?f$/i.exec(text) ?? [];
    if (number) source.edits.replace(at, /[.e]/i.test(number) ? number : `${number}.0`);
  });
  constructLists(source);
  plainUniforms(source);
  return source;
}

function translated(variant: Variant, pass: ProgramPass, isWhole: boolean): Variant {
  const [vertex, fragment] = [
    sourceOf(variant.vertex, pass.vertex, true),
    sourceOf(variant.fragment, variant.unit, false),
  ];
  if (!isWhole) return { ...variant, vertex: String(vertex), fragment: String(fragment) };
  linkVaryings(vertex, fragment);
  freeInputs(vertex);
  placeOutputs(fragment);
  // Desktop OpenGL has a size for points that the shader does not set, and WebGL has none.
  if (pass.vertex) vertex.before.push("gl_PointSize = 3.0;");
  return { ...variant, vertex: convert(String(vertex)), fragment: convert(String(fragment)), convert };
}

/** Code that is not for the desktop has only its uniform blocks changed. */
export function translate(variants: Variant[], pass: ProgramPass) {
  const units = [pass.modern, pass.vertex ?? []].flat();
  const isWhole = units.some(isDesktop);
  if (!isWhole && !units.some(hasBlock)) return variants;
  const modern = variants.filter(({ unit }) => unit.version === 300);
  return [
    ...modern.map((each) => translated(each, pass, isWhole)),
    ...variants.filter((each) => !modern.includes(each)),
  ];
}
