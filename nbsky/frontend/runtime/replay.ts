// Runs a widget from time 0 on a clock of its own, with no view, however long each frame takes.

import type { Size } from "../gpu/gpu";
import { STEP } from "../platform/numbers";
import { captureInto } from "./capture";
import type { Command } from "./commands";
import type { PaintedTraits, Painted } from "./painted";
import { Session } from "./session";

/** Seconds by which two times may differ through rounding alone. */
const SAME = 1e-9;

export class Replay<Traits extends PaintedTraits = PaintedTraits> {
  readonly session: Session<Traits>;
  /** In seconds. */
  time = 0;

  /** `buffer` is what will be captured in place of the picture. */
  constructor(
    readonly widget: Painted<Traits>,
    readonly size: Size,
    readonly buffer: string | null,
  ) {
    this.session = new Session(widget);
  }

  #frame(command?: Command<Traits>, isPassing = false) {
    const { size, buffer, time } = this;
    return this.session.whenReady({ size, command, time, isPassing, capture: { size, buffer } });
  }

  /** Carry out the strokes, flight or tour that the widget was given. */
  async start(commands: Command<Traits>[]) {
    this.session.gpu.checkSize(this.size);
    await this.#perform(commands);
    await this.#frame();
    await this.#stepTo(0);
  }

  /**
   * Move on through each multiple of 1/60 s, so that a time looks the same in a film at any frame rate. `change` sets
   * traits and gives commands for that very time: after the camera and clocks have moved, and before buffers are run.
   */
  async goTo(time: number, change?: () => Promise<Command<Traits>[]>) {
    const { painter, gpu } = this.session;
    for (let step = Math.floor(this.time / STEP + SAME) + 1; !painter.jumps && step * STEP < time - SAME; step++) {
      await this.#stepTo(step * STEP, true);
      if (step % 60 === 0) await gpu.idle(); // Or the GPU's queue would grow with the length.
    }
    if (time > this.time || change) await this.#stepTo(time, false, change);
  }

  async #perform(commands: Command<Traits>[]) {
    for (const command of commands) {
      const frame = await this.#frame(command);
      await this.session.painter.perform?.(frame, command);
    }
  }

  async #stepTo(time: number, isPassing = false, change?: () => Promise<Command<Traits>[]>) {
    const seconds = time - this.time;
    this.time = time;
    this.widget.tick?.(seconds);
    if (change) await this.#perform(await change());
    const frame = await this.#frame(undefined, isPassing);
    await this.session.painter.advance?.(frame, seconds);
  }

  async capture() {
    return captureInto(this.session, await this.#frame());
  }
}
