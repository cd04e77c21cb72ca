// Moves a pipeline through time, and gets each frame onto a surface at a pace that the page can bear.

import { copyOf } from "../gpu/copy.js";
import { resized, Target } from "../gpu/texture.js";
import { STEP } from "./pipeline/inputs.js";
import { Pacer } from "./pipeline/pacer.js";
import { drawPair, parseShow } from "./showing.js";

/** How much of iFrameRate comes from the latest frame. */
const RATE_WEIGHT = 0.1;

/** The clock and the frames of one shader. Start nothing while it is `busy`. */
export class Player {
  /** @type {{time: number, frame: number, delta: number, rate: number, date: Date} | null} Null before frame 0. */
  clock = null;
  /** Whether the work under way is a frame that nobody has asked to keep. */
  interruptible = false;
  /** The user's uniforms, for whatever is drawn next. */
  uniforms = {};

  /** What the present frame was drawn with, other than the clock. */
  #drawnWith;
  /** The image of a shader too slow to draw straight onto the screen, and whether that is of the present frame. */
  #picture = null;
  #pictureIsCurrent = false;
  #shot = null;
  /** The frame on screen, while the next is being played and could be dropped without a trace. */
  #shown = null;

  /**
   * @param {import("./shader.js").default} stage Its `pipeline` is played, with its `devices`.
   * @param {(error?: Error) => void} onIdle Called when it is no longer `busy`.
   */
  constructor(stage, onIdle) {
    const { gpu, pipeline, devices } = stage;
    Object.assign(this, { stage, gpu, pipeline, devices, pacer: new Pacer(gpu, onIdle) });
  }

  /** @returns {boolean} Whether a slow frame is under way. */
  get busy() {
    return this.pacer.busy;
  }

  /** @returns {boolean} Whether `shoot` has begun a picture that it has not handed over. */
  get shooting() {
    return this.#shot !== null;
  }

  /** Give up the work under way, and draw the present frame again. */
  interrupt() {
    this.pacer.cancel();
    this.#shot?.dispose();
    this.#shot = this.#shown = null;
    this.#drawnWith = undefined;
  }

  /** Go back to before frame 0. */
  rewind() {
    this.interrupt();
    this.clock = null;
  }

  /** @param {number} time Move the clock. Buffers with feedback keep what they hold, and so their frame number. */
  seek(time) {
    if (!this.clock) return;
    if (this.interruptible) this.interrupt();
    this.clock = { ...this.clock, time, frame: this.pipeline.hasFeedback ? this.clock.frame : Math.round(time / STEP) };
    this.#drawnWith = undefined;
  }

  /**
   * Draw frame 0 if it is due, or else the present frame again if its inputs have changed.
   * @returns {boolean} Whether there is a new picture.
   */
  settle() {
    if (this.clock && this.#drawnWith === this.#signature) return false;
    if (!this.clock) this.pipeline.reset();
    this.#run(this.clock ? this.#frame(this.clock, { again: true }) : this.#frames(1, STEP), true);
    return true;
  }

  /** @param {number} seconds Draw the next frame, this much later. */
  play(seconds) {
    const shown = { clock: this.clock, inputs: this.pipeline.inputs, drawnWith: this.#drawnWith };
    this.#run(this.#frames(1, seconds || STEP), true);
    this.#shown = this.pipeline.buffers.size ? null : shown;
  }

  /** @returns {boolean} Whether a slow frame that `play` began was dropped, so that a pause takes hold at once. */
  abandon() {
    if (!this.busy || !this.#shown) return false;
    const { clock, inputs, drawnWith } = this.#shown;
    this.interrupt();
    [this.clock, this.pipeline.inputs, this.#drawnWith] = [clock, inputs, drawnWith];
    return true;
  }

  /** @param {number} count Draw this many frames, 1/60 s apart. */
  step(count) {
    this.clock.rate = 1 / STEP;
    this.#run(this.#frames(count, STEP), false);
  }

  get #signature() {
    const { width, height, sharpness } = this.pipeline;
    return JSON.stringify([this.uniforms, this.devices.version, width, height, sharpness]);
  }

  #run(draws, interruptible) {
    this.interruptible = interruptible;
    this.pacer.run(draws);
  }

  *#frames(count, delta) {
    for (let left = count; left > 0; left--) {
      const { time = -delta, frame = -1, rate = 1 / delta } = this.clock ?? {};
      const smoothed = 1 / ((1 - RATE_WEIGHT) / rate + RATE_WEIGHT * delta);
      this.clock = { time: time + delta, frame: frame + 1, delta, rate: smoothed, date: new Date() };
      yield* this.#frame(this.clock);
    }
  }

  #frame(clock, { again = false } = {}) {
    this.#drawnWith = this.#signature;
    this.#shown = null;
    this.#pictureIsCurrent = false;
    return this.pipeline.draws({ ...clock, ...this.devices.read(!again), uniforms: this.uniforms }, { again });
  }

