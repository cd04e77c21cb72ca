// A row of controls for each layer.

import type { View } from "../../../runtime/view";
import { type Control, type ControlSpec, Panel } from "../../../ui/controls";
import { div } from "../../../platform/dom";
import type { Skybox } from "../skybox";
import { type Description, nameOf, type Tuning } from "./description";

/** A track over the data's extent, in round steps, of which there are 100 to 1,000. */
function trackOf([low, high]: number[]) {
  const step = Number((10 ** Math.floor(Math.log10((high - low || 1) / 100))).toPrecision(1));
  const on = (value: number, round: (steps: number) => number) => Number((round(value / step) * step).toPrecision(14));
  return { min: on(low, Math.floor), max: on(high > low ? high : low + 1, Math.ceil), step };
}

function controlsOf({ state }: Skybox, layer: Description): Control[] {
  const control = (name: keyof Tuning, spec: ControlSpec, usual?: number) => ({
    ...spec,
    read: () => state.values._tuning[layer.id]?.[name] ?? usual,
    write(value: unknown) {
      const { _tuning: all } = state.values;
      state.set({ _tuning: { ...all, [layer.id]: { ...all[layer.id], [name]: value } } });
    },
  });
  const slider = (name: keyof Tuning, min: number, max: number, step: number, low = 0, high = 1) =>
    control(name, { kind: "slider", label: name.replace("_", " "), min, max, step, low, high });
  const end = (name: keyof Tuning, at: number) =>
    control(name, { kind: "slider", label: name, ...trackOf(layer.extent) }, layer.extent[at]);
  return [
    control("visible", { kind: "checkbox", label: nameOf(layer, state.values._layers) }),
    slider("opacity", 0, 1, 0.01),
    ...(layer.kind === "values" ? [end("vmin", 0), end("vmax", 1)] : []),
    ...(layer.reveal ? [slider("decay", 0.9, 1, 0.001), slider("brush_radius", 0.01, 0.5, 0.005, 0.001, 2)] : []),
  ];
}

export function layerControls(skybox: Skybox, view: View) {
  const { state } = skybox;
  const rows = div("nbsky-layers");
  let panels = new Map<string, Panel>();
  const show = () => {
    const before = panels;
    const panelOf = (id: string) =>
      before.get(id) ??
      new Panel(() =>
        controlsOf(
          skybox,
          state.values._layers.find((layer) => layer.id === id)!,
        ),
      );
    panels = new Map(state.values.controls ? state.values._layers.map(({ id }) => [id, panelOf(id)]) : []);
    // A slider that is taken off the page loses its drag.
    if ([...panels.keys()].join() !== [...before.keys()].join()) {
      rows.replaceChildren(...[...panels.values()].map(({ element }) => element));
    }
    for (const panel of panels.values()) panel.refresh();
  };
  state.follow(["_layers", "_tuning", "controls"], show, view.signal);
  return rows;
}
