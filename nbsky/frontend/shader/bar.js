// The row under the picture: play, step, reset, time, the buffer to show, and the pixel under the pointer.

import { element, iconButton } from "../stage/dom.js";
import { stageLabel } from "./editor/errors.js";
import { pairOf, parseShow } from "./showing.js";
import { Tabs } from "./tabs.js";

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8.5 5v14M15.5 5v14",
  step: "M6 5.5v13l9-6.5zM19 5v14",
  reset: "M4.5 4v5.5H10M5 9.5A7.7 7.7 0 1 1 5.3 15.5",
  pair: "M3 7h7v10H3zM14 7h7v10h-7z",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
};
/** The seconds that the time slider spans at first. It doubles whenever the clock passes its end. */
const FIRST_SPAN = 30;

/** Changing a text node to what it says already would still repaint it. */
function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A float in about six characters. */
function brief(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "Inf");
  if (size && (size < 0.001 || size >= 1e6)) return value.toExponential(1);
  return value.toFixed(size < 100 ? 3 : size < 1e4 ? 1 : 0);
}

/** The shader's transport and read-outs. They work in the page alone. */
export class Bar {
  element = element("div", "nbsky-bar");
  #time = element("span", "nbsky-time");
  #frame = element("span", "nbsky-frame");
  #scrubber = Object.assign(element("input"), {
    type: "range",
    min: 0,
    max: FIRST_SPAN,
    step: "any",
    value: 0,
    ariaLabel: "Time",
  });
  #readout = element("span", "nbsky-readout");
  #swatch = element("i");
  #values = element("span");
  #second = null;

  /** @param {import("./shader.js").default} stage The shader. */
  constructor(stage) {
    this.stage = stage;
    const toggle = (trait) => () => stage.adjust(trait, !stage.get(trait));
    const show = (name, pair) => stage.adjust("show", pair && name !== "image" ? pairOf(name) : name);
    const shown = () => parseShow(stage.get("show"));
    this.play = iconButton("Pause", ICONS.pause, toggle("paused"));
    this.pair = iconButton("Show both targets", ICONS.pair, () => show(shown().name, !shown().pair));
    this.edit = iconButton("Edit the code", ICONS.code, toggle("editor"));
    this.tabs = new Tabs("nbsky-shown", "Show", (name) => show(name, shown().pair));
    this.#scrubber.addEventListener("input", () => stage.scrub(this.#scrubber.valueAsNumber));
    this.#readout.append(this.#values, this.#swatch);

    this.transport = element("div", "nbsky-transport");
    const step = iconButton("Step one frame", ICONS.step, () => stage.stepOnce());
    const reset = iconButton("Reset", ICONS.reset, () => stage.restart());
    this.transport.append(this.play, step, reset, this.#time, this.#scrubber, this.#frame);
    const inspection = element("div", "nbsky-inspection");
    inspection.append(this.#readout, this.tabs.element, this.pair, this.edit);
    this.element.append(this.transport, inspection);
    // Arrow keys and the space bar are for the focused control.
    this.element.dataset.lmSuppressShortcuts = "true";
    for (const type of ["keydown", "mousedown"])
      this.element.addEventListener(type, (event) => event.stopPropagation());
  }

  /** Follow the traits. */
  refresh() {
    const { stage } = this;
    const paused = stage.get("paused");
    this.element.hidden = !stage.get("controls");
    this.play.title = this.play.ariaLabel = paused ? "Play" : "Pause";
    this.play.querySelector("path").setAttribute("d", paused ? ICONS.play : ICONS.pause);
    this.edit.ariaPressed = String(stage.get("editor"));

    const names = stage.get("_program").passes.map((pass) => pass.name);
    const { name, pair } = parseShow(stage.get("show"));
    const choice = (value) => ({
      value,
      text: value === "image" ? "Image" : value.replace(/^BUFFER_|(?<=^D)OUBLE_BUFFER_/, ""),
      title: `Show ${stageLabel(value)}`,
    });
    this.tabs.show(names.map(choice), name);
    this.tabs.element.hidden = this.pair.hidden = names.length === 1;
    this.pair.disabled = name === "image";
    this.pair.ariaPressed = String(pair);
    this.#second = null;
    this.follow();
  }

  /** Follow the clock and the pointer. */
  follow() {
    const { pipeline, player, probe } = this.stage;
    if (this.element.hidden || !player?.clock) return;
    const moving = pipeline.animated && !this.stage.get("paused");
    if (probe.reading) {
      const { x, y, values } = probe.reading;
      say(this.#values, `(${x}, ${y})  ${[...values].map(brief).join("  ")}`);
      this.#swatch.style.background = `rgb(${[...values.subarray(0, 3)].map((part) => Math.min(Math.max(part || 0, 0), 1) * 255)})`;
    }
    const wasReading = !this.#swatch.hidden;
    this.#swatch.toggleAttribute("hidden", !probe.reading);

    const pointerLeft = wasReading && !probe.reading;
    const { time, frame, rate } = player.clock;
    // Without a GPU, repainting the bar costs as much as a frame. So while playing it ticks as a video player's does.
    if (moving && !pointerLeft && this.#second === Math.floor(time)) return;
    this.#second = Math.floor(time);
    const speed = moving ? `  ·  ${rate.toFixed(rate < 10 ? 1 : 0)} fps` : "";
    if (!probe.reading) say(this.#values, `${pipeline.width} × ${pipeline.height}${speed}`);
    say(this.#time, `${moving ? this.#second : time.toFixed(2)} s`);
    say(this.#frame, `frame ${frame}`);
    this.transport.classList.toggle("nbsky-timeless", !pipeline.animated);
    // The span never shrinks under the pointer.
    const span = FIRST_SPAN * 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(time, 1) / FIRST_SPAN)));
    if (span > this.#scrubber.max || (!frame && !this.#scrubber.matches(":active"))) this.#scrubber.max = span;
    this.#scrubber.value = time;
    this.#scrubber.style.setProperty("--nbsky-played", `${(100 * time) / this.#scrubber.max}%`);
  }
}
