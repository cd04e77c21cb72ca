// The page's side of `shader.uniforms`: its values, and the controls that move them. See widgets/shader/uniforms.py.

import { bindControl } from "../stage/controls.js";
import { Sync } from "../stage/sync.js";

const toHex = (color) =>
  `#${color
    .slice(0, 3)
    .map((part) =>
      Math.round(255 * Math.min(Math.max(part, 0), 1))
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;

/** Any CSS colour, by way of a canvas, which gives it back as #rrggbb. */
function fromCss(color) {
  const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle: color });
  return [1, 3, 5].map((at) => parseInt(context.fillStyle.slice(at, at + 2), 16) / 255 || 0);
}

/** The model that has a trait for each of a shader's uniforms. */
export class Uniforms {
  /** Uniforms that broken code no longer declares keep their values, for the last good shader. */
  #known = {};

  /**
   * @param {import("../stage/stage.js").Stage} stage The shader.
   * @param {object} model The Uniforms model.
   */
  constructor(stage, model) {
    Object.assign(this, { stage, model, sync: new Sync(model) });
    stage.listen(model, "change", () => stage.invalidate());
    stage.listen(model, "change:_controls", () => this.#bindAll());
    this.#bindAll();
  }

  /** @returns {Record<string, unknown>} Each uniform's value, by its GLSL name. */
  get values() {
    for (const [name, trait] of Object.entries(this.model.get("_names"))) this.#known[name] = this.model.get(trait);
    return { ...this.#known };
  }

  /** What ends each control's binding. Controls outlive an edit that leaves their declaration alone. */
  #bound = new Map();

  #bindAll() {
    const controls = this.model.get("_controls");
    for (const [ref, binding] of this.#bound) {
      if (ref in controls) continue;
      binding.abort();
      this.#bound.delete(ref);
    }
    for (const [ref, { trait, part }] of Object.entries(controls)) {
      if (this.#bound.has(ref)) continue;
      this.#bound.set(ref, new AbortController());
      const signal = AbortSignal.any([this.#bound.get(ref).signal, this.stage.signal]);
      // One that has been closed already has a successor on its way.
      this.stage.find(ref).then(
        (control) => signal.aborted || this.#bind(control, trait, part, signal),
        () => {},
      );
    }
  }

  /** `part` is null for the whole value, a component's index, or "color". */
  #bind(control, trait, part, signal) {
    const { model, stage } = this;
    const whole = () => model.get(trait);
    const read = () => (part === null ? whole() : part === "color" ? toHex([whole()].flat()) : whole()[part]);
    const merged = (value) =>
      part === null ? value : part === "color" ? whole().toSpliced(0, 3, ...fromCss(value)) : whole().with(part, value);
    const follow = bindControl(control, read, (value) => this.sync.set({ [trait]: merged(value) }), signal);
    stage.listen(model, `change:${trait}`, follow, signal);
    stage.listen(control, "change:min change:max", follow, signal);
  }
}
