// Pointers, wheel and keys to camera moves.

import { RADIAN } from "./lens.js";

/** Milliseconds of a drag's end that set its speed. A pointer that has rested this long is not flung. */
const FLING_WINDOW = 100;
/** Degrees of orbit for a drag of half the picture's height. */
const ORBIT_RATE = 90;
/** A tap moves as far as holding the key this many seconds, however short it is. */
const TAP = 0.05;

const TURN_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": -1, "=": -1, "-": 1 };
/** By place on the keyboard, not by letter, so that they stay together in any layout. */
const WALK_KEYS = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

/** The input of one view. */
export class Input {
  /** Where each pointer that is down is, in half heights from the centre. */
  #pointers = new Map();
  #recent = [];
  /** What each held key does in so many seconds. */
  #keys = new Map();

  /**
   * @param {import("./skybox.js").default} stage The skybox.
   * @param {import("../stage/view.js").View} view One of its views.
   */
  constructor(stage, view) {
    Object.assign(this, { stage, view, motion: stage.motion });
    view.on("pointerdown", (event) => this.#press(event));
    view.on("pointermove", (event) => this.#move(event));
    view.on("pointerup", (event) => this.#lift(event));
    view.on("pointercancel", (event) => this.#lift(event));
    view.on("wheel", (event) => this.#wheel(event));
    view.on("keydown", (event) => this.#keyDown(event));
    view.on("keyup", (event) => this.#keys.delete(event.code));
    view.on("blur", () => this.#keys.clear());
    view.signal.addEventListener("abort", () => (this.motion.held &&= !this.#pointers.size));
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether any key is held.
   */
  advance(seconds) {
    this.#keys.forEach((act) => act(seconds));
    return this.#keys.size > 0;
  }

  #place(event) {
    const [x, y] = this.view.locate(event);
    return [((2 * x - 1) * this.view.size.width) / this.view.size.height, 1 - 2 * y];
  }

  /** The middle of the pointers, and how far apart the first two are. */
  #grip() {
    const [a, b = a] = this.#pointers.values();
    return { centre: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  #press(event) {
    if (event.button !== 0) return;
    this.view.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#place(event));
    this.#recent = [{ time: event.timeStamp, turn: [0, 0] }];
    this.motion.interrupt();
    this.motion.held = true;
  }

  #move(event) {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = this.#grip();
    this.#pointers.set(event.pointerId, this.#place(event));
    const after = this.#grip();
    if (before.span && after.span) this.motion.zoom(before.span / after.span);
    const turn = this.#turnBetween(before.centre, after.centre);
    this.motion.turn(...turn);
    this.#recent.push({ time: event.timeStamp, turn });
    while (this.#recent.length > 2 && event.timeStamp - this.#recent[1].time > FLING_WINDOW) this.#recent.shift();
  }

  /** The yaw and pitch that keep the sky under the pointer, or that roll the objects along with it. */
  #turnBetween(from, to) {
    const lens = this.stage.lens(1);
    const [cos, sin] = [Math.cos(lens.roll * RADIAN), Math.sin(lens.roll * RADIAN)];
    const [a, b] = [from, to].map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
    if (this.motion.orbiting) return [0, 1].map((i) => (b[i] - a[i]) * ORBIT_RATE);
    if (lens.projection === "planet") return [0, 1].map((i) => (a[i] - b[i]) * ORBIT_RATE);
    return [0, 1].map((i) => lens.angleAt(a[i]) - lens.angleAt(b[i]));
  }

  #lift(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const [first, ...moves] = this.#recent;
    const last = moves.at(-1);
    this.#recent = [{ time: event.timeStamp, turn: [0, 0] }];
    if (this.#pointers.size) return;
    this.motion.held = false;
    const travel = [0, 1].map((i) => moves.reduce((sum, { turn }) => sum + turn[i], 0));
    const isClick = !this.view.dragged;
    if (last && !isClick && event.type === "pointerup" && event.timeStamp - last.time < FLING_WINDOW) {
      const seconds = Math.max(event.timeStamp - first.time, FLING_WINDOW / 3) / 1000;
      this.motion.velocity = travel.map((degrees) => degrees / seconds);
    }
    this.stage.invalidate();
  }

  #wheel(event) {
    if (!this.view.focused) return; // The reader is scrolling past.
    event.preventDefault();
    event.stopPropagation();
    const pixels = event.deltaY * [1, 33, 400][event.deltaMode];
    this.motion.interrupt();
    // A pinch on a trackpad arrives as a wheel with Ctrl held, in much smaller steps.
    this.motion.zoom(Math.exp(pixels * (event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.0015)));
  }

  #keyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "f" && !event.repeat) return this.view.toggleFullscreen();
    const act = this.#action(event);
    if (!act || this.#keys.has(event.code)) return;
    this.motion.interrupt();
    this.#keys.set(event.code, act);
    act(TAP);
    this.stage.invalidate();
  }

  #action({ key, code }) {
    const { stage, motion } = this;
    if (key in TURN_KEYS)
      return (seconds) => motion.turn(...TURN_KEYS[key].map((way) => way * seconds * Math.min(stage.get("fov"), 120)));
    if (key in ZOOM_KEYS) return (seconds) => motion.zoom(Math.exp(ZOOM_KEYS[key] * seconds * 1.5));
    const walks = code in WALK_KEYS && stage.get("navigation") === "walk";
    return walks ? (seconds) => motion.walk(WALK_KEYS[code].map((way) => way * seconds * 1.5)) : null;
  }
}
