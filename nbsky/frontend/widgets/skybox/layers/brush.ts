// The pointer as the reveal brush. It paints as it hovers, so that a drag still looks around.
// With the brush button pressed only a drag paints, which suits a finger and a careful mask.

import { Vector3 } from "three";
import type { View } from "../../../runtime/view";
import { iconButton, update } from "../../../platform/dom";
import { RADIAN } from "../../../scene/lens";
import type { Skybox } from "../skybox";
import type { Stroke } from "./description";
import { directionAt, lensOf } from "./place";

const BRUSH_ICON = "M20 4 10.5 13.5M10.5 13.5c-3-1.5-5 1-5 3S4 19.5 3 20c4 1 9 0 7.5-6.5z";
const WIPE_ICON = "M4.5 4v5.5H10M5 9.5A7.7 7.7 0 1 1 5.3 15.5";
/** In radians. Over this, the chord between two points is as good as their arc. */
const LONGEST = 0.15;
/** Milliseconds for which paint that will last is gathered before Python is told. */
const GATHER = 150;

/** `wiped` tells Python which clearing of the layer it came after. */
type Painted = Stroke & { layer: string; wiped: number };

/** The points after `from` on the way to `to`. */
function towards(from: Vector3, to: Vector3) {
  const steps = Math.max(1, Math.ceil(from.distanceTo(to) / LONGEST));
  return Array.from({ length: steps }, (_, at) => new Vector3().lerpVectors(from, to, (at + 1) / steps).normalize());
}

/** Add a stroke to a list, as more of one that it continues if there is one. */
function extend(strokes: Painted[], stroke: Painted) {
  const last = strokes.findLast(({ layer }) => layer === stroke.layer);
  const isSame = last?.radius === stroke.radius && last.softness === stroke.softness && last.wiped === stroke.wiped;
  if (isSame && last.points.at(-1)!.join() === stroke.points[0].join()) last.points.push(...stroke.points.slice(1));
  else strokes.push({ ...stroke, points: [...stroke.points] });
}

export class Brush {
  #undrawn: Painted[] = [];
  #unsent: Painted[] = [];
  #wiped = false;

  constructor(readonly skybox: Skybox) {}

  get #layers() {
    const { _layers: layers, _tuning: tunings } = this.skybox.state.values;
    return layers.filter(({ id, reveal }) => reveal && tunings[id].visible);
  }

  /** What has happened since the last frame. */
  take() {
    const taken = { wiped: this.#wiped, strokes: this.#undrawn.splice(0) };
    this.#wiped = false;
    return taken;
  }

  attach(view: View) {
    const { state } = this.skybox;
    let [isArmed, isDown] = [false, false];
    let pointer: { place: number[]; last?: Vector3 } | undefined;
    const arm = iconButton("Paint by dragging", BRUSH_ICON, () => {
      arm.ariaPressed = String((isArmed = !isArmed));
      view.element.classList.toggle("nbsky-painting", isArmed);
    });
    const wipe = iconButton("Clear the trail", WIPE_ICON, () => this.#wipe());
    view.tools.prepend(arm, wipe);
    const show = () => {
      if (!this.#layers.length && isArmed) arm.click();
      for (const button of [arm, wipe]) update(button, "hidden", !this.#layers.length);
    };
    state.follow(["_layers", "_tuning"], show, view.signal);

    const paint = () => {
      const lens = lensOf(state.values, view);
      const here = pointer && directionAt(lens, pointer.place);
      if (pointer && here && !pointer.last?.equals(here)) {
        const points = pointer.last ? [pointer.last, ...towards(pointer.last, here)] : [here];
        this.#add(points, (share) => Math.min(lens.angleAt(2 * share) * RADIAN, Math.PI));
      }
      if (pointer) pointer.last = here;
    };
    const follow = (event: PointerEvent) => {
      if (event.target !== view.canvas) return;
      if (isArmed && event.type === "pointerdown" && !event.button) {
        isDown = view.dragged = true;
        view.canvas.setPointerCapture(event.pointerId);
        event.stopPropagation(); // It does not turn the camera.
      }
      if (!this.#layers.length || (isArmed ? !isDown : event.buttons)) return void (pointer = undefined);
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
    const drift = () => {
      if (this.#layers.every(({ id }) => state.values._tuning[id].decay < 1)) paint();
      else if (pointer) pointer.last = undefined;
    };
    state.follow(["yaw", "pitch", "roll", "fov", "projection"], drift, view.signal);
  }

  #add(directions: Vector3[], angleOf: (share: number) => number) {
    const { state, frames, model } = this.skybox;
    const points = directions.map((each) => each.toArray().map((part) => Math.round(part * 1e6) / 1e6));
    const wasEmpty = !this.#unsent.length;
    for (const { id } of this.#layers) {
      const { brush_radius: share, softness, decay } = state.values._tuning[id];
      const stroke = { layer: id, wiped: state.values._painted[id][0], points, radius: angleOf(share), softness };
      extend(this.#undrawn, stroke);
      if (decay === 1) extend(this.#unsent, stroke);
    }
    const send = () => this.#unsent.splice(0).forEach((stroke) => model.send({ type: "paint", ...stroke }));
    if (wasEmpty && this.#unsent.length) setTimeout(send, GATHER);
    frames.redraw();
  }

  #wipe() {
    this.#undrawn = [];
    this.#unsent = [];
    this.#wiped = true;
    this.skybox.model.send({ type: "wipe" });
    this.skybox.frames.redraw();
  }
}
