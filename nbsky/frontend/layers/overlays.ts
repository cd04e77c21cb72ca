// The entry of a bundle that a skybox loads when it needs it: layers, guides, dragged markers and picking.

import type { PainterContext } from "../runtime/painter";
import type { View } from "../runtime/view";
import { element } from "../ui/dom";
import type { Skybox } from "../widgets/skybox/skybox";
import { Brush } from "./brush";
import { showControls } from "./controls";
import type { Description } from "./description";
import styles from "./layers.css";
import { showLegend } from "./legend";
import { type Numbers, unpackNumbers } from "./numbers";
import { OverlayPainter } from "./painter";
import { dragMarkers, reportHits } from "./picking";

/** One skybox's, in one page. */
export class Overlays {
  readonly brush: Brush;
  /** By the id of their bytes. They outlast a painter, and the pointer reads them. */
  #numbers = new Map<string, { loading: Promise<unknown>; numbers?: Numbers; error?: Error }>();

  constructor(readonly skybox: Skybox) {
    this.brush = new Brush(skybox);
  }

  createPainter(context: PainterContext) {
    return new OverlayPainter(context, this);
  }

  attach(view: View) {
    view.element.append(element("style", {}, styles));
    dragMarkers(this.skybox, view);
    this.brush.attach(view);
    reportHits(this.skybox, view);
    showLegend(this, view);
    showControls(this.skybox, view);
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
