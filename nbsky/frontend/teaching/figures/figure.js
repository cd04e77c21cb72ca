// A figure of the course: panes to drag in, and live numbers under them.

import { clamp, wrap } from "../../skybox/lens.js";
import { addStyle, element } from "../../stage/dom.js";
import { Panes } from "../panes/panes.js";
import css from "./figure.css";

/** Degrees for a drag of the picture's whole height, and for one press of an arrow key. */
const DRAG = 90;
const ARROWS = { ArrowLeft: [-5, 0], ArrowRight: [5, 0], ArrowUp: [0, 5], ArrowDown: [0, -5] };

const figure = (number) =>
  Math.abs(number) < 0.005 ? "0" : number.toFixed(2).replace(/\.00$/, "").replace("-", "\u2212");

function table(title, numbers) {
  const made = element("table");
  made.createCaption().textContent = title;
  for (let row = 0; row < 4; row++) {
    // three.js stores a matrix column by column.
    made
      .insertRow()
      .append(
        ...[0, 4, 8, 12].map((column) =>
          element("td", numbers[column + row] === "0" ? "nbsky-zero" : "", numbers[column + row]),
        ),
      );
  }
  return made;
}

/** See teaching/figure.py. */
export class Figure extends Panes {
  #readouts = new Set();
  #shown = { text: "", matrices: [] };

  /**
   * @param {"readout"} part The numbers under the picture.
   * @param {HTMLElement} host Its element.
   * @param {AbortSignal} signal Aborts when that is removed.
   */
  fill(part, host, signal) {
    addStyle(css);
    this.#readouts.add(host);
    signal.addEventListener("abort", () => this.#readouts.delete(host));
    this.#write(host);
  }

  /**
   * Put numbers under the picture.
   * @param {string} text A line of facts.
   * @param {Record<string, object>} [named] three.js matrices, by their titles.
   */
  report(text, named = {}) {
    const matrices = Object.entries(named).map(([title, matrix]) => [title, matrix.toArray().map(figure)]);
    if (JSON.stringify({ text, matrices }) === JSON.stringify(this.#shown)) return;
    this.#shown = { text, matrices };
    this.#readouts.forEach((host) => this.#write(host));
  }

  #write(host) {
    const { text, matrices } = this.#shown;
    host.replaceChildren(element("div", "nbsky-facts", text), ...matrices.map((each) => table(...each)));
  }

  /**
   * Let a drag in each pane turn a pair of traits. The arrow keys turn the last pane's.
   * @param {import("../../stage/view.js").View} view The view.
   * @param {{yaw: string, pitch: string, low: number, high: number, orbits?: boolean}[]} pairs For each pane, the
   *   traits' names, the range of the pitch, and whether the eye circles the scene instead of turning on the spot.
   */
  steer(view, pairs) {
    const turn = ({ yaw, pitch, low, high }, right, up) =>
      this.sync.set({ [yaw]: wrap(this.get(yaw) + right), [pitch]: clamp(this.get(pitch) + up, low, high) });
    let held = null;
    view.canvas.style.cursor = "grab";
    view.on("pointerdown", (event) => {
      if (event.button) return;
      held = { pair: pairs[this.locate(view, event).pane], last: event };
      view.canvas.setPointerCapture(event.pointerId);
    });
    view.on("pointermove", (event) => {
      if (event.pointerId !== held?.last.pointerId) return;
      const { pair, last } = held;
      const scale = DRAG / view.size.height;
      turn(
        pair,
        (event.clientX - last.clientX) * scale * (pair.orbits ? 1 : -1),
        (event.clientY - last.clientY) * scale,
      );
      held.last = event;
    });
    view.on("lostpointercapture", () => (held = null));
    view.on("keydown", ({ key }) => key in ARROWS && turn(pairs.at(-1), ...ARROWS[key]));
  }
}
