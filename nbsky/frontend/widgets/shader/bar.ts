// The row under the picture: play, step, reset, time, the buffer to show, and the pixel under the pointer.

import { stageLabel } from "../../glsl/errors";
import { Choices, setRange } from "../../ui/controls";
import { div, element, iconButton, setIcon, span, TRANSPORT, update } from "../../platform/dom";
import { clamp } from "../../platform/numbers";
import { parseShow, showOf } from "./pair";
import type { Shader } from "./shader";

const ICONS = {
  ...TRANSPORT,
  pair: "M3 7h7v10H3zM14 7h7v10h-7z",
  wireframe: "M12 3l9 17H3zM7.5 11.5h9L12 20z",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
};
/** The seconds that the time slider spans at first. It doubles whenever the clock passes its end. */
const FIRST_SPAN = 30;

/** A float in about six characters. */
function brief(value: number) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "Inf");
  if (size && (size < 0.001 || size >= 1e6)) return value.toExponential(1);
  return value.toFixed(size < 100 ? 3 : size < 1e4 ? 1 : 0);
}

export class Bar {
  #play = iconButton("Pause", ICONS.pause, () => this.#playOrPause());
  #edit = iconButton("Edit the code", ICONS.code, () => this.#toggle("editor"));
  #wireframe = iconButton("Wireframe", ICONS.wireframe, () => this.#toggle("wireframe"));
  #pair = iconButton("Show both targets", ICONS.pair, () => this.#show(this.#shown.name, !this.#shown.pair));
  #buffers = new Choices("nbsky-choices", "Show", (name) => this.#show(name, this.#shown.pair));
  #scrubber = element("input", { type: "range", min: "0", max: String(FIRST_SPAN), step: "any", ariaLabel: "Time" });
  #time = span("nbsky-time");
  #frame = span("nbsky-frame");
  #values = span("");
  #swatch = element("i", { hidden: true });
  #step = iconButton("Step one frame", ICONS.step, () => this.#pauseAnd({ name: "step", frames: 1 }));
  #reset = iconButton("Reset", ICONS.reset, () => this.#command({ name: "reset" }));
  #transport = div("nbsky-transport", this.#play, this.#step, this.#reset, this.#time, this.#scrubber, this.#frame);
  #readout = span("nbsky-readout", this.#values, this.#swatch);
  #instruments = div("", this.#readout, this.#buffers.element, this.#pair, this.#wireframe, this.#edit);
  readonly element = div("nbsky-bar", this.#transport, this.#instruments);
  /** The whole second that the bar shows. */
  #second?: number;

  constructor(
    readonly shader: Shader,
    signal: AbortSignal,
  ) {
    this.#scrubber.oninput = () => {
      shader.frames.commands.drop("seek");
      this.#pauseAnd({ name: "seek", seconds: this.#scrubber.valueAsNumber });
    };
    this.#edit.before(shader.inspection.button(signal, { editor: true }));
    setRange(this.#scrubber, 0);
    shader.state.changed.add(() => this.#followTraits(), signal);
    shader.autoplay.changed.add(() => this.#followTraits(), signal);
    shader.progressed.add(() => this.#followClock(), signal);
    this.#followTraits();
  }

  get #shown() {
    return parseShow(this.shader.state.values.show);
  }

  get #paused() {
    return this.shader.state.values.paused || this.shader.autoplay.waiting;
  }

  #playOrPause() {
    const paused = !this.#paused;
    if (!paused) this.shader.autoplay.play();
    this.shader.state.set({ paused });
  }

  #show(name: string, pair: boolean) {
    this.shader.state.set({ show: showOf(name, pair) });
  }

  #toggle(trait: "editor" | "wireframe") {
    this.shader.state.set({ [trait]: !this.shader.state.values[trait] });
  }

  #command(command: { name: string }) {
    if (command.name !== "step") this.shader.frames.interrupt();
    this.shader.frames.enqueue(command);
  }

  #pauseAnd(command: { name: string; frames?: number; seconds?: number }) {
    this.shader.state.set({ paused: true });
    this.#command(command);
  }

  #followTraits() {
    const { controls, editor, wireframe, _primitive: primitive } = this.shader.state.values;
    const { name, pair } = this.#shown;
    const names = this.shader.program.passes.map((pass) => pass.name);
    const short = (value: string) => (value === "image" ? "Image" : value.replace(/^BUFFER_|(?<=^D)OUBLE_BUFFER_/, ""));
    this.element.hidden = !controls;
    setIcon(this.#play, this.#paused ? "Play" : "Pause", this.#paused ? ICONS.play : ICONS.pause);
    this.#edit.ariaPressed = String(editor);
    Object.assign(this.#wireframe, { hidden: primitive !== "triangles", ariaPressed: String(wireframe) });
    const choice = (value: string) => ({ value, text: short(value), title: `Show ${stageLabel(value)}` });
    this.#buffers.show(names.map(choice), name);
    this.#buffers.element.hidden = this.#pair.hidden = names.length === 1;
    this.#pair.disabled = name === "image";
    this.#pair.ariaPressed = String(pair);
    this.#second = undefined;
    this.#followClock();
  }

  #followClock() {
    const { player, probe } = this.shader;
    if (this.element.hidden || !player?.clock) return;
    const { animated, size } = player.pipeline;
    const { time, frame, rate } = player.clock;
    const { reading } = probe;
    if (reading) {
      update(this.#values, "textContent", `(${reading.x}, ${reading.y})  ${reading.values.map(brief).join("  ")}`);
      this.#swatch.style.background = `rgb(${reading.values.slice(0, 3).map((part) => clamp(part || 0, 0, 1) * 255)})`;
    } else if (!this.#swatch.hidden) {
      this.#second = undefined;
    }
    update(this.#swatch, "hidden", !reading);

    // While playing, it ticks as a video player's does: faster digits cannot be read.
    const moving = animated && !this.#paused;
    if (moving && this.#second === Math.floor(time)) return;
    this.#second = Math.floor(time);
    const speed = moving ? `  ·  ${rate.toFixed(rate < 10 ? 1 : 0)} fps` : "";
    if (!reading) update(this.#values, "textContent", `${size.width} × ${size.height}${speed}`);
    update(this.#time, "textContent", `${moving ? this.#second : time.toFixed(2)} s`);
    update(this.#frame, "textContent", `frame ${frame}`);
    this.#transport.classList.toggle("nbsky-timeless", !animated);
    // The span never shrinks under the pointer.
    const end = FIRST_SPAN * 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(time, 1) / FIRST_SPAN)));
    const mayShrink = !frame && !this.#scrubber.matches(":active");
    if (mayShrink || end > Number(this.#scrubber.max)) update(this.#scrubber, "max", String(end));
    setRange(this.#scrubber, time);
  }
}
