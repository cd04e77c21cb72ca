// Pointers, wheel and keys to camera moves.

import type { View } from "../../runtime/view";
import { Lens, RADIAN } from "../../scene/lens";
import type { Skybox } from "./skybox";

/** Milliseconds of a drag's end that set its speed. A pointer that has rested this long is not flung. */
const FLING_WINDOW = 100;
/** Degrees of orbit for a drag of half the picture's height. */
const ORBIT_RATE = 90;
/** A tap moves as far as holding the key this many seconds, however short it is. */
const TAP = 0.05;

type Keys<Value = number[]> = Record<string, Value | undefined>;
export const TURN_KEYS: Keys = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS: Keys<number> = { "+": -1, "=": -1, "-": 1 };
/** By place on the keyboard, not by letter, so that they stay together in any layout. */
const WALK_KEYS: Keys = {
  ...{ KeyW: [0, 0, 1], KeyA: [-1, 0, 0], KeyS: [0, 0, -1], KeyD: [1, 0, 0] },
  ...{ KeyQ: [0, -1, 0], KeyE: [0, 1, 0] },
};

/** The input of one view. */
export class Input {
  /** Where each pointer that is down is, in half heights from the centre. */
  #pointers = new Map<number, number[]>();
  #recent: { time: number; turn: number[] }[] = [];
  /** What each held key does in so many seconds. */
  #keys = new Map<string, (seconds: number) => void>();

  constructor(
    readonly skybox: Skybox,
    readonly view: View,
  ) {
    const { root, signal } = view;
    view.on("pointerdown", (event) => this.#press(event));
    view.on("pointermove", (event) => this.#move(event));
    view.on("pointerup", (event) => this.#lift(event));
    view.on("pointercancel", (event) => this.#lift(event));
    view.on("wheel", (event) => this.#wheel(event));
    // On the root: someone who has just clicked "walk" expects the keys to walk.
    root.addEventListener("keydown", (event) => this.#keyDown(event), { signal });
    root.addEventListener("keyup", (event) => this.#keys.delete(event.code), { signal });
    root.addEventListener("focusout", () => this.#keys.clear(), { signal });
    signal.addEventListener("abort", () => (skybox.motion.held &&= !this.#pointers.size));
  }

  /** Returns whether any key is held. */
  advance(seconds: number) {
    for (const act of this.#keys.values()) act(seconds);
    return this.#keys.size > 0;
  }

  #place(event: PointerEvent) {
    const [x, y] = this.view.locate(event);
    return [((2 * x - 1) * this.view.size.width) / this.view.size.height, 1 - 2 * y];
  }

  /** The middle of the pointers, and how far apart the first two are. */
  #grip() {
    const [a, b = a] = this.#pointers.values();
    return { centre: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  #press(event: PointerEvent) {
    if (event.button !== 0) return;
    this.view.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#place(event));
    this.#recent = [{ time: event.timeStamp, turn: [0, 0] }];
    this.skybox.motion.interrupt();
    this.skybox.motion.held = true;
  }

  #move(event: PointerEvent) {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = this.#grip();
    this.#pointers.set(event.pointerId, this.#place(event));
    const after = this.#grip();
    if (before.span && after.span) this.skybox.motion.zoom(before.span / after.span);
    const turn = this.#turnBetween(before.centre, after.centre);
    this.skybox.motion.turn(turn[0], turn[1]);
    this.#recent.push({ time: event.timeStamp, turn });
    while (this.#recent.length > 2 && event.timeStamp - this.#recent[1].time > FLING_WINDOW) this.#recent.shift();
  }

  /** The yaw and pitch that keep the sky under the pointer, or that roll the objects along with it. */
  #turnBetween(from: number[], to: number[]) {
    const traits = this.skybox.state.values;
    const lens = new Lens(traits, 1);
    const [cos, sin] = [Math.cos(traits.roll * RADIAN), Math.sin(traits.roll * RADIAN)];
    const [a, b] = [from, to].map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
    if (this.skybox.motion.orbited) return [0, 1].map((i) => (b[i] - a[i]) * ORBIT_RATE);
    if (lens.projection === "planet") return [0, 1].map((i) => (a[i] - b[i]) * ORBIT_RATE);
    return [0, 1].map((i) => lens.angleAt(a[i]) - lens.angleAt(b[i]));
  }

  #lift({ pointerId, timeStamp, type }: PointerEvent) {
    if (!this.#pointers.delete(pointerId)) return;
    const { motion, frames } = this.skybox;
    const [first, ...moves] = this.#recent;
    this.#recent = [{ time: timeStamp, turn: [0, 0] }];
    if (this.#pointers.size) return;
    motion.held = false;
    if (moves.length && this.view.dragged && type === "pointerup" && timeStamp - moves.at(-1)!.time < FLING_WINDOW) {
      const seconds = Math.max(timeStamp - first.time, FLING_WINDOW / 3) / 1000;
      motion.velocity = [0, 1].map((i) => moves.reduce((sum, { turn }) => sum + turn[i], 0) / seconds);
    }
    frames.redraw();
  }

  #wheel(event: WheelEvent) {
    if (!this.view.focused) return; // The reader is scrolling past.
    event.preventDefault();
    event.stopPropagation();
    const pixels = event.deltaY * [1, 33, 400][event.deltaMode];
    this.skybox.motion.interrupt();
    // A pinch on a trackpad arrives as a wheel with Ctrl held, in much smaller steps.
    this.skybox.motion.zoom(Math.exp(pixels * (event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.0015)));
  }

  #keyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const onPicture = event.target === this.view.canvas;
    if (onPicture && event.key === "f" && !event.repeat) return this.view.toggleFullscreen();
    const act = onPicture || event.target instanceof HTMLButtonElement ? this.#action(event) : undefined;
    if (!act || this.#keys.has(event.code)) return;
    event.preventDefault();
    this.skybox.motion.interrupt();
    this.#keys.set(event.code, act);
    act(TAP);
    this.skybox.frames.redraw();
  }

  #action({ key, code }: KeyboardEvent): ((seconds: number) => void) | undefined {
    const { motion, state } = this.skybox;
    const [turn, zoom, walk] = [TURN_KEYS[key], ZOOM_KEYS[key], WALK_KEYS[code]];
    const speed = () => Math.min(state.values.fov, 120);
    if (turn) return (seconds) => motion.turn(turn[0] * seconds * speed(), turn[1] * seconds * speed());
    if (zoom) return (seconds) => motion.zoom(Math.exp(zoom * seconds * 1.5));
    return walk && state.values.navigation === "walk" ? (seconds) => motion.walk(walk, seconds * 1.5) : undefined;
  }
}
