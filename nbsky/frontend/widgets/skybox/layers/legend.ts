// What a view says of its layers: their legends, and their values under the pointer.

import type { View } from "../../../runtime/view";
import { div, span, update } from "../../../platform/dom";
import type { Legend } from "../../../ui/legends";
import { type Description, nameOf, rangeOf, type Tuning } from "./description";
import { MISSING } from "./numbers";
import type { Overlays } from "./overlays";
import { directionAt, texelAt } from "./place";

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

function legendOf(layer: Description, tuning: Tuning): Legend {
  const title = layer.name;
  if (layer.kind === "values") {
    const range = rangeOf(layer, tuning);
    const ends = range.map(
      (end, at) => (layer.beyond[at] && range[0] < range[1] ? ["\u2264 ", "\u2265 "][at] : "") + written(end, range, 3),
    );
    return { title, scale: { colors: Array.from({ length: 256 }, (_, at) => colorAt(layer, at)), ends } };
  }
  const all = layer.labels.map(([value, name], at) => ({ text: name || value, color: colorAt(layer, at) }));
  const shown = all.filter(({ color }) => !color.endsWith("00"));
  const more = shown.length > MAX_LISTED ? [{ text: `and ${shown.length - MAX_LISTED} more` }] : [];
  return { title, entries: [...shown.slice(0, MAX_LISTED), ...more] };
}

const withNumbers = ({ layers, skybox }: Overlays) =>
  layers.filter(({ id, colors }) => colors !== undefined && skybox.state.values._tuning[id].visible);

export const legendsOf = (overlays: Overlays) =>
  withNumbers(overlays).map((layer) => legendOf(layer, overlays.skybox.state.values._tuning[layer.id]));

function elementOf({ title, scale, entries = [] }: Legend) {
  const heading = title ? [div("nbsky-title", title)] : [];
  const listed = entries.map(({ text, color }) => span("", ...(color ? [swatch(color)] : []), text));
  if (!scale) return div("", ...heading, div("nbsky-entries", ...listed));
  const bar = div("nbsky-scale");
  bar.style.background = `linear-gradient(to right, ${scale.colors})`;
  return div("", ...heading, bar, div("nbsky-ends", ...scale.ends.map((end) => span("", end))));
}

export function showLegend(overlays: Overlays, view: View) {
  const { state, drawn } = overlays.skybox;
  const [legend, readout] = [div("nbsky-keys"), div("nbsky-pointed")];
  let pointer: number[] | undefined;
  view.element.append(legend, readout);

  const labelCounts = () => overlays.layers.map(({ labels }) => labels?.length).join();
  let listed = "";
  const list = () => {
    listed = labelCounts();
    legend.replaceChildren(...legendsOf(overlays).map(elementOf));
  };
  drawn.add(() => listed === labelCounts() || list(), view.signal);
  state.follow(["_layers", "_tuning"], list, view.signal);

  const valueOf = (layer: Description) => {
    const direction = pointer && directionAt(overlays.skybox.lens(view.size), pointer);
    const value = overlays.drawn.get(layer.id)?.numbers?.[(direction && texelAt(layer, direction)) ?? -1];
    if (value === undefined) return undefined;
    if (layer.kind === "values") return value === MISSING ? "missing" : written(value + layer.offset, layer.extent);
    const [label, name] = layer.labels[value] ?? ["missing"];
    return name ? `${name} (${label})` : label;
  };
  const read = () => {
    const layers = withNumbers(overlays);
    const lines = layers.flatMap((layer) => {
      const [value, isNamed] = [valueOf(layer), layer.name || layers.length > 1];
      return value === undefined ? [] : isNamed ? `${nameOf(layer, overlays.layers)}: ${value}` : value;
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
