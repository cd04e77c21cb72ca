// What a view says of its layers: their legends, and their values under the pointer.

import type { View } from "../../../runtime/view";
import { div, span, update } from "../../../platform/dom";
import { type Description, nameOf, rangeOf, type Tuning } from "./description";
import { MISSING } from "./numbers";
import type { Overlays } from "./overlays";
import { directionAt, lensOf, texelAt } from "./place";

/** More would hide the sky. The pointer names any other. */
const MAX_LISTED = 12;

const colorAt = ({ colors }: Description, index: number) => `#${colors.slice(8 * index, 8 * index + 8)}`;

/** With enough digits to tell values apart over a range. */
export function written(value: number, [low, high]: number[], digits = 4) {
  const extra = Math.log10(Math.abs(value) / (Math.abs(high - low) || Math.abs(value)));
  if (Number.isInteger(value) && Math.abs(value) < 1e9) return String(value);
  const rounded = Number(value.toPrecision(Math.min(digits + Math.max(0, Math.ceil(extra)), 15)));
  return Math.abs(rounded) < 1e-4 || (Math.abs(rounded) >= 1e9 && extra < 1) ? rounded.toExponential() : `${rounded}`;
}

function swatch(color: string) {
  const made = span("nbsky-key-color");
  made.style.background = color;
  return made;
}

function keyOf(layer: Description, tuning: Tuning) {
  if (layer.kind === "values") {
    const [bar, range] = [div("nbsky-scale"), rangeOf(layer, tuning)];
    const stops = Array.from({ length: 256 }, (_, at) => colorAt(layer, at));
    bar.style.background = `linear-gradient(to right, ${stops.join()})`;
    return [bar, div("nbsky-ends", ...range.map((end) => span("", written(end, range, 3))))];
  }
  const all = layer.labels.map(([value, name], at) => ({ text: name || value, color: colorAt(layer, at) }));
  const shown = all.filter(({ color }) => !color.endsWith("00"));
  const entries = shown.slice(0, MAX_LISTED).map(({ text, color }) => span("", swatch(color), text));
  if (shown.length > MAX_LISTED) entries.push(span("", `and ${shown.length - MAX_LISTED} more`));
  return [div("nbsky-entries", ...entries)];
}

export function showLegend(overlays: Overlays, view: View) {
  const { state, drawn } = overlays.skybox;
  const [legend, readout] = [div("nbsky-keys"), div("nbsky-pointed")];
  let pointer: number[] | undefined;
  view.element.append(legend, readout);

  const withNumbers = () => state.values._layers.filter(({ id, dtype }) => dtype && state.values._tuning[id].visible);
  const list = () => {
    const { _tuning: tunings } = state.values;
    const title = ({ name }: Description) => (name ? [div("nbsky-title", name)] : []);
    legend.replaceChildren(
      ...withNumbers().map((layer) => div("", ...title(layer), ...keyOf(layer, tunings[layer.id]))),
    );
  };
  state.follow(["_layers", "_tuning"], list, view.signal);

  const valueOf = (layer: Description) => {
    const direction = pointer && directionAt(lensOf(state.values, view), pointer);
    const value = overlays.numbersOf(layer)?.[(direction && texelAt(layer, direction)) ?? -1];
    if (value === undefined) return undefined;
    if (layer.kind === "values") return value === MISSING ? "missing" : written(value + layer.offset, layer.extent);
    const [label, name] = layer.labels[value] ?? ["missing"];
    return name ? `${name} (${label})` : label;
  };
  const read = () => {
    const layers = withNumbers();
    const lines = layers.flatMap((layer) => {
      const [value, isNamed] = [valueOf(layer), layer.name || layers.length > 1];
      return value === undefined ? [] : isNamed ? `${nameOf(layer, state.values._layers)}: ${value}` : value;
    });
    update(readout, "textContent", lines.join("\n"));
    if (!pointer || !lines.length) return;
    // On the side of the pointer that has room.
    const [x, y] = pointer.map((share) => (share > 0.7 ? "calc(-100% - 8px)" : "14px"));
    Object.assign(readout.style, { left: `${100 * pointer[0]}%`, top: `${100 * pointer[1]}%`, translate: `${x} ${y}` });
  };
  const point = (event?: PointerEvent) => {
    pointer = event && view.locate(event);
    read();
  };
  view.on("pointermove", point);
  view.on("pointerdown", point);
  view.on("pointerleave", ({ pointerType }) => pointerType === "touch" || point()); // A tap's stays to be read.
  drawn.add(() => pointer && read(), view.signal);
}
