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

  #frame(command?: Command<Traits>) {
    const { size, buffer, time } = this;
    return this.session.whenReady({ size, command, time, capture: { size, buffer } });
  }

  /** Carry out the strokes, flight or tour that the widget was given. */
  async start(commands: Command<Traits>[]) {
    const { gpu, painter } = this.session;
    gpu.checkSize(this.size);
    for (const command of commands) {
      const frame = await this.#frame(command);
      await painter.perform?.(frame, command);
    }
    await this.#frame();
    await this.#stepTo(0);
  }

  /** Move on through each multiple of 1/60 s, so that a time looks the same in a film at any frame rate. */
  async goTo(time: number) {
    const { painter, gpu } = this.session;
    for (let step = Math.floor(this.time / STEP + SAME) + 1; !painter.jumps && step * STEP < time - SAME; step++) {
      await this.#stepTo(step * STEP);
      if (step % 60 === 0) await gpu.idle(); // Or the GPU's queue would grow with the length.
    }
    if (time > this.time) await this.#stepTo(time);
  }

  async #stepTo(time: number) {
    const seconds = time - this.time;
    this.time = time;
    this.widget.tick?.(seconds);
    const frame = await this.#frame();
    await this.session.painter.advance?.(frame, seconds);
  }

  async capture() {
    return captureInto(this.session, await this.#frame());
  }
}
