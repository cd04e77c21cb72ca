// A user's shader on the GPU: its passes and its buffers. It has no clock, no input and no page.
//
//   const pipeline = new Pipeline(gpu);
//   const errors = await pipeline.load(description); // From nbsky.glsl.describe(). [] if it compiled.
//   pipeline.resize(width, height);
//   pipeline.reset();
//   pipeline.step({ time, frame, mouse, uniforms }); // Runs the buffers. See inputs.js.
//   pipeline.draw(surface);                          // Runs the image pass, with the inputs of that step.
//   pipeline.dispose();
//
// `withSource` in sources.js changes a description's code without a kernel. With pictures or skies in its
// channels, call `prepare` from the stage's own. A widget that needs no more than this lists "shader/pipeline"
// in its `_folders`. To keep the page usable under a slow shader, pass `draws()` to a Pacer instead of `step`.

import { Buffer } from "./buffer.js";
import { Channels } from "./channels.js";
import { distinct } from "./errors.js";
import { builtins, CLOCK_UNIFORMS } from "./inputs.js";
import { Program } from "./program.js";

/**
 * One pass over one surface, which may be done in parts.
 * @typedef {object} Draw
 * @property {Program} program Whose cost it has.
 * @property {{width: number, height: number}} size The whole area.
 * @property {(scissor?: import("../../gpu/gpu.js").Rect) => void} draw Draws all of it, or a part.
 * @property {() => void} [finish] Call it when all is drawn.
 */

/** Runs the description that `nbsky.glsl.describe` makes. */
export class Pipeline {
  /** The last description that compiled. */
  description = null;
  /** @type {Map<string, Buffer>} In the order that they run. */
  buffers = new Map();
  width = 1;
  height = 1;
  /** @type {import("./inputs.js").Inputs} Those of the latest step. */
  inputs = {};

  /** The description's passes, each with its `program`. The image is last. */
  #passes = [];
  #channels;
  #loading = Promise.resolve();
  #disposed = false;

  /** @param {import("../../gpu/gpu.js").Gpu} gpu The context. */
  constructor(gpu) {
    this.gpu = gpu;
    this.#channels = new Channels(gpu, this.buffers);
  }

  /**
   * Compile a description and, if it has no errors, run it from now on. Buffers of the same name keep their
   * contents. Calls take effect in order. Rejects only if the context is lost.
   * @param {object} description From Python.
   * @returns {Promise<import("./errors.js").ShaderError[]>} Its errors.
   */
  load(description) {
    const loaded = this.#loading.then(() => this.#load(description));
    this.#loading = loaded.catch(() => {});
    return loaded;
  }

