// An answer and its target, run side by side on the same inputs.

import { resized, Target } from "../../gpu/texture.js";
import { Pipeline } from "../../shader/pipeline/pipeline.js";
import { turns } from "./loops.js";

/** Code whose loops turn no more often than this is never slow. */
const FEW_TURNS = 64;

function* drawsOf(pipeline, frames, picture) {
  for (const inputs of frames) yield* pipeline.draws(inputs);
  yield { program: pipeline.image, size: picture, draw: (scissor) => pipeline.draw(picture, { scissor }) };
}

/** Two pipelines, and a picture of each. The work comes as Draws for a Pacer, since an answer may be very slow. */
export class Pair {
  /** @type {Target[]} The answer's picture, then the target's. */
  pictures = [];

  /**
   * @param {import("../../gpu/gpu.js").Gpu} gpu The context.
   * @param {string} format The pictures' format.
   */
  constructor(gpu, format) {
    Object.assign(this, { gpu, format, answer: new Pipeline(gpu), target: new Pipeline(gpu) });
  }

  /** @returns {Pipeline[]} Those that have compiled. */
  get running() {
    return [this.answer, this.target].filter((pipeline) => pipeline.ready);
  }

  /** @returns {boolean} Whether either reads the pointer. */
  get usesPointer() {
    return this.running.some((pipeline) => pipeline.uses("iMouse") || pipeline.uses("u_mouse"));
  }

  /** @returns {object} The pictures, as the uniforms of a pass that compares them. */
  get sampled() {
    const [answer, target] = this.pictures.map(({ texture }) => texture.sampled({ filter: "nearest" }));
    return { answer, target };
  }

  /**
   * Start again with empty buffers.
   * @param {number[]} size Width and height.
   */
  restart([width, height]) {
    const make = () => new Target(this.gpu, width, height, { format: this.format });
    this.pictures = [0, 1].map((index) => resized(this.pictures[index], { width, height }, make));
    for (const pipeline of this.running) {
      pipeline.resize(width, height);
      pipeline.reset();
    }
  }

  /**
   * @param {import("../../shader/pipeline/inputs.js").Inputs[]} frames Run these, then draw both pictures.
   * @yields {import("../../shader/pipeline/pipeline.js").Draw} The work.
   */
  *play(frames) {
    for (const [index, pipeline] of [this.answer, this.target].entries()) {
      const picture = this.pictures[index];
      this.gpu.clear(picture, [0, 0, 0, 1]); // For pixels that the shader discards.
      if (!pipeline.ready) continue;
      // Timing a program takes a dozen waits for the GPU, so it is not done without cause.
      const paced = turns(pipeline.description) > FEW_TURNS;
      for (const work of drawsOf(pipeline, frames, picture)) {
        if (paced) yield work;
        else (work.draw(), work.finish?.());
      }
    }
  }

  /** Free the GPU memory. */
  dispose() {
    [this.answer, this.target, ...this.pictures].forEach((each) => each.dispose());
  }
}
