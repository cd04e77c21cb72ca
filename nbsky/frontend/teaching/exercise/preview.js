// The live pictures: the student's, the target and their difference, on one clock and one pointer.

import { copyOf } from "../../gpu/copy.js";
import { Pass } from "../../gpu/pass.js";
import { STEP } from "../../shader/pipeline/inputs.js";
import { Pacer } from "../../shader/pipeline/pacer.js";
import difference from "../../shaders/teaching/difference.frag.glsl";
import { Pair } from "./pair.js";
import { wander } from "./trials.js";

/** Frames before the pointer that moves by itself starts on a clean sheet. */
const LONGEST_SCRIBBLE = 480;

/** What an exercise has on the GPU while it is shown. */
export class Preview {
  #time = 0;
  #phase = 0;
  #frame = 0;
  #elapsed = 0;
  #size = "";
  /** What each pipeline was last asked to load, and how many loads are under way. */
  #loaded = new Map();
  #loading = 0;
  /** Whether a slow frame has finished and has yet to be shown. */
  #finished = false;
  /** The inputs of the latest pictures, other than the clock. */
  #drawnWith;

  /** @param {import("./exercise.js").default} stage The exercise. */
  constructor(stage) {
    const { gpu } = stage;
    Object.assign(this, { stage, gpu, pair: new Pair(gpu, "rgba8") });
    this.pacer = new Pacer(gpu, () => {
      this.#finished = true;
      stage.invalidate();
    });
  }

  /**
   * Code that does not compile leaves the last good picture running.
   * @param {object | null} answer The description of the student's shader; null keeps the last.
   * @returns {boolean} Whether there is something to draw.
   */
  prepare(answer) {
    const { pair, stage } = this;
    this.#load(pair.target, stage.model.get("_solution"));
    if (answer) this.#load(pair.answer, answer);
    return pair.running.map((pipeline) => pipeline.prepare(stage.asset.bind(stage))).every(Boolean) && !this.#loading;
  }

  #load(pipeline, description) {
    if (this.#loaded.get(pipeline) === description) return;
    this.#loaded.set(pipeline, description);
    this.#loading++;
    this.pacer.cancel();
    this.#finished = false;
    const done = () => {
      this.#loading--;
      this.#size = ""; // Both start again, so that their buffers can agree.
      this.stage.invalidate();
    };
    pipeline.load(description).then(done, () => {}); // The context was lost, and the stage starts again.
  }

  /**
   * @param {number} seconds Since the last update.
   * @param {number[]} size Of one picture, in pixels.
   * @returns {boolean} Whether there are new pictures.
   */
  update(seconds, size) {
    const { pair, pacer, stage } = this;
    const lively = pair.running.some((pipeline) => pipeline.animated) || (pair.usesPointer && !stage.pointer);
    const moving = lively && Boolean(stage.verdict); // Until then, the marking gets the GPU.
    this.#elapsed += seconds;
    if (moving) stage.invalidate();
    if (pacer.busy) return false;
    if (this.#finished) {
      this.#finished = false;
      if (this.#drawnWith !== this.#signature(size)) stage.invalidate();
      return true;
    }
    if (!moving && this.#size && this.#drawnWith === this.#signature(size)) return false;
    const crowded = this.#frame > LONGEST_SCRIBBLE && pair.usesPointer && !stage.pointer;
    if (this.#size !== String(size) || (crowded && pair.target.hasFeedback)) {
      pair.restart(size);
      [this.#size, this.#frame] = [String(size), 0];
    }
    const delta = this.#elapsed || STEP;
    [this.#time, this.#elapsed, this.#drawnWith] = [this.#time + delta, 0, this.#signature(size)];
    this.#phase += 1.5 * Math.min(delta, 2 * STEP); // On a slow machine it slows down, and still draws a line.
    const { at, press, held } = stage.pointer ?? { at: wander(this.#phase), press: [0.5, 0.5], held: true };
    const mouse = [...at, held ? press[0] : -press[0], -press[1]].map((share, i) => Math.trunc(share * size[i % 2]));
    const clock = { time: this.#time, delta, rate: 1 / delta, frame: this.#frame++, date: new Date() };
    pacer.run(pair.play([{ ...clock, mouse, uniforms: stage.uniforms.values }]));
    return !pacer.busy;
  }

  /** @returns {boolean} Whether the pictures are finished, and are of the code that is loaded. */
  get current() {
    return !this.pacer.busy && this.#size !== "";
  }

  #signature(size) {
    return JSON.stringify([size, this.stage.uniforms.values, this.pair.usesPointer && this.stage.pointer]);
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Where.
   * @param {import("../../gpu/gpu.js").Rect[]} panes Its three parts.
   * @returns {boolean} False while a slow frame is unfinished.
   */
  draw(surface, panes) {
    const { gpu, pair } = this;
    if (!this.current) return false;
    pair.pictures.forEach(({ texture }, i) => copyOf(texture).draw(surface, { viewport: panes[i] }));
    Pass.shared(gpu, "difference", { fragment: difference }).set(pair.sampled).draw(surface, { viewport: panes[2] });
    return true;
  }

  /** Free the GPU memory. */
  dispose() {
    this.pacer.cancel();
    this.pair.dispose();
  }
}