  async #load(description) {
    const passes = [];
    // The image goes first, so that an error in code that passes share is reported as its own.
    for (const pass of [description.passes.at(-1), ...description.passes.slice(0, -1)]) {
      const previous = this.#passes.find(({ name }) => name === pass.name)?.program;
      passes.push({ ...pass, ...(await Program.compile(this.gpu, description, pass, previous)) });
    }
    const errors = distinct(passes.flatMap((pass) => pass.errors));
    const [kept, dropped] = errors.length || this.#disposed ? [this.#passes, passes] : [passes, this.#passes];
    for (const { program } of dropped) if (!kept.some((pass) => pass.program === program)) program?.dispose();
    if (kept === passes) this.#install(description, [...passes.slice(1), passes[0]]);
    return errors;
  }

  #install(description, passes) {
    const old = new Map(this.buffers);
    this.buffers.clear();
    for (const { name } of passes.slice(0, -1)) {
      this.buffers.set(name, old.get(name) ?? new Buffer(this.gpu));
      old.delete(name);
    }
    old.forEach((buffer) => buffer.dispose());
    passes.forEach((pass, index) => {
      const read = Object.entries(pass.samplers).filter(
        ([name]) => pass.program.uses(name) || pass.program.uses(name.replace("Channel", "Ch")),
      );
      pass.reads = read.map(([, binding]) => binding);
      pass.remembers = pass.reads.some(
        ({ kind, ref }) => kind === "buffer" && passes.findIndex(({ name }) => name === ref) >= index,
      );
    });
    this.description = description;
    this.#passes = passes;
  }

  /** @returns {boolean} Whether some description has compiled. Until then there is nothing to step or draw. */
  get ready() {
    return this.description !== null;
  }

  /** @returns {boolean} Whether a frame depends on the frame before it. */
  get hasFeedback() {
    return this.#passes.some((pass) => pass.remembers);
  }

  /** @returns {boolean} Whether the picture can change while its inputs stand still. */
  get animated() {
    return this.hasFeedback || CLOCK_UNIFORMS.some((name) => this.uses(name));
  }

  /** @returns {boolean} Whether some pass samples the keyboard. */
  get readsKeys() {
    return this.#passes.some(({ reads }) => reads.some(({ kind }) => kind === "keyboard"));
  }

  /**
   * @param {string} name A uniform.
   * @returns {boolean} Whether some pass reads it.
   */
  uses(name) {
    return this.#passes.some(({ program }) => program.uses(name));
  }

  /**
   * Ask for the pictures and skies of the channels.
   * @param {Function} asset A stage's `asset`, bound to it.
   * @returns {boolean} Whether they have arrived.
   */
  prepare(asset) {
    return this.#channels.prepare(this.#bindings, asset);
  }

  /** @returns {number[]} How sharp each picture and sky is so far; 0 for one that has not arrived. */
  get sharpness() {
    return this.#channels.widths;
  }

  get #bindings() {
    return this.#passes.flatMap(({ samplers }) => Object.values(samplers));
  }

  /**
   * @param {number} width Of the buffers, in pixels. They keep their contents.
   * @param {number} height Likewise.
   */
  resize(width, height) {
    Object.assign(this, { width, height });
    for (const [name, buffer] of this.buffers) {
      const mipmaps = this.#bindings.some(
        ({ kind, ref, filter }) => kind === "buffer" && ref === name && filter === "mipmap",
      );
      buffer.reshape(width, height, mipmaps);
    }
  }

  /** Set every buffer to zero. */
  reset() {
    this.buffers.forEach((buffer) => buffer.clear());
  }

  /** @param {import("./inputs.js").Inputs} [inputs] Run each buffer once with these. */
  step(inputs) {
    for (const { draw, finish } of this.draws(inputs)) {
      draw();
      finish();
    }
  }

  /**
   * The work of `step`, for the caller to do in order.
   * @param {import("./inputs.js").Inputs} [inputs] The frame's inputs.
   * @param {{again?: boolean}} [how] `again` redoes the present frame, but leaves buffers with feedback alone.
   * @returns {Draw[]} One for each buffer.
   */
  draws(inputs = {}, { again = false } = {}) {
    this.inputs = inputs;
    this.resize(this.width, this.height); // Buffers that a load has added.
    const passes = this.#passes.slice(0, -1).filter((pass) => !(again && pass.remembers));
    return passes.map((pass) => {
      const buffer = this.buffers.get(pass.name);
      return {
        program: pass.program,
        size: this,
        draw: (scissor) => this.#ready(pass, this).draw(again ? buffer.latest : buffer.spare, { scissor }),
        finish: () => (again ? buffer.changed() : buffer.swap()),
      };
    });
  }

  /**
   * Draw the image. It may have another size than the buffers.
   * @param {import("../../gpu/gpu.js").Surface} surface Where.
   * @param {{scissor?: object}} [area] The part to draw.
   */
  draw(surface, area) {
    this.imagePass(surface).draw(surface, area);
  }

  /**
   * @param {{width: number, height: number}} size Of the surface that it will draw on.
   * @returns {import("../../gpu/pass.js").Pass} The image pass with its uniforms set, to draw at once.
   */
  imagePass(size) {
    this.resize(this.width, this.height);
    return this.#ready(this.#passes.at(-1), size);
  }

  /** @returns {Program} The image's program. */
  get image() {
    return this.#passes.at(-1).program;
  }

  #ready({ program, samplers }, { width, height }) {
    const { inputs } = this;
    const values = {
      ...this.description.uniforms,
      ...builtins(inputs, [width, height], [width / this.width, height / this.height]),
      ...this.#channels.values(samplers, inputs.keys),
      ...inputs.uniforms,
    };
    return program.with(new Map(Object.entries(values)));
  }

  /** Free everything on the GPU. */
  dispose() {
    this.#disposed = true;
    this.#passes.splice(0).forEach(({ program }) => program.dispose());
    this.buffers.forEach((buffer) => buffer.dispose());
    this.buffers.clear();
    this.#channels.dispose();
    this.description = null;
  }
}
