// One pass of a user's shader, compiled.

import { CubeTexture, Data3DTexture, Texture } from "three";
import { type SamplerKinds, type Sources, type Variant, variants } from "../glsl/assemble";
import { MESH, PREFIX, SANDBOX } from "../glsl/builtins";
import { likeliest, readLog, type ShaderError } from "../glsl/errors";
import { refusal } from "../glsl/foreign";
import { portable } from "../glsl/portable";
import { LAST_FRAME, type Program, type ProgramPass } from "../glsl/program";
import { lineAt, mayLoop, wordsOf } from "../glsl/text";
import type { Unit } from "../glsl/unit";
import type { Gpu } from "../gpu/gpu";
import type { Cost } from "../gpu/guard";
import { CompileError, Pass } from "../gpu/pass";

/** Code this short, with no loop, is never slow. Timing a program takes a dozen waits, so it is not done without cause. */
const SHORT = 6000;
/** Milliseconds a pixel for such code, until the guard knows better. */
const QUICK = 2e-5;

/** With the user's uniforms as they were when it was last drawn. */
type CostAt = Cost & { uniforms: Record<string, unknown> };

/** A new pass starts from what is known of the last with the same program, so each `render` need not time it again. */
const latestCosts = new WeakMap<WebGLProgram, CostAt>();

/** How many numbers a GL type holds; 0 for a sampler. */
function componentCount(gl: WebGL2RenderingContext, type: number) {
  const named = (pattern: string) => (gl as unknown as Record<string, number>)[pattern] === type;
  const scalars = ["FLOAT", "INT", "UNSIGNED_INT", "BOOL"];
  const vector = [2, 3, 4].find((size) => scalars.some((scalar) => named(`${scalar}_VEC${size}`)));
  const matrix = [2, 3, 4].find((size) => named(`FLOAT_MAT${size}`)) ?? 0;
  return scalars.some(named) ? 1 : (vector ?? matrix ** 2);
}

/** A log as errors in the texts of one stage. */
function errorsIn({ parts }: Unit, pass: ProgramPass, log: string) {
  const stageOf = (name: string) => (name === pass.text && pass.name !== LAST_FRAME ? pass.name : name);
  const sources = parts.map(({ name, source }) => ({ stage: stageOf(name), source: name, code: source }));
  return readLog(log, [undefined, ...sources, sources[1]]);
}

