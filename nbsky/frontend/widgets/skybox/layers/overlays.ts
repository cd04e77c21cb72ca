// A skybox's layers in one page: their numbers, their brush, their legend and their controls. painter.ts draws them.

import type { View } from "../../../runtime/view";
import type { Skybox } from "../skybox";
import { Brush } from "./brush";
import { layerControls } from "./controls";
import type { Description } from "./description";
import { showLegend } from "./legend";
import { type Numbers, unpackNumbers } from "./numbers";

export class Overlays {
  readonly brush: Brush;
  /** By the id of their bytes. They outlast a painter, and the pointer reads them. */
  #numbers = new Map<string, { loading: Promise<unknown>; numbers?: Numbers; error?: Error }>();

  constructor(readonly skybox: Skybox) {
    this.brush = new Brush(skybox);
  }

  /** Returns the rows of controls. */
  attach(view: View) {
    this.brush.attach(view);
    showLegend(this, view);
    return layerControls(this.skybox, view);
  }

  /** A layer's numbers, if they have loaded. A painter passes `onLoad`, and is thrown any failure. */
  numbersOf(layer: Description, onLoad?: () => void) {
    let entry = this.#numbers.get(layer.source);
    if (!onLoad || entry?.numbers) return entry?.numbers;
    if (entry?.error) throw entry.error;
    if (!entry) {
      const loading = unpackNumbers(this.skybox.host, layer).then(
        (numbers) => (entry!.numbers = numbers),
        (error: Error) => (entry!.error = error),
      );
      this.#numbers.set(layer.source, (entry = { loading }));
    }
    void entry.loading.then(onLoad);
    return undefined;
  }

  /** Let go of all but those of these layers and of the present ones. */
  forgetNumbers(layers: Description[]) {
    const wanted = [...layers, ...this.skybox.state.values._layers].map(({ source }) => source);
    for (const source of this.#numbers.keys()) if (!wanted.includes(source)) this.#numbers.delete(source);
  }
}
