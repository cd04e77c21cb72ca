// What a widget does when the browser takes its WebGL context away.
//
// A browser does that for two quite different reasons. It evicts the oldest context when a page has too many, as with
// 17 frames in Chromium: nobody is to blame, and the widget just starts again. Or it resets a GPU that is stuck. Code
// that caused a reset must not run again unasked, since Chromium refuses WebGL to a whole site after the second.

import { mayLoop } from "../glsl/text";
import type { Gpu } from "../gpu/gpu";
import type { Painted } from "./painted";

/** Milliseconds for which a browser whose GPU process has just crashed refuses contexts. */
export const RETRY = 2000;
/** More losses than this, each within so many milliseconds of the last, mean that frames are evicting one another. */
const CROWDED = { losses: 2, within: 60_000 };

export const STUCK = "The GPU was reset after seconds in which it finished nothing";

interface Recovering {
  readonly state: { values: { _halted: string }; set(changes: object): void };
  readonly messages: Painted["messages"];
  readonly userCode: string;
}

export class Recovery {
  #lostAt = -Infinity;
  #losses = 0;

  constructor(readonly widget: Recovering) {}

  /** Returns the milliseconds to wait before drawing again. Infinity means until the picture changes. */
  noteLoss(gpu: Pick<Gpu, "wasStuck">, wasDrawing: boolean, now = performance.now()) {
    const { state, userCode } = this.widget;
    if (wasDrawing && gpu.wasStuck && mayLoop(userCode)) state.set({ _halted: userCode });
    this.#losses = now < this.#lostAt + CROWDED.within ? this.#losses + 1 : 1;
    this.#lostAt = now;
    // A resting widget's canvas keeps its picture, and a new context would only evict another's.
    if (this.#losses > CROWDED.losses && !wasDrawing) return Infinity;
    return this.#losses > 1 ? RETRY : 0;
  }

  /** Let code that was stopped run again. */
  resume() {
    if (this.widget.state.values._halted) this.widget.state.set({ _halted: "" });
  }

  /** Why the present code must not run, if it must not. The widget then says so under its picture. */
  objection() {
    const { state, messages, userCode } = this.widget;
    const isHalted = Boolean(userCode) && state.values._halted === userCode;
    const text = `${STUCK}, so this shader has been stopped. A loop that never ends would do that.`;
    messages.set("halted", isHalted && [{ text, actions: [{ label: "Run it again", run: () => this.resume() }] }]);
    return isHalted ? text : undefined;
  }
}