/** Such a vertex shader compiles, and draws nothing. */
function noPosition({ tokens, parts: [, { code }] }: Unit) {
  if (tokens.some(({ text }) => text === "gl_Position")) return "";
  const usual = "gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);";
  const line = lineAt(code, Math.max(0, code.search(/\bmain\s*\(/)));
  return `ERROR: 2:${line}: this vertex shader never sets gl_Position, so nothing is drawn. End it with ${usual}`;
}

/** three.js has no way to set a matrix that is not square. */
function unsettable({ uniforms, parts }: Unit, compiled: UserPass) {
  const found = uniforms.find(({ name, type }) => /^mat\dx/.test(type) && compiled.uses(name));
  if (!found) return "";
  const { type, token } = found;
  const place = `${token.part + 1}:${lineAt(parts[token.part].code, token.from)}`;
  return `ERROR: ${place}: a ${type} cannot be a uniform here. Declare a mat4, and convert it with ${type}(...).`;
}

/**
 * Compile a variant. With the name of the text that is `marked`, undefined operations get their one meaning. The code
 * as it was typed goes first all the same, since errors must be in the user's words.
 */
async function compiled(gpu: Gpu, variant: Variant, marked?: string) {
  const plain = { pass: await Pass.compile(gpu, variant), cases: [] as number[] };
  if (!marked) return plain;
  const vertex = portable(variant.vertex, marked === "vertex");
  const fragment = portable(variant.fragment, marked === variant.unit.parts[1].name);
  try {
    const pass = await Pass.compile(gpu, { vertex: vertex.text, fragment: fragment.text });
    plain.pass.dispose();
    return { pass, cases: [...vertex.cases, ...fragment.cases] };
  } catch (error) {
    // A constant in a rare place, such as a texture's offset. Sound code must run, even if with this GPU's meanings.
    if (error instanceof CompileError) return plain;
    throw error;
  }
}

/** Its uniforms take whatever type the user gave them, such as `vec2 iResolution`. */
export class UserPass {
  readonly cost: CostAt;
  /** The samplers that it reads. */
  readonly samplers: string[] = [];
  /** `name` is that of the value that each takes, `path` leads to it through structs, and `fit` turns any value into one that fits it. */
  #uniforms: { name: string; path: string[]; fit: (value: unknown) => unknown }[] = [];

  readonly pass: Pass;
  /** The numbers of the undefined cases that may arise in the text that is marked. */
  readonly undefinedCases: number[];

  /** `previous` is returned as it is if the code is the same. `marked` is as in Code. */
  static async compile(
    gpu: Gpu,
    program: Program,
    pass: ProgramPass,
    { samplers, previous, marked }: { samplers: SamplerKinds; previous?: UserPass; marked?: string },
  ) {
    const refuse = (why: string) => errorsIn(pass.modern, pass, `ERROR: 2:1: ${why}`);
    if (pass.refused) return refuse(pass.refused);
    const assembled = variants(pass, samplers);
    const candidates = program.dialect?.translate(assembled, pass) ?? assembled;
    const sandbox = pass.modern.hasMain
      ? [pass.modern, pass.old, pass.vertex].flatMap((unit) => unit?.variables ?? [])
      : [];
    const given = sandbox.filter(({ name, type }) => SANDBOX.test(`${type} ${name}`) && !program.uniforms.has(name));
    const names = given.map(({ name }) => name);
    const key = JSON.stringify([names, candidates.map(({ vertex, fragment, unit }) => [vertex, fragment, unit.log])]);
    if (previous?.key === key && !pass.vertex?.log) return previous;
    const attempts: ShaderError[][] = [];
    let log = "";
    for (const variant of candidates) {
      const broken = [variant.unit, pass.vertex].find((unit) => unit?.log);
      if (broken) return errorsIn(broken, pass, broken.log);
      try {
        const made = new UserPass(await compiled(gpu, variant, marked), variant, names, marked, key);
        const units = [variant.unit, pass.vertex ?? []].flat();
        const [fault] = units.flatMap((unit) => {
          const log = unsettable(unit, made) || (unit === pass.vertex && noPosition(unit));
          return log ? [errorsIn(unit, pass, log)] : [];
        });
        if (fault) made.pass.dispose();
        return fault ?? made;
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        log += error.message;
        // Code with a syntax error has not been converted, so the errors in its types are not the user's.
        const said = (variant.convert && /.*syntax error/.exec(error.message)?.[0]) || error.message;
        attempts.push(errorsIn((error.shader === "vertex" && pass.vertex) || variant.unit, pass, said));
      }
    }
    const why = refusal(pass.modern, log);
    return why ? refuse(why) : likeliest(attempts);
  }

  /** The same pass with other code, which takes the same values. May throw a CompileError. */
  async rewritten(sources: Partial<Sources>) {
    const variant = { ...this.variant, ...sources };
    for (const stage of Object.keys(sources) as (keyof Sources)[])
      variant[stage] = variant.convert?.(variant[stage]) ?? variant[stage];
    const made = new UserPass(await compiled(this.pass.gpu, variant, this.marked), variant, this.sandbox, this.marked);
    made.cost.perPixel = this.cost.perPixel;
    return made;
  }

  /** `sandbox` names the uniforms that are filled in as on GLSL Sandbox. */
  private constructor(
    { pass, cases }: Awaited<ReturnType<typeof compiled>>,
    readonly variant: Variant,
    readonly sandbox: string[],
    readonly marked?: string,
    readonly key = "",
  ) {
    const { gl } = pass.gpu;
    this.pass = pass;
    this.undefinedCases = cases;
    this.cost = { perPixel: this.#untimedCost, uniforms: {}, ...latestCosts.get(pass.program) };
    latestCosts.set(pass.program, this.cost);
    for (const [id, { name, type, size }] of pass.active) {
      if (Object.hasOwn(MESH, id)) continue; // three.js sets them.
      const length = size * componentCount(gl, type);
      const own = sandbox.includes(id) ? `sandbox_${id}` : id.replaceAll(PREFIX, "");
      const add = (fit: (value: unknown) => unknown, name = own, path = id) =>
        this.#uniforms.push({ name, path: wordsOf(path), fit });
      if (/^iCh\d\./.test(id)) {
        add((value) => value, id.slice(0, 4), id.slice(0, 4)); // Shadertoy's own structs come whole.
      } else if (length) {
        add((value) => {
          const given = [value].flat();
          const numbers = Array.from({ length }, (_, index) => Number(given[index]) || 0);
          return length > 1 || name !== id ? numbers : numbers[0];
        });
      } else {
        // A cube on a sampler2D would fail the whole draw call.
        const typeOf = (texture: Texture) =>
          texture instanceof CubeTexture
            ? gl.SAMPLER_CUBE
            : texture instanceof Data3DTexture
              ? gl.SAMPLER_3D
              : gl.SAMPLER_2D;
        for (let at = 0; at < size; at++) {
          const element = name === id ? "" : `[${at}]`;
          this.samplers.push(own + element);
          add(
            (value) => (value instanceof Texture && typeOf(value) === type ? value : null),
            own + element,
            id + element,
          );
        }
      }
    }
  }

  get #untimedCost() {
    const code = this.variant.unit.code + this.variant.vertex;
    return mayLoop(code) || code.length > SHORT ? Infinity : QUICK;
  }

  /** Have the guard time it afresh if a number has jumped, which may be a loop's length, or a switch has changed. */
  noteUniforms(uniforms: Record<string, unknown>) {
    const mayCost = ([name, value]: [string, unknown]) => {
      const before = this.cost.uniforms[name] ?? value;
      return typeof value === "boolean" ? value !== before : Number(value) > Math.max(8, 2 * Number(before));
    };
    if (Object.entries(uniforms).some(mayCost)) this.cost.perPixel = this.#untimedCost;
    this.cost.uniforms = uniforms;
  }

  /** Whether the picture depends on one of these uniforms. */
  uses(...names: string[]) {
    return this.#uniforms.some(({ name }) => names.includes(name));
  }

  /** Whether it samples any texture between texels. */
  get filters() {
    return /\btexture(?!Size)/.test(this.variant.fragment + this.variant.vertex);
  }

  /** The pass, ready to draw. Numbers that are missing are 0. */
  with(values: Record<string, unknown>) {
    type Nested = Record<string, unknown>;
    const nested: Nested = Object.create(null);
    for (const { name, path, fit } of this.#uniforms) {
      const inner = (outer: Nested, key: string, at: number) =>
        (outer[key] ??= /^\d/.test(path[at + 1]) ? [] : Object.create(null)) as Nested;
      const holder = path.slice(0, -1).reduce(inner, nested);
      holder[path.at(-1)!] = fit(values[name]);
    }
    return this.pass.set(nested);
  }
}
