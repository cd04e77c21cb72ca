// One pass of a user's shader, compiled.

import { CompileError, Pass } from "../../gpu/pass.js";
import { likeliest, readLog } from "./errors.js";
import { assemble } from "./sources.js";

/** A unit that three.js will not reach, for 3D samplers, which it does not know. Nothing is bound there. */
const VOLUME_UNIT = 15;

/** How many numbers each GL type holds. */
function componentCounts(gl) {
  const counts = new Map();
  for (const scalar of ["FLOAT", "INT", "UNSIGNED_INT", "BOOL"]) {
    counts.set(gl[scalar], 1);
    for (const n of [2, 3, 4]) counts.set(gl[`${scalar}_VEC${n}`], n).set(gl[`FLOAT_MAT${n}`], n * n);
  }
  return counts;
}

/** A Pass whose uniforms take whatever type the user gave them, such as `vec2 iResolution`. */
export class Program {
  /** The uniforms that the compiler kept, by the user's name. */
  #active = new Map();

  /**
   * @param {import("../../gpu/gpu.js").Gpu} gpu The context.
   * @param {object} description A shader's description.
   * @param {object} pass One of its passes.
   * @param {Program} [previous] Returned as it is if the code is the same.
   * @returns {Promise<{program?: Program, errors: import("./errors.js").ShaderError[]}>} One or the other.
   */
  static async compile(gpu, description, pass, previous) {
    const variants = assemble(description, pass);
    const key = JSON.stringify(variants);
    if (previous?.key === key) return { program: previous, errors: [] };
    const attempts = [];
    for (const sources of variants) {
      try {
        return { program: new Program(await Pass.compile(gpu, sources), key), errors: [] };
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        attempts.push(readLog(error.message, description.sources, pass));
      }
    }
    return { errors: likeliest(attempts) };
  }

  /**
   * @param {Pass} pass The compiled code.
   * @param {string} key What it was compiled from.
   */
  constructor(pass, key) {
    Object.assign(this, { pass, key });
    const { gl } = pass.gpu;
    const linked = pass.material.program;
    const counts = pass.gpu.shared("component counts", () => componentCounts(gl));
    for (let index = gl.getProgramParameter(linked.program, gl.ACTIVE_UNIFORMS); index--;) {
      const { name, type, size } = gl.getActiveUniform(linked.program, index);
      const [id] = name.split(/[.[]/);
      if (type === gl.SAMPLER_3D && id === name) {
        const uniform = linked.getUniforms().map[id];
        uniform.setValue = () => gl.uniform1i(uniform.addr, VOLUME_UNIT);
      }
      const [isStruct, isArray] = [name.includes("."), name.includes("[")];
      const kind = type === gl.SAMPLER_CUBE ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D;
      const length = isStruct ? 0 : size * (counts.get(type) ?? 0);
      // Only Shadertoy's own structs have values.
      const isSet =
        length ||
        (isStruct ? /^iCh\d$/.test(id) : !isArray && [gl.SAMPLER_2D, gl.SAMPLER_CUBE, gl.SAMPLER_3D].includes(type));
      if (isSet) this.#active.set(id.replace(/^nbsky_/, ""), { id, length, kind, isList: isArray || length > 1 });
    }
  }

  /**
   * @param {string} name A uniform.
   * @returns {boolean} Whether the picture depends on it.
   */
  uses(name) {
    return this.#active.has(name);
  }

  /**
   * @param {Map<string, unknown>} values By name. Numbers that are missing are 0.
   * @returns {Pass} The pass, ready to draw.
   */
  with(values) {
    const fitted = {};
    for (const [name, { id, length, kind, isList }] of this.#active) {
      const value = values.get(name);
      if (length) {
        const given = [value].flat();
        const numbers = Array.from({ length }, (_, index) => +given[index] || 0);
        fitted[id] = isList ? numbers : numbers[0];
      } else {
        // A cube on a sampler2D would fail the whole draw call.
        fitted[id] = value?.size || value?.texture?.kind === kind ? value : null;
      }
    }
    return this.pass.set(fitted);
  }

  /** Free the program. */
  dispose() {
    this.pass.dispose();
  }
}
