// Which code a shader should be running: Python's, what is being typed, or that of a waiting command.

import { withSource } from "./pipeline/sources.js";

/** Keeps a pipeline compiled, and Python told of its errors. */
export class Code {
  /** @type {import("./pipeline/errors.js").ShaderError[]} Those of the code that was compiled last. */
  errors = [];
  compiling = false;

  /** What has been typed here, by stage. It runs at once, since the kernel may be busy or absent. */
  #typed = new Map();
  /** Python's description with the typed code in it, and what that was made from. */
  #draft = null;
  /** The description that came with the latest command. Later ones leave it out until it changes. */
  #pinned = null;
  #compiled = null;
  #reported;
  #triedFallback;

  /** @param {import("./shader.js").default} stage The shader. */
  constructor(stage) {
    this.stage = stage;
  }

  /** @returns {Record<string, string>} The code of each stage, as the traits have it. */
  get sources() {
    const { model } = this.stage;
    return { image: model.get("source"), common: model.get("common"), ...model.get("_buffer_sources") };
  }

  /**
   * @param {string} name "image", "common" or a buffer.
   * @param {string} text What the user has typed for it.
   */
  edit(name, text) {
    const { stage } = this;
    this.#typed.set(name, text);
    this.#draft = null;
    const trait = { image: "source", common: "common" }[name];
    stage.sync.set(
      trait ? { [trait]: text } : { _buffer_sources: { ...stage.model.get("_buffer_sources"), [name]: text } },
    );
    stage.recompile();
  }

  get #wanted() {
    const base = this.stage.model.get("_program");
    const command = this.stage.commands.next;
    if (command) return (this.#pinned = command.state._program ?? this.#pinned ?? base);
    if (this.#draft?.base !== base) {
      const { sources } = this;
      // Typed code gives way to whatever Python has set since.
      const typed = [...this.#typed].filter(([name, text]) => sources[name] === text);
      this.#typed = new Map(typed);
      this.#draft = {
        base,
        description: typed.reduce((description, entry) => withSource(description, ...entry), base),
      };
    }
    return this.#draft.description;
  }

  /**
   * Start compiling, unless the pipeline has the wanted code already or is busy with earlier code.
   * @param {import("./pipeline/pipeline.js").Pipeline} pipeline The shader's.
   * @param {(succeeded: boolean) => void} onDone Called if there was something to compile.
   */
  compile(pipeline, onDone) {
    const description = this.#wanted;
    if (this.compiling) return;
    if (description !== this.#compiled && JSON.stringify(description) === JSON.stringify(this.#compiled))
      this.#compiled = description;
    const isNew = description !== this.#compiled;
    if (!isNew) this.#report();
    // A page that opens on broken code has no last good shader of its own.
    const fallback = this.stage.model.get("_fallback");
    if (!isNew && (pipeline.ready || !fallback || fallback === this.#triedFallback)) return;
    this.compiling = true;
    const done = (errors) => {
      if (this.stage.pipeline !== pipeline) return;
      this.compiling = false;
      if (isNew) [this.#compiled, this.errors] = [description, errors];
      else this.#triedFallback = fallback;
      onDone(!errors.length);
      this.compile(pipeline, onDone);
    };
    // If the context was lost, the stage starts again with another pipeline.
    const failed = ({ message }) =>
      pipeline.gpu.gl.isContextLost() || done([{ stage: "image", source: "image", line: 1, message, text: "" }]);
    pipeline.load(isNew ? description : fallback).then(done, failed);
  }

  /** Python hears only of the code that it has now. */
  #report() {
    const { model, sync } = this.stage;
    const description = model.get("_program");
    if (this.#compiled === this.#draft?.description && this.#compiled !== this.#draft.base) return;
    if (this.#reported === description || this.#compiled.serial !== description.serial) return;
    this.#reported = description;
    sync.send("errors", { serial: description.serial, errors: this.errors });
  }

  /** The pipeline has gone. */
  forget() {
    this.#compiled = this.#triedFallback = null;
    this.compiling = false;
  }
}
