// One life of a widget on the GPU: its painter, and the skies and pictures that it holds.

import { Assets } from "../assets/assets";
import { currentGpu, type Gpu } from "../gpu/gpu";
import { Listeners } from "../platform/listeners";
import type { Frame, Painter, PainterContext } from "./painter";
import type { PaintedTraits, Painted } from "./painted";

export class Session<Traits extends PaintedTraits> implements PainterContext {
  readonly gpu: Gpu;
  readonly assets: Assets;
  readonly painter: Painter<Traits>;
  #end = new AbortController();
  /** Aborts when it is disposed of. */
  readonly signal = this.#end.signal;
  #changes = 0;
  #changed = new Listeners();

  /** `onAsset` is called when a sky or picture has improved or failed. */
  constructor(
    readonly widget: Painted<Traits>,
    onAsset: () => void = () => this.noteChange(),
  ) {
    this.gpu = currentGpu(widget.transparent);
    this.assets = new Assets(this.gpu, widget.host, widget.senses, onAsset, () => widget.steered.call());
    this.painter = widget.createPainter(this);
  }

  /** Something has changed that `whenReady` may be waiting for. */
  noteChange() {
    this.#changes++;
    this.#changed.call();
  }

  /** Returns whether the frame can be drawn now. A capture waits until nothing sharper is on its way. */
  async prepare(frame: Frame<Traits>) {
    const { assets } = this;
    const ready = await this.painter.prepare(frame);
    this.signal.throwIfAborted();
    assets.releaseUnused();
    this.widget.messages.set("assets", assets.error && `nbsky cannot show this picture: ${assets.error}`);
    const { waitingFor } = this.widget;
    const before = waitingFor.now;
    if ((waitingFor.now = assets.progress) !== before) waitingFor.changed.call();
    return ready && (!frame.capture || assets.settled);
  }

  /** Wait until a frame can be drawn, and return it. It has the present traits, under any that a command pins. */
  async whenReady(wanted: Omit<Frame<Traits>, "traits" | "signal">) {
    const { widget, signal } = this;
    for (;;) {
      await widget.scene.update();
      const before = this.#changes;
      const frame = { ...wanted, traits: { ...widget.state.values, ...wanted.command?.pinned }, signal };
      if (await this.prepare(frame)) return frame;
      if (this.assets.error) throw new Error(this.assets.error);
      if (this.#changes === before) await this.#changed.next(signal);
    }
  }

  dispose() {
    this.#end.abort();
    this.painter.dispose();
    this.assets.release();
  }
}
