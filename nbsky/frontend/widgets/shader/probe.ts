// The float values of the pixel under the pointer.

import type { WebGLRenderTarget } from "three";
import { createTarget, resized } from "../../gpu/targets";
import type { View } from "../../runtime/view";
import { PAIR_BOXES, pairTargets, parseShow } from "./pair";
import type { Shader } from "./shader";

/** Milliseconds between readings: faster digits cannot be read. */
const INTERVAL = 80;

export class Probe {
  /** Pixels from the bottom left, and RGBA. */
  reading?: { x: number; y: number; values: number[] };
  /** The pointer, 0 to 1 from the top left. */
  #at?: number[];
  #outdated = false;
  #working = false;
  /** The screen holds 8 bits, so the image's one pixel is drawn again into floats. */
  #floats?: WebGLRenderTarget;

  constructor(readonly shader: Shader) {}

  attach(view: View) {
    const point = (at?: number[]) => {
      this.#at = at;
      void this.refresh();
    };
    view.on("pointermove", (event) => point(view.locate(event)));
    view.on("pointerdown", (event) => point(view.locate(event)));
    view.on("pointerleave", () => point());
    view.signal.addEventListener("abort", () => point());
  }

  /** Read again: the pointer or the picture has changed. */
  async refresh() {
    this.#outdated = true;
    if (this.#working || !(this.#at ?? this.reading ?? this.#floats)) return;
    this.#working = true;
    while (this.#outdated) {
      await new Promise((resolve) => setTimeout(resolve, this.reading ? INTERVAL : 0));
      this.#outdated = false;
      this.reading = await this.#read().catch(({ name, message }: Error) => {
        // Any other error is that of a lost context.
        const text = name === "SecurityError" && `nbsky cannot give a pixel's values: ${message}`;
        if (text) this.shader.messages.set("probe", [{ text, warning: true }]);
        return undefined;
      });
      this.shader.progressed.call();
    }
    this.#working = false;
    if (!this.#at) this.dispose();
  }

  async #read() {
    const { player, state } = this.shader;
    if (!this.#at || !player?.pipeline.inputs || !state.values.controls) return undefined;
    const { pipeline } = player;
    const { name, pair } = parseShow(state.values.show);
    const buffer = pipeline.buffers.get(name);
    let [u, v] = [this.#at[0], 1 - this.#at[1]];
    let target = buffer?.pair.read;
    if (buffer && pair) {
      const index = u < 0.5 ? 0 : 1;
      const box = PAIR_BOXES[index];
      [u, v, target] = [(u - box.x) / box.side, (v - box.y) / box.side, pairTargets(buffer)[index]];
    }
    if (!(u >= 0 && u < 1 && v > 0 && v <= 1)) return undefined;
    // A pointer is at the top left of its pixel.
    const { width, height } = target ?? pipeline.size;
    const [x, y] = [Math.floor(u * width + 1e-3), Math.ceil(v * height - 1e-3) - 1];
    const pixel = { x, y, width: 1, height: 1 };
    if (!target) {
      target = this.#floats = resized(this.#floats, pipeline.size, (size) => createTarget(size, { format: "rgba32f" }));
      pipeline.gpu.clear(target, [0, 0, 0, 0], { scissor: pixel });
      pipeline.image(target).draw(pixel);
    }
    const values = await pipeline.gpu.read(target, pixel);
    return { x, y, values: [...values].map((value) => (values instanceof Uint8Array ? value / 255 : value)) };
  }

  dispose() {
    this.#floats?.dispose();
    this.#floats = undefined;
  }
}
