// The float values of the pixel under the pointer.

import { resized, Target } from "../gpu/texture.js";
import { PAIR_BOXES, pairTargets, parseShow } from "./showing.js";

/** Milliseconds between readings: faster digits cannot be read. */
const INTERVAL = 80;

/** Reads one pixel at a time, and never makes the page wait for the GPU. */
export class Probe {
  /** @type {{x: number, y: number, values: Float32Array} | null} Pixels from the bottom left, and RGBA. */
  reading = null;
  /** The pointer, 0 to 1 from the top left. */
  #at = null;
  #stale = false;
  #working = false;
  /** The screen holds 8 bits, so the image's one pixel is drawn again into floats. */
  #floats = null;

  /**
   * @param {import("./shader.js").default} stage Whose picture to read.
   * @param {() => void} onReading Called when `reading` has changed.
   */
  constructor(stage, onReading) {
    Object.assign(this, { stage, onReading });
  }

  /** @param {import("../stage/view.js").View} view Follow the pointer over it. */
  attach(view) {
    const point = (at) => {
      this.#at = at;
      this.refresh();
    };
    for (const type of ["pointermove", "pointerdown"]) view.on(type, (event) => point(view.locate(event)));
    view.on("pointerleave", () => point(null));
    view.signal.addEventListener("abort", () => point(null));
  }

  /** Read again: the pointer or the picture has changed. */
  async refresh() {
    this.#stale = true;
    if (this.#working || !(this.#at || this.reading || this.#floats)) return;
    this.#working = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        await null; // After the frame has been handed over.
        this.reading = await this.#read();
        this.onReading();
        await new Promise((resolve) => setTimeout(resolve, INTERVAL));
      }
    } finally {
      this.#working = false;
      if (!this.#at) this.dispose();
    }
  }

  async #read() {
    const { gpu, pipeline, player } = this.stage;
    if (!this.#at || !gpu?.floatTargets || !player.clock || !this.stage.get("controls")) return null;
    const { name, pair } = parseShow(this.stage.get("show"));
    const buffer = pipeline.buffers.get(name);
    let [u, v] = [this.#at[0], 1 - this.#at[1]];
    let target = buffer?.latest;
    if (buffer && pair) {
      const index = u < 0.5 ? 0 : 1;
      const box = PAIR_BOXES[index];
      [u, v, target] = [(u - box.x) / box.side, (v - box.y) / box.side, pairTargets(buffer)[index]];
    }
    if (!(u >= 0 && u < 1 && v > 0 && v <= 1)) return null;
    // A pointer is at the top left of its pixel.
    const [x, y] = [Math.floor(u * pipeline.width + 1e-3), Math.ceil(v * pipeline.height - 1e-3) - 1];
    target ??= this.#drawImage({ x, y, width: 1, height: 1 });
    return { x, y, values: await readPixel(target, x, y) };
  }

  #drawImage(scissor) {
    const { gpu, pipeline } = this.stage;
    this.#floats = resized(this.#floats, pipeline, (...size) => new Target(gpu, ...size, { format: "rgba32f" }));
    gpu.clear(this.#floats, [0, 0, 0, 0], { scissor });
    pipeline.draw(this.#floats, { scissor });
    return this.#floats;
  }

  /** Free the GPU memory. */
  dispose() {
    this.#floats?.dispose();
    this.#floats = null;
  }
}

/** Plain readPixels would block until the GPU had finished everything; into a buffer, it does not. */
async function readPixel(target, x, y) {
  const { gpu } = target;
  const { gl } = gpu;
  const values = new Float32Array(4);
  const buffer = gl.createBuffer();
  const withBuffer = (use) => {
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    use();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  };
  gpu.bind(target);
  withBuffer(() => {
    gl.bufferData(gl.PIXEL_PACK_BUFFER, values.byteLength, gl.STREAM_READ);
    gl.readPixels(x, y, 1, 1, gl.RGBA, gl.FLOAT, 0);
  });
  await gpu.fence().wait();
  withBuffer(() => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, values));
  gl.deleteBuffer(buffer);
  return values;
}
