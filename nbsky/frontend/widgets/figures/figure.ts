// A figure of the course: panes to drag in, and live numbers under them.

import type { Matrix4 } from "three";
import { Listeners } from "../../platform/listeners";
import type { PictureTraits } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { div, element } from "../../platform/dom";
import { clamp } from "../../platform/numbers";
import { Panes } from "../panes";
import { TURN_KEYS } from "../skybox/input";
import { wrap } from "../../scene/lens";

/** Degrees for a drag of the picture's whole height, and for one press of an arrow key. */
const DRAG = 90;
const NUDGE = 5;

/** The traits that a drag turns, the range of the pitch, and whether the eye circles the scene or turns on the spot. */
export interface Steering<Traits> {
  yaw: keyof Traits;
  pitch: keyof Traits;
  range: [number, number];
  orbits?: boolean;
}

const brief = (number: number) =>
  Math.abs(number) < 0.005 ? "0" : number.toFixed(2).replace(/\.00$/, "").replace("-", "\u2212");

/** three.js stores a matrix column by column. */
function table([title, numbers]: [string, string[]]) {
  const cell = (text: string) => element("td", { className: text === "0" ? "nbsky-zero" : "" }, text);
  const row = (first: number) => element("tr", {}, ...[0, 4, 8, 12].map((column) => cell(numbers[first + column])));
  return element("table", {}, element("caption", {}, title), ...[0, 1, 2, 3].map(row));
}

/** See teaching/figure.py. */
export abstract class Figure<Traits extends PictureTraits> extends Panes<Traits> {
  /** For each pane. The arrow keys turn the last one's. */
  protected readonly steering: Steering<Traits>[] = [];
  #numbers: [string, [string, string[]][]] = ["", []];
  #reported = new Listeners();

  /** Put a line of facts, and matrices by their titles, under the picture. */
  report(facts: string, matrices: Record<string, Matrix4> = {}) {
    const before = JSON.stringify(this.#numbers);
    this.#numbers = [facts, Object.entries(matrices).map(([title, { elements }]) => [title, elements.map(brief)])];
    if (JSON.stringify(this.#numbers) !== before) this.#reported.call();
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    const numbers = div("nbsky-numbers");
    const show = () => numbers.replaceChildren(div("", this.#numbers[0]), ...this.#numbers[1].map(table));
    this.#reported.add(show, view.signal);
    show();
    if (this.steering.length) this.#steer(view);
    return [view.element, messages, panel.element, numbers];
  }

  #steer(view: View) {
    const turn = ({ yaw, pitch, range }: Steering<Traits>, [right, up]: number[], degrees: number) => {
      const turned = (name: keyof Traits, by: number) => (this.state.values[name] as number) + by * degrees;
      this.state.set({
        [yaw]: wrap(turned(yaw, right)),
        [pitch]: clamp(turned(pitch, up), ...range),
      } as Partial<Traits>);
    };
    let held: { steering: Steering<Traits>; last: PointerEvent } | undefined;
    view.canvas.style.cursor = "grab";
    view.on("pointerdown", (event) => {
      if (event.button) return;
      held = { steering: this.steering[this.locate(view, event).pane], last: event };
      view.canvas.setPointerCapture(event.pointerId);
    });
    view.on("pointermove", (event) => {
      if (event.pointerId !== held?.last.pointerId) return;
      const { steering, last } = held;
      const moved = [(event.clientX - last.clientX) * (steering.orbits ? 1 : -1), event.clientY - last.clientY];
      turn(steering, moved, DRAG / view.size.height);
      held.last = event;
    });
    view.on("lostpointercapture", () => (held = undefined));
    view.on("keydown", ({ key }) => TURN_KEYS[key] && turn(this.steering.at(-1)!, TURN_KEYS[key], NUDGE));
  }
}
