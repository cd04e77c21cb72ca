// A whole shader, read but not compiled: its passes and its uniforms. See also nbsky/glsl/program.py.

import { bufferSampler, CANVAS, CHANNELS, RETIRED, SHADERTOY } from "./builtins";
import type { Macros } from "./conditionals";
import { type Declarations, scan, type Variable } from "./declarations";
import { clean, withoutComments, wordsOf } from "./text";
import { commentOn, parseUniform, type Uniform } from "./uniforms";

/** The user's code: "image", "common", and Shadertoy's buffers "A" to "D". */
export type Texts = Record<string, string>;

const MAX_BUFFERS = 16;
const EXTENSIONS = ["GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod"];
const ALWAYS_DEFINED = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH", ...EXTENSIONS];

/** The text of one pass, as a compiler for one version of GLSL sees it. */
export class Unit {
  /** The macros that nbsky defines for it. */
  readonly defines: Record<string, string>;
  readonly macros: Macros;
  /** The common code, then the pass's own. */
  readonly parts: Declarations[];
  readonly code: string;
  readonly words: Set<string>;
  readonly variables: Variable[];
  readonly declared: Set<string>;
  /** Whether the code brings its own `main()`. Otherwise it is Shadertoy's. */
  readonly hasMain: boolean;

  /** `selector` is a macro to define, such as BUFFER_0. */
  constructor(
    sources: string[],
    readonly version: 100 | 300,
    selector?: string,
  ) {
    this.defines = { HW_PERFORMANCE: "1", ...(selector && { [selector]: "1" }) };
    this.macros = new Map([...ALWAYS_DEFINED, ...Object.keys(this.defines)].map((name) => [name, "1"]));
    this.macros.set("__VERSION__", String(version));
    this.parts = sources.map((source) => scan(source, this.macros));
    this.code = this.parts.map(({ code }) => code).join("\n");
    this.words = new Set(wordsOf(this.code));
    this.variables = this.parts.flatMap(({ variables }) => variables);
    const functions = this.parts.flatMap((part) => part.functions);
    this.declared = new Set([...this.variables.map(({ name }) => name), ...functions]);
    const isClear = this.declared.has("main") || this.words.has("mainImage");
    this.hasMain = isClear
      ? this.declared.has("main") && !this.macros.has("main")
      : this.words.has("main") || this.words.has("gl_FragColor");
  }
}

export interface ProgramPass {
  name: string;
  /** The text that holds its own code: glslCanvas's buffers share the image's. */
  text: string;
  modern: Unit;
  old: Unit;
}

/** The BUFFER_n macros that the code tests and does not define, in the order that their passes run. */
function selectors(source: string) {
  const code = withoutComments(source);
  const conditions = code.match(/^[ \t]*#[ \t]*(?:el)?if.*/gm) ?? [];
  const tested = conditions.join("\n").match(/\b(DOUBLE_)?BUFFER_\d+\b/g) ?? [];
  const own = [...code.matchAll(/#[ \t]*define[ \t]+(\w+)/g)].map(([, name]) => name);
  const sorted = [...new Set(tested)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return sorted.filter((name) => !own.includes(name)).slice(0, MAX_BUFFERS);
}

export class Program {
  readonly texts: Texts;
  /** In the order that they run. The image is last. */
  readonly passes: ProgramPass[];
  /** glslCanvas's buffers, by the sampler that reads each. */
  readonly ownBuffers: Record<string, string>;
  /** Whether the image has an entry point. Text without one says little about its uniforms. */
  readonly hasEntry: boolean;
  readonly uniforms = new Map<string, Uniform>();

  /** Broken text throws nothing: the compiler reports its errors. */
  constructor(texts: Texts) {
    this.texts = { common: "" };
    for (const [name, text] of Object.entries(texts)) this.texts[name] = clean(text);
    const image = this.#pass("image", "image");
    const selected = image.modern.hasMain ? selectors(this.texts.image) : [];
    const letters = Object.keys(texts).filter((name) => name !== "image" && name !== "common");
    const lettered = letters.sort().map((name) => this.#pass(name, name));
    this.passes = [...lettered, ...selected.map((name) => this.#pass(name, "image")), image];
    this.ownBuffers = Object.fromEntries(selected.map((name) => [bufferSampler(name), name]));
    this.hasEntry = image.modern.words.has("main") || image.modern.words.has("mainImage");

    const units = [image, ...this.passes].flatMap(({ modern, old }) => [modern, old]);
    for (const unit of units) this.#collect(unit);
    const samplers = units.flatMap((unit) => unit.variables).filter(({ type }) => type.startsWith("sampler"));
    for (const { name } of samplers) this.uniforms.delete(`${name}Resolution`);
  }

  #pass(name: string, text: string): ProgramPass {
    const sources = [this.texts.common, this.texts[text]];
    const selector = name === text ? undefined : name;
    return { name, text, modern: new Unit(sources, 300, selector), old: new Unit(sources, 100, selector) };
  }

  #collect({ macros, parts }: Unit) {
    const given = [...Object.keys({ ...SHADERTOY, ...RETIRED }), ...CANVAS, ...CHANNELS];
    const constants = new Map(macros);
    for (const part of parts) {
      for (const variable of part.variables) {
        const { name, type, qualifiers, initialiser } = variable;
        if (initialiser && type === "int") constants.set(name, `(${part.active.slice(...initialiser).slice(1)})`);
        if (!qualifiers.includes("uniform") || given.includes(name) || given.includes(macros.get(name)!)) continue;
        // Passes share a uniform, and any one of them may hold its comment.
        const known = this.uniforms.get(name);
        const isBare = !known || JSON.stringify(known) === JSON.stringify(parseUniform(variable, "", constants));
        const uniform = isBare && parseUniform(variable, commentOn(part, variable), constants);
        if (uniform) this.uniforms.set(name, uniform);
      }
    }
  }
}
