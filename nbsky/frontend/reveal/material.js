import { CompileError, Pass, withDefines } from "../gpu/pass.js";

/** A pythreejs shader material as a pass. Edits recompile it, and a bad edit leaves the last good one running. */
export class LiveMaterial {
  /** @type {Pass | null} */
  pass = null;
  /** The macros that `pass` was compiled with. */
  defines = {};
  #wanted;
  #compiling = false;
  #good;

  /**
   * @param {import("../stage/stage.js").Stage} stage Its user.
   * @param {string} trait The stage's trait that holds the material.
   * @param {object} model The material's model.
   * @param {string} stock The fragment source that nbsky ships.
   */
  constructor(stage, trait, model, stock) {
    Object.assign(this, { stage, trait, model, stock });
    stage.listen(model, "change childchange", () => stage.invalidate());
  }

  /** @returns {boolean} Whether it runs code that nbsky knows nothing about. */
  get edited() {
    return this.#good !== undefined && this.#good.fragment !== this.stock;
  }

  /**
   * @param {Record<string, boolean>} [defines] Macros to compile it with.
   * @returns {boolean} Whether `pass` is up to date.
   */
  prepare(defines = {}) {
    const sources = { fragment: this.model.get("fragmentShader"), vertex: this.model.get("vertexShader") };
    const wanted = JSON.stringify([sources, defines]);
    if (wanted !== this.#wanted && !this.#compiling) {
      this.#wanted = wanted;
      this.#compile(sources, defines);
    }
    // Uniforms that the user has added to the material.
    for (const [name, { value }] of Object.entries(this.model.obj.uniforms)) this.pass?.set({ [name]: value });
    return !this.#compiling && this.pass !== null;
  }

  async #compile(sources, defines) {
    const { stage } = this;
    const { gpu } = stage;
    const build = ({ fragment, vertex }) => Pass.compile(gpu, { vertex, fragment: withDefines(fragment, defines) });
    this.#compiling = true;
    let pass;
    try {
      pass = await build(sources);
      this.#good = sources;
      stage.notify(this.trait);
    } catch (error) {
      if (error instanceof CompileError) stage.notify(this.trait, `${this.trait} does not compile:\n${error.message}`);
      pass = await build(this.#good ?? { fragment: this.stock }).catch(() => null);
    }
    this.#compiling = false;
    if (stage.gpu !== gpu) {
      pass?.dispose();
    } else if (pass) {
      this.pass?.dispose();
      Object.assign(this, { pass, defines });
    }
    stage.invalidate();
  }

  /** Free the program. The next `prepare` compiles again. */
  dispose() {
    this.pass?.dispose();
    this.pass = null;
    this.#wanted = undefined;
  }
}
