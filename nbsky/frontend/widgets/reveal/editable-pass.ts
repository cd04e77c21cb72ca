import type { ShaderMaterial } from "three";
import type { Sources } from "../../glsl/assemble";
import { readLog } from "../../glsl/errors";
import type { Gpu } from "../../gpu/gpu";
import { CompileError, type Defines, Pass } from "../../gpu/pass";
import type { SceneGraph } from "../../scene/graph";

/** A pass whose pythreejs material the user may edit. A bad edit leaves the last good one running. */
export class EditablePass {
  pass!: Pass;
  #good: Sources;
  #wanted?: string;

  /** `role` is the material's name in Python. */
  constructor(
    readonly gpu: Gpu,
    readonly graph: SceneGraph,
    readonly role: string,
    readonly stock: string,
  ) {
    this.#good = { fragment: stock };
  }

  /** Whether it runs code that nbsky knows nothing about. */
  get edited() {
    return this.#good.fragment !== this.stock;
  }

  /** `values` are for the uniforms that an edit has declared, unless the material has its own. */
  async prepare(values: Record<string, unknown>, defines: Defines = {}) {
    const { gpu, graph, role } = this;
    const material = graph.get<ShaderMaterial>(role);
    const sources: Sources = material?.userData.sources ?? { fragment: this.stock };
    const own: string[] = material?.userData.uniforms ?? [];
    const wanted = JSON.stringify([sources, defines, own, Object.keys(values)]);
    if (wanted !== this.#wanted) {
      this.pass?.dispose();
      try {
        this.pass = await Pass.compile(gpu, sources, defines);
        this.#good = sources;
        graph.widget.messages.setErrors(role, []);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        const source = { stage: `${role}.${error.shader}Shader`, source: role, code: sources[error.shader] ?? "" };
        graph.widget.messages.setErrors(role, readLog(error.message, [source]));
        this.pass = await Pass.compile(gpu, this.#good, defines);
      }
      this.#wanted = wanted;
    }
    if (this.edited) this.pass.set(values);
    for (const name of own) this.pass.set({ [name]: material!.uniforms[name].value });
  }

  dispose() {
    this.pass?.dispose();
  }
}
