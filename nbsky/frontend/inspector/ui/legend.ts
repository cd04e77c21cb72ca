// What the colours mean. Its ends can be typed over, which pins the range.

import { div, element, iconButton, span, update } from "../../platform/dom";
import type { Inspector } from "../inspector";
import { gradientOf, mapOf } from "../scale";

const LOCK = "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3";
const KEYS = { nan: "NaN", infinite: "\u00b1\u221e", never: "never gets here" };

export class Legend {
  #ends = ["Lowest value", "Highest value"].map((ariaLabel) => element("input", { ariaLabel, inputMode: "decimal" }));
  #zero = span("nbsky-ramp-zero", "0");
  #bar = div("nbsky-ramp", this.#zero);
  #lock = iconButton("Pin the range", LOCK, () => {
    const { inspector } = this;
    inspector.change({ range: inspector.watch.range ? undefined : inspector.painter?.range });
  });
  #keys = Object.entries(KEYS).map(([kind, text]) => span(`nbsky-key nbsky-key-${kind}`, element("i"), text));
  #drawn = "";
  readonly element = div("nbsky-legend", ...this.#keys, div("", this.#ends[0], this.#bar, this.#ends[1], this.#lock));

  constructor(readonly inspector: Inspector) {
    for (const input of this.#ends) {
      input.onchange = () => {
        const [low, high] = this.#ends.map(({ value }) => parseFloat(value.replace("\u2212", "-").replace(",", ".")));
        const isRange = low !== high && Math.abs(high - low) < 3e38;
        if (isRange) inspector.change({ range: [Math.min(low, high), Math.max(low, high)] });
        this.show(true);
      };
    }
  }

  /** An end that is being typed is left alone, unless it is `done`. */
  show(done = false) {
    const { painter, watch } = this.inspector;
    update(this.element, "hidden", !painter?.values || !painter.survey);
    if (this.element.hidden) return;
    const { range, survey, showing } = painter!;
    const text = (end: number) =>
      end && (Math.abs(end) < 1e-3 || Math.abs(end) >= 1e6) ? end.toExponential() : String(end);
    this.#ends.forEach((input, at) => (done || !input.matches(":focus")) && update(input, "value", text(range[at])));
    for (const input of this.#ends) update(input.style, "minWidth", `calc(${input.value.length}ch + 16px)`);
    update(this.#lock, "ariaPressed", String(Boolean(watch.range)));
    Object.keys(KEYS).forEach((kind, at) => update(this.#keys[at], "hidden", !survey![kind as "nan"]));

    if (this.#drawn === String([range, showing!.kind, showing!.parts])) return;
    this.#drawn = String([range, showing!.kind, showing!.parts]);
    const { zero } = mapOf(range);
    const ramp = (stops: string[]) => `linear-gradient(to right, ${stops})`;
    const channels = ["#f00", "#0f0", "#00f"].slice(0, showing!.parts.length);
    const band = (color: string, at: number) =>
      `${ramp(["#000", color])} 0 ${(100 * at) / (channels.length - 1)}% / 100% ${101 / channels.length}% no-repeat`;
    this.#bar.style.background = showing!.kind === "colors" ? channels.map(band).join() : ramp(gradientOf(range));
    update(this.#zero, "hidden", zero === undefined);
    this.#zero.style.color = showing!.kind === "colors" ? "#fff" : "#111";
    this.#zero.style.left = `${100 * (zero ?? 0)}%`;
  }
}
