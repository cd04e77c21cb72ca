// A picture split into captioned panes, side by side.

import type { Rect, Size } from "../gpu/gpu";
import { type PictureTraits, PictureWidget } from "./base/picture-widget";
import type { View } from "../runtime/view";
import { div, span } from "../platform/dom";

/** The base of the teaching widgets. */
export abstract class Panes<Traits extends PictureTraits> extends PictureWidget<Traits> {
  /** One for each pane, from the left. */
  abstract readonly captions: string[];
  /** The widest that the last pane may be, as a share of the picture, if it is to be square. Otherwise all are equal. */
  protected readonly square?: number;

  /** Where the panes begin and end, from 0 to 1. */
  #edges({ width, height }: Size) {
    if (this.square) return [0, 1 - Math.min(height / width, this.square), 1];
    return [0, ...this.captions.map((_, at) => (at + 1) / this.captions.length)];
  }

  /** The panes of a surface. A view's captions move to fit. */
  panes(size: Size, view?: View): Rect[] {
    const edges = this.#edges(size);
    const frames = view?.element.getElementsByClassName("nbsky-pane");
    return this.captions.map((text, at) => {
      const frame = (frames?.[at] as HTMLElement) ?? view?.element.appendChild(div("nbsky-pane", span("", text)));
      if (frame) frame.style.inset = `0 ${100 - 100 * edges[at + 1]}% 0 ${100 * edges[at]}%`;
      const [x, end] = [edges[at], edges[at + 1]].map((edge) => Math.round(edge * size.width));
      return { x, y: 0, width: Math.max(1, end - x), height: size.height };
    });
  }

  /** The pane under a pointer, and the place in it, 0 to 1 from the bottom left. */
  protected locate(view: View, event: PointerEvent) {
    const [x, y] = view.locate(event);
    const edges = this.#edges(view.size);
    const pane = edges.slice(1, -1).filter((edge) => edge <= x).length;
    return { pane, at: [(x - edges[pane]) / (edges[pane + 1] - edges[pane]), 1 - y] };
  }
}
