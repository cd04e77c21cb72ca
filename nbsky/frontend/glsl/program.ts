// A whole shader, read but not compiled: its passes and its uniforms. See also nbsky/glsl/program.py.

import type { Variant } from "./assemble";
import { BACKBUFFER, bufferSampler, CANVAS, CHANNELS, MESH, RETIRED, SANDBOX, SHADERTOY, SOUND } from "./builtins";
import { geekMode } from "./foreign";
import type { Member } from "./members";
import { clean, withoutComments } from "./text";
import { commentOn, isSetting, parseUniform, type Uniform } from "./uniforms";
import { type Includes, Unit } from "./unit";

/** The user's code: "image", "common", Shadertoy's buffers "A" to "D" and "Cube A", "sound", and for a mesh "vertex". */
export type Texts = Record<string, string>;

const MAX_BUFFERS = 16;
/** Code that reads its own last frame runs as a buffer of this name, and the image only shows that. */
export const LAST_FRAME = "backbuffer";
const SHOW_LAST_FRAME = `uniform sampler2D ${LAST_FRAME};
void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(${LAST_FRAME}, ivec2(pixel), 0); }`;

/** What only the bundle for textbooks' shaders knows. See textbook/textbook.ts. */
export interface Dialect {
  /** Whether a uniform on a mesh is one of the camera's. */
  isFilled(name: string, type: string, pass: ProgramPass): boolean;
  /** Whether the vertex shader brings its own inputs, as a book's does. */
  isPair(pass: ProgramPass): boolean;
  /** A uniform's comment, with a starting value if it has none. Undefined for one that cannot be set. */
  withStart(variable: Member, comment: string, pass: ProgramPass): string | undefined;
  translate(variants: Variant[], pass: ProgramPass): Variant[];
}

export interface ProgramPass {
  name: string;
  /** The text that holds its own code: glslCanvas's buffers share the image's. */
  text: string;
  modern: Unit;
  old: Unit;
  /** For a mesh. */
  vertex?: Unit;
  /** Why nbsky will not run it. */
  refused?: string;
  /** Whether it draws one piece of a larger picture. */
  isTile?: boolean;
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
  /** It is the text "sound", or the image's if that has a mainSound. */
  readonly sound?: ProgramPass;
  /** glslCanvas's buffers and GLSL Sandbox's last frame, by the sampler that reads each. */
  readonly ownBuffers: Record<string, string>;
  /** Whether the image has an entry point. Text without one says little about its uniforms. */
  readonly hasEntry: boolean;
  readonly uniforms = new Map<string, Uniform>();
  /** Those that a book would set from C++, and that nbsky knows no value for. */
  readonly unset = new Set<string>();

  /** Broken text throws nothing: the compiler reports its errors. */
  constructor(
    texts: Texts,
    readonly includes: Includes = {},
    readonly dialect?: Dialect,
  ) {
    this.texts = { common: "" };
    for (const [name, text] of Object.entries(texts)) this.texts[name] = clean(text);
    const image = this.#pass("image", "image");
    if ("vertex" in texts) image.vertex = this.#pass("vertex", "vertex").modern;
    const { hasMain, words, variables } = image.modern;
    const selected = hasMain ? selectors(this.texts.image) : [];
    const names = Object.keys(texts).filter((name) => !["image", "common", "vertex", SOUND].includes(name));
    const lettered = names
      .sort((a, b) => a.length - b.length || a.localeCompare(b))
      .map((name) => this.#pass(name, name));
    this.passes = [...lettered, ...selected.map((name) => this.#pass(name, "image")), image];
    this.ownBuffers = Object.fromEntries(selected.map((name) => [bufferSampler(name), name]));
    this.hasEntry = words.has("main") || words.has("mainImage");

    const isInImage = image.modern.declared.has("mainSound") && !hasMain && !image.vertex;
    if (SOUND in texts || isInImage) this.sound = this.#pass(SOUND, SOUND in texts ? SOUND : "image");
    const units = [];
    for (const pass of [image, ...this.passes.slice(0, -1), this.sound ?? []].flat()) {
      const { modern, old, vertex } = pass;
      units.push(modern, old);
      for (const unit of [modern, old, vertex]) if (unit) this.#collect(unit, pass);
    }
    const samplers = units.flatMap((unit) => unit.variables).filter(({ type }) => type.startsWith("sampler"));
    for (const { name } of samplers) this.uniforms.delete(`${name}Resolution`);
    const bare = (name: string, type: string) =>
      variables.some((each) => each.name === name && each.type === type && !commentOn(image.modern, each));
    if (this.uniforms.has("r")) image.refused = geekMode(image.modern, bare);

    // Most such code declares the sampler and never reads it.
    const [reader] = image.modern.code.match(/\bback[bB]uffer0?\b(?!\s*;)/g) ?? [];
    if (hasMain && reader && samplers.some(({ name }) => BACKBUFFER.test(name))) {
      this.ownBuffers[reader] = this.ownBuffers[LAST_FRAME] = image.name = LAST_FRAME;
      const shows = new Unit({ common: "", image: SHOW_LAST_FRAME }, {}, 300);
      this.passes.push({ name: "image", text: "", modern: shows, old: shows });
    }
  }

  #pass(name: string, text: string): ProgramPass {
    const sources = { common: this.texts.common, [text]: this.texts[text] };
    const [modern, old] = ([300, 100] as const).map(
      (version) => new Unit(sources, this.includes, version, name === text || name === SOUND ? undefined : name),
    );
    return { name, text, modern, old };
  }

  #collect(unit: Unit, pass: ProgramPass) {
    const [{ dialect }, isMesh] = [this, Boolean(pass.vertex)];
    const given = [
      ...Object.keys({ ...SHADERTOY, ...RETIRED }),
      ...CANVAS,
      ...CHANNELS,
      ...(isMesh ? ["isOrthographic"] : []),
    ];
    for (const variable of unit.uniforms) {
      const { name, type, count: length } = variable;
      const started = (text: string) => (dialect ? dialect.withStart(variable, text, pass) : text);
      const [bare = "", comment] = ["", commentOn(unit, variable)].map(started);
      if (given.includes(name) || comment === undefined) continue;
      const isFilled = isMesh && !length && dialect?.isFilled(name, type, pass);
      if (isFilled && (type.startsWith("mat") || name in MESH || !isSetting(comment, Number(type[3])))) {
        if (!this.uniforms.has(name))
          this.uniforms.set(name, { ...parseUniform(variable, "")!, control: "", isFilled });
        continue;
      }
      const isSandbox = unit.hasMain && !length && SANDBOX.test(`${type} ${name}`);
      if (isSandbox && !isSetting(comment, Number(type[3]) || 1)) continue;
      // Passes share a uniform, and any one of them may hold its comment.
      const known = this.uniforms.get(name);
      const isBare =
        !known || known.isFilled || JSON.stringify(known) === JSON.stringify(parseUniform(variable, bare, length));
      const uniform = isBare && parseUniform(variable, comment, length);
      if (!uniform) continue;
      this.uniforms.set(name, uniform);
      if (!dialect?.isPair(pass)) continue;
      const isSet =
        variable.initialiser || uniform.kind === "bool" || isSetting(comment, [uniform.default].flat().length);
      this.unset[isSet ? "delete" : "add"](name);
    }
  }
}
