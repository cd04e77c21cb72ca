// Over the picture: the value under the pointer, a graph along its row, and the pinned pixel.

import type { View } from "../../runtime/view";
import { div, element, update } from "../../platform/dom";
import { clamp } from "../../platform/numbers";
import { NEVER } from "../code/rewriting";
import type { Inspector } from "../inspector";
import { type Painter, pixelAt } from "../painter";
import { numberText, valueText } from "../scale";
import { colorsFor, extentOf, plot, prepared } from "./graph";

/** In CSS pixels: the most that the graph takes, its margin, and how near the pin a click takes it away. */
const [GRAPH, MARGIN, NEAR] = [96, 8, 8];

export class Overlay {
  #graph = element("canvas", { className: "nbsky-row-graph", role: "img", ariaLabel: "The value along this row" });
  #row = div("nbsky-row-line");
  #pin = div("nbsky-pin");
  #value = element("output", { className: "nbsky-pointed", ariaLabel: "The value at the pointer" });
  #element = div("nbsky-overlay", this.#row, this.#graph, this.#pin, this.#value);

  constructor(
    readonly inspector: Inspector,
    readonly view: View,
    readonly panes: number,
  ) {
    const locate = (event: MouseEvent) => {
      const [x, y] = view.locate(event);
      return x >= 0 && x * panes < 1 && y >= 0 && y < 1 ? [x * panes, y] : undefined;
    };
    const point = (pointer?: number[]) => {
      inspector.pointer = pointer;
      void inspector.painter?.rowReading.request(true);
      if (inspector.isOpen) this.show();
    };
    view.on("pointermove", (event) => point(locate(event)));
    view.on("pointerdown", (event) => point(locate(event)));
    view.on("pointerleave", () => point());
    view.on("click", (event) => {
      const [place, { pin }] = [locate(event), inspector.watch];
      if (!inspector.isOpen || !place) return;
      const gap = pin ? Math.hypot((place[0] - pin[0]) * this.#width, (place[1] - pin[1]) * view.size.height) : NEAR;
      inspector.change({ pin: gap < NEAR ? undefined : place });
    });
    this.#element.style.width = `${100 / panes}%`;
    view.element.append(this.#element);
  }

  get #width() {
    return this.view.size.width / this.panes;
  }

  show() {
    const { painter, pointer, watch, isOpen } = this.inspector;
    const place = pointer ?? watch.pin;
    const size = painter?.values?.target;
    update(this.#element, "hidden", !isOpen);
    update(this.#pin, "hidden", !watch.pin);
    if (watch.pin) Object.assign(this.#pin.style, { left: `${100 * watch.pin[0]}%`, top: `${100 * watch.pin[1]}%` });
    const hasRow = Boolean(place && size && painter.row);
    update(this.#value, "hidden", !hasRow);
    for (const part of [this.#row, this.#graph]) update(part, "hidden", !hasRow || !pointer);
    if (!hasRow) return;

    const { values, row } = painter!;
    const [x] = pixelAt(place!, size!);
    const parts = Array.from({ length: values!.shape.rows }, (_, part) => row!.pixels[4 * x + part]);
    const text = parts[0] === NEVER ? "never gets here" : valueText(parts, values!.shape.scalar);
    this.#value.replaceChildren(element("b", {}, text), element("small", {}, `pixel (${x}, ${row!.y})`));
    const [left, top] = [place![0] * this.#width, place![1] * this.view.size.height];
    const { offsetWidth, offsetHeight } = this.#value;
    const across = clamp(left - offsetWidth / 2, 2, Math.max(2, this.#width - offsetWidth - 2));
    this.#value.style.translate = `${across}px ${top < offsetHeight + 16 ? top + 22 : top - offsetHeight - 12}px`;
    this.#row.style.top = `${100 * (1 - (row!.y + 0.5) / size!.height)}%`;
    if (pointer) this.#drawGraph(painter!, left, pointer[1] > 0.62);
  }

  /** It keeps to the side of the picture that the pointer is not on. */
  #drawGraph({ row, showing, values }: Painter, pointer: number, isAbove: boolean) {
    const [width, height] = [this.#width, Math.min(GRAPH, Math.round(0.33 * this.view.size.height))];
    const { pixels } = row!;
    const valuesOf = (part: number) =>
      Array.from({ length: pixels.length / 4 }, (_, x) => (pixels[4 * x] === NEVER ? NaN : pixels[4 * x + part]));
    const series = showing!.parts.map(valuesOf);
    const [low, high] =
      this.inspector.watch.range && showing!.kind !== "arrows" ? this.inspector.watch.range : extentOf(series);
    const heightOf = (value: number) =>
      clamp(MARGIN + ((high - value) / (high - low)) * (height - 2 * MARGIN), -1, height + 1);
    Object.assign(this.#graph.style, { height: `${height}px`, top: isAbove ? "0" : `calc(100% - ${height}px)` });
    const context = prepared(this.#graph, width, height);
    context.fillStyle = "rgb(255 255 255 / 35%)";
    context.fillRect(Math.floor(pointer), 0, 1, height);
    if (low <= 0 && high >= 0) context.fillRect(0, Math.floor(heightOf(0)), width, 1);
    context.lineWidth = 1.6;
    plot(context, series, colorsFor(series.length, "#fff"), width, heightOf);
    if (!(low < high)) return;
    Object.assign(context, { font: "11px system-ui, sans-serif", fillStyle: "#c9cfdd", textBaseline: "middle" });
    const scalar = values!.shape.scalar === "float" ? "float" : "int";
    for (const end of [low, high]) context.fillText(numberText(end, scalar, 3), 5, heightOf(end));
  }
}