  #image(target, finish) {
    this.gpu.clear(target, [0, 0, 0, 1]); // For pixels that the shader discards.
    return {
      program: this.pipeline.image,
      size: target,
      draw: (scissor) => this.pipeline.draw(target, { scissor }),
      finish,
    };
  }

  /**
   * Put the present frame on a surface.
   * @param {import("../gpu/gpu.js").Surface} surface Where.
   * @param {string} show The image, a buffer or a pair.
   * @returns {boolean} False if it is not finished yet.
   */
  paint(surface, show) {
    if (this.busy || !this.clock) return false;
    const { pipeline, stage } = this;
    const { name, pair } = parseShow(show);
    const buffer = pipeline.buffers.get(name);
    if (buffer) {
      if (pair) drawPair(buffer, surface);
      else stage.drawScene(this.#copy(buffer.latest, surface), surface);
      return true;
    }
    if (!this.#pictureIsCurrent) {
      const direct = {
        program: pipeline.image,
        size: surface,
        draw: () => stage.drawScene(pipeline.imagePass(surface), surface),
      };
      if (this.#hasSize(surface) && this.pacer.fits(direct)) {
        this.#run([direct], true);
        this.#shown = null;
        return true;
      }
      this.#drawPicture();
      if (this.busy) return false;
    }
    stage.drawScene(this.#copy(this.#picture, surface), surface);
    this.#shown = null;
    return true;
  }

  #copy(target, surface) {
    return copyOf(target.texture, { filter: this.#hasSize(surface) ? "nearest" : "linear" });
  }

  #hasSize(surface) {
    return surface?.width === this.pipeline.width && surface.height === this.pipeline.height;
  }

  #drawPicture() {
    this.#picture = resized(this.#picture, this.pipeline, (...size) => new Target(this.gpu, ...size));
    this.#run([this.#image(this.#picture, () => (this.#pictureIsCurrent = true))], true);
  }

  /**
   * Draw for a capture. Call it again, with the same arguments, until it gives the target.
   * @param {string} show The image, a buffer or a pair.
   * @param {number[]} size Width and height.
   * @param {string} format The target's.
   * @returns {Target | null} The caller's to dispose of.
   */
  shoot(show, [width, height], format) {
    const { gpu, pipeline } = this;
    if (!this.#shot) {
      const { name, pair } = parseShow(show);
      const buffer = pipeline.buffers.get(name);
      this.#shown = null;
      // An image that reads buffers may count on having their size, so it is drawn at that and then stretched.
      const isOwnSize = !buffer && pipeline.buffers.size > 0;
      this.#shot = new Target(gpu, ...(isOwnSize ? [pipeline.width, pipeline.height] : [width, height]), { format });
      if (pair && buffer) drawPair(buffer, this.#shot);
      else if (buffer) copyOf(buffer.latest.texture).draw(this.#shot);
      else this.#run([this.#image(this.#shot)], false);
    }
    if (this.busy) return null;
    const shot = this.#shot;
    this.#shot = null;
    if (shot.width === width && shot.height === height) return shot;
    const stretched = new Target(gpu, width, height, { format });
    copyOf(shot.texture, { filter: "linear" }).draw(stretched);
    shot.dispose();
    return stretched;
  }

  /** Free the GPU memory. */
  dispose() {
    this.interrupt();
    this.#picture?.dispose();
  }
}
