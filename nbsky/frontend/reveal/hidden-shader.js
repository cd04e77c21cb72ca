import { resized, Target } from "../gpu/texture.js";
import { Pipeline } from "../shader/pipeline/pipeline.js";

/** A user's shader as the hidden picture. It is drawn into a texture, so its names cannot clash with nbsky's. */
export class HiddenShader {
  /** Where the pointer last was, 0 to 1 from the bottom left. */
  pointer = [0, 0];
  #description;
  #loading = 0;
  #frame = 0;
  #target;

  /** @param {import("../stage/stage.js").Stage} stage Its user. */
  constructor(stage) {
    this.stage = stage;
    this.pipeline = new Pipeline(stage.gpu);
  }

  /**
   * @param {object} description From `nbsky.glsl.describe`.
   * @returns {boolean} Whether compiling is over. After an error the last good shader, if any, stays.
   */
  prepare(description) {
    const { stage } = this;
    if (this.#description !== (this.#description = JSON.stringify(description))) {
      const report = (errors) => {
        const lines = errors.map(({ line, message, text }) => `hidden, line ${line}: ${message}\n  ${text.trim()}`);
        if (this.#description) stage.notify("hidden", lines.join("\n"));
      };
      this.#loading++;
      this.pipeline
        .load(description)
        .then(report, () => {}) // The context was lost, and the stage starts again.
        .then(() => (this.#loading--, stage.invalidate()));
    }
    return !this.#loading;
  }

  /**
   * @param {number} time In seconds.
   * @param {number} delta Seconds since the last frame.
   */
  step(time, delta) {
    if (!this.pipeline.ready) return;
    const { size } = this.stage;
    this.pipeline.resize(...size);
    const mouse = [...this.pointer.map((part, i) => part * size[i]), 0, 0];
    this.pipeline.step({ time, delta: delta || undefined, frame: this.#frame++, mouse });
  }

  /**
   * @param {{width: number, height: number}} size Of the canvas.
   * @param {import("../gpu/gpu.js").Rect} [scissor] The part that will show.
   * @returns {import("../gpu/texture.js").Texture} The picture.
   */
  draw(size, scissor) {
    this.#target = resized(this.#target, size, (...sides) => new Target(this.stage.gpu, ...sides));
    if (this.pipeline.ready) this.pipeline.draw(this.#target, { scissor });
    return this.#target.texture;
  }

  /** Free the GPU memory. */
  dispose() {
    this.#description = undefined;
    this.pipeline.dispose();
    this.#target?.dispose();
    this.stage.notify("hidden");
  }
}
