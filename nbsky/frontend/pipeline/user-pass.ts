// One pass of a user's shader, compiled.

import { CubeTexture, Texture } from "three";
import { type SamplerKinds, type Sources, variants } from "../glsl/assemble";
import { PREFIX } from "../glsl/builtins";
import { likeliest, readLog, type ShaderError } from "../glsl/errors";
import type { ProgramPass, Texts } from "../glsl/program";
import type { Gpu } from "../gpu/gpu";
import type { Cost } from "../gpu/guard";
import { CompileError, Pass } from "../gpu/pass";

/** Code this short, with no loop, is never slow. Timing a program takes a dozen waits, so it is not done without cause. */
const SHORT = 6000;
/** Milliseconds a pixel for such code, until the guard knows better. */
const QUICK = 2e-5;

export const hasLoop = (code: string) => /\b(for|while)\b/.test(code);

/** How many numbers a GL type holds; 0 for a sampler. */
function componentCount(gl: WebGL2RenderingContext, type: number) {
  const named = (pattern: string) => (gl as unknown as Record<string, number>)[pattern] === type;
  const scalars = ["FLOAT", "INT", "UNSIGNED_INT", "BOOL"];
  const vector = [2, 3, 4].find((size) => scalars.some((scalar) => named(`${scalar}_VEC${size}`)));
  const matrix = [2, 3, 4].find((size) => named(`FLOAT_MAT${size}`)) ?? 0;
  return scalars.some(named) ? 1 : (vector ?? matrix ** 2);
}

/** Its uniforms take whatever type the user gave them, such as `vec2 iResolution`. */
export class UserPass {
  readonly cost: Cost = { perPixel: Infinity };
  /** Turns any value into one that fits a uniform. By the user's name for it. */
  #uniforms = new Map<string, { id: string; fit: (value: unknown) => unknown }>();

  /** `previous` is returned as it is if the code is the same. */
  static async compile(gpu: Gpu, texts: Texts, pass: ProgramPass, samplers: SamplerKinds, previous?: UserPass) {
    const candidates = variants(pass, samplers);
    if (previous?.key === JSON.stringify(candidates)) return previous;
    const attempts: ShaderError[][] = [];
    for (const sources of candidates) {
      try {
        return new UserPass(await Pass.compile(gpu, sources), candidates, pass.modern.code);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        const common = { stage: "common", source: "common", code: texts.common };
        const own = { stage: pass.name, source: pass.text, code: texts[pass.text] };
        attempts.push(readLog(error.message, [undefined, common, own]));
      }
    }
    return likeliest(attempts);
  }

  readonly key: string;

  private constructor(
    readonly pass: Pass,
    candidates: Sources[],
    readonly code: string,
  ) {
    const { gl } = pass.gpu;
    this.key = JSON.stringify(candidates);
    this.distrust();
    for (const [id, { name, type, size }] of pass.active) {
      const length = size * componentCount(gl, type);
      const add = (fit: (value: unknown) => unknown) => this.#uniforms.set(id.replace(PREFIX, ""), { id, fit });
      if (name.includes(".")) {
        if (/^iCh\d$/.test(id)) add((value) => value); // Only Shadertoy's own structs have values.
      } else if (length) {
        add((value) => {
          const given = [value].flat();
          const numbers = Array.from({ length }, (_, index) => Number(given[index]) || 0);
          return length > 1 || name !== id ? numbers : numbers[0];
        });
      } else if (name === id) {
        // A cube on a sampler2D would fail the whole draw call.
        const typeOf = (texture: Texture) => (texture instanceof CubeTexture ? gl.SAMPLER_CUBE : gl.SAMPLER_2D);
        add((value) => (value instanceof Texture && typeOf(value) === type ? value : null));
      }
    }
  }

  /** Have the guard time it afresh. */
  distrust() {
    this.cost.perPixel = hasLoop(this.code) || this.code.length > SHORT ? Infinity : QUICK;
  }

  /** Whether the picture depends on a uniform. */
  uses(name: string) {
    return this.#uniforms.has(name);
  }

  /** Whether it samples any texture between texels. */
  get filters() {
    return /\btexture(?!Size)/.test(this.code);
  }

  /** The pass, ready to draw. Numbers that are missing are 0. */
  with(values: Record<string, unknown>) {
    for (const [name, { id, fit }] of this.#uniforms) this.pass.set({ [id]: fit(values[name]) });
    return this.pass;
  }
}
