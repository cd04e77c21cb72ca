// A picture split into captioned panes, side by side.

import { addStyle, element } from "../../stage/dom.js";
import { Stage } from "../../stage/stage.js";
import css from "./panes.css";

/** The base of the teaching widgets. */
export class Panes extends Stage {
  /** One for each pane, from the left. */
  captions = [];
  #frames = new WeakMap();

  /**
   * Hook: `edges(width, height)` gives where the panes begin and end, from 0 to 1. By default they are equal.
   * @returns {number[]} One more than there are panes.
   */
  edges() {
    return [0, ...this.captions.map((_, i) => (i + 1) / this.captions.length)];
  }

  /** @param {import("../../stage/view.js").View} view Gets the captions. */
  attach(view) {
    addStyle(css);
    const frames = this.captions.map((text) => {
      const frame = element("div", "nbsky-pane");
      frame.append(element("span", "", text));
      return frame;
    });
    view.host.append(...frames);
    this.#frames.set(view, frames);
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface What is about to be drawn on.
   * @param {import("../../stage/view.js").View} [view] Its captions move to fit.
   * @returns {import("../../gpu/gpu.js").Rect[]} The panes.
   */
  panes({ width, height }, view) {
    const edges = this.edges(width, height);
    this.#frames
      .get(view)
      ?.forEach(({ style }, i) => (style.inset = `0 ${100 - 100 * edges[i + 1]}% 0 ${100 * edges[i]}%`));
    const cuts = edges.map((edge) => Math.round(edge * width));
    return this.captions.map((_, i) => ({ x: cuts[i], y: 0, width: Math.max(1, cuts[i + 1] - cuts[i]), height }));
  }

  /**
   * @param {import("../../stage/view.js").View} view Where the pointer is.
   * @param {PointerEvent} event Its event.
   * @param {number} [pane] The pane to measure in, if not the one under the pointer.
   * @returns {{pane: number, x: number, y: number}} From 0 to 1 across the pane, from the bottom left.
   */
  locate(view, event, pane) {
    const [x, y] = view.locate(event);
    const edges = this.edges(view.size.width, view.size.height);
    pane ??= edges.slice(1, -1).filter((edge) => edge <= x).length;
    return { pane, x: (x - edges[pane]) / (edges[pane + 1] - edges[pane]), y: 1 - y };
  }
}
