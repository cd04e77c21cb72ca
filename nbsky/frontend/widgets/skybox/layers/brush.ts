// The pointer as the reveal brush. Where paint fades, it leaves a trail as it hovers, so that a drag still looks around.
// Paint that lasts takes a tool: with the brush or the eraser chosen, a drag paints. That suits a finger too.

import { Vector3 } from "three";
import type { View } from "../../../runtime/view";
import { iconButton, update } from "../../../platform/dom";
import { RADIAN } from "../../../scene/lens";
import type { Skybox } from "../skybox";
import { Deeds } from "./deeds";
import { directionAt } from "./place";

const ICONS = {
  brush: "M20 4 10.5 13.5M10.5 13.5c-3-1.5-5 1-5 3S4 19.5 3 20c4 1 9 0 7.5-6.5z",
  eraser: "M9 19.5 4 14.5 14 4.5l6.5 6.5-8.5 8.5zM8.5 10l6.5 6.5M9 19.5h11",
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-4",
  clear: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5",
};
/** In radians. Over this, the chord between two points is as good as their arc. */
const LONGEST = 0.15;

/** The points after `from` on the way to `to`. */
function towards(from: Vector3, to: Vector3) {
  const steps = Math.max(1, Math.ceil(from.distanceTo(to) / LONGEST));
  return Array.from({ length: steps }, (_, at) => new Vector3().lerpVectors(from, to, (at + 1) / steps).normalize());
}

export class Brush {
  readonly deeds: Deeds;
  #gesture = 0;

  constructor(readonly skybox: Skybox) {
    this.deeds = new Deeds(skybox);
  }

  /** The ids of the layers that can be painted. */
  get #layers() {
    const { _layers: layers, _tuning: tunings } = this.skybox.state.values;
    return layers.flatMap(({ id, reveal }) => (reveal && tunings[id].visible ? id : []));
  }

  get #tool() {
    return this.#layers.length ? this.skybox.state.values._tool : "";
  }

  #addButtons(view: View) {
    const { state } = this.skybox;
    const tool = (name: "brush" | "eraser", label: string) =>
      iconButton(label, ICONS[name], () => state.set({ _tool: state.values._tool === name ? "" : name }));
    const [brush, eraser] = [tool("brush", "Paint by dragging"), tool("eraser", "Erase by dragging")];
    const act = (action: () => void) => () => {
      action();
      show();
    };
    const undo = iconButton(
      "Undo",
      ICONS.undo,
      act(() => this.deeds.undo(this.#layers)),
    );
    const clear = iconButton(
      "Clear the trail",
      ICONS.clear,
      act(() => this.deeds.add({ layers: this.#layers, gesture: ++this.#gesture })),
    );
    const show = () => {
      const { _painted: painted } = state.values;
      for (const button of [brush, eraser, undo, clear]) update(button, "hidden", !this.#layers.length);
      update(brush, "ariaPressed", String(this.#tool === "brush"));
      update(eraser, "ariaPressed", String(this.#tool === "eraser"));
      const isPython = this.skybox.model.live && this.#layers.some((id) => painted[id]?.undoable);
      update(undo, "disabled", !isPython && !this.deeds.undoable);
      view.element.classList.toggle("nbsky-painting", Boolean(this.#tool));
    };
    view.tools.prepend(brush, eraser, undo, clear);
    state.follow(["_layers", "_tuning", "_tool", "_painted"], show, view.signal);
    view.on("pointerup", show);
    view.on("keydown", (event) => {
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || undo.hidden) return;
      event.preventDefault();
      undo.click();
    });
  }

  attach(view: View) {
    const { state } = this.skybox;
    let isDown = false;
    let pointer: { place: number[]; last?: Vector3 } | undefined;
    this.#addButtons(view);

    const paint = () => {
      const lens = this.skybox.lens(view.size);
      const here = pointer && directionAt(lens, pointer.place);
      if (pointer && here && !pointer.last?.equals(here)) {
        const points = pointer.last ? [pointer.last, ...towards(pointer.last, here)] : [here];
        this.#add(points, (share) => Math.min(lens.angleAt(2 * share) * RADIAN, Math.PI));
      }
      if (pointer) pointer.last = here;
    };
    const follow = (event: PointerEvent) => {
      if (event.target !== view.canvas) return;
      if (this.#tool && event.type === "pointerdown" && !event.button) {
        isDown = view.dragged = true;
        this.#gesture++;
        view.canvas.setPointerCapture(event.pointerId);
        event.stopPropagation(); // It does not turn the camera.
      }
      if (!this.#layers.length || (this.#tool ? !isDown : event.buttons)) return void (pointer = undefined);
      const moves = event.getCoalescedEvents?.() ?? [];
      for (const move of moves.length ? moves : [event]) {
        pointer = { ...pointer, place: view.locate(move) };
        paint();
      }
    };
    const lift = () => ([isDown, pointer] = [false, undefined]);
    const options = { capture: true, signal: view.signal };
    for (const type of ["pointerdown", "pointermove"] as const) view.element.addEventListener(type, follow, options);
    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) view.on(type, lift);
    // The sky may move under a pointer that does not. That leaves a trail, but must not spoil a mask.
    const drift = () => (this.#tool ? pointer && (pointer.last = undefined) : paint());
    state.follow(["yaw", "pitch", "roll", "fov", "projection"], drift, view.signal);
  }

  #add(directions: Vector3[], angleOf: (share: number) => number) {
    const { _tuning: tunings } = this.skybox.state.values;
    const points = directions.map((each) => each.toArray().map((part) => Math.round(part * 1e6) / 1e6));
    for (const id of this.#layers.filter((each) => this.#tool || tunings[each].decay < 1)) {
      const { brush_radius: share, softness } = tunings[id];
      const stroke = { points, radius: angleOf(share), softness, erases: this.#tool === "eraser" };
      this.deeds.add({ layers: [id], gesture: this.#gesture, stroke }, Boolean(this.#tool));
    }
  }
}
