// When one widget paints: its commands, its clock, and its hold on GPU memory. recovery.ts deals with a lost context.

import { takeFrame } from "../gpu/context";
import { type Gpu, sameSize, type Size } from "../gpu/gpu";
import { type CaptureCommand, captureInto, sendCapture } from "./capture";
import { type Command, Commands } from "./commands";
import type { PaintedTraits, Painted } from "./painted";
import { Recovery, RETRY } from "./recovery";
import { atNextFrame } from "./scheduler";
import { Session } from "./session";
import type { Sender } from "./state";

/** Frames that may be unfinished on the GPU at once. Two keep it busy while the page prepares the next. */
const FRAMES_IN_FLIGHT = 2;
/** Rerunning a cell leaves its old widget open with no view. Only the latest few keep their GPU memory. */
const MAX_UNSHOWN = 4;

const unshown = new Set<{ release(): void }>();

export class FrameLoop<Traits extends PaintedTraits> {
  readonly commands: Commands<Traits>;
  #widget: Painted<Traits>;
  #session?: Session<Traits>;
  #recovery: Recovery;
  /** Set while it waits, after a loss, before it asks the browser for another context. */
  #backingOff = false;
  /** Whether the picture on screen is out of date, and whether the clock is running. */
  #stale = true;
  #moving = false;
  /** Whether it is to be drawn even though it is out of sight. */
  #drawsUnseen = false;
  #working = false;
  #askedMeanwhile = false;
  #interruption = new AbortController();
  #inFlight = 0;
  /** The time of the last frame, while frames follow one another. */
  #previous?: number;
  /** Commands carried out before the widget was laid out, and the size that it was expected to get. */
  #early: { command: Command<Traits>; size: Size }[] = [];

  constructor(widget: Painted<Traits>) {
    const { model, state, signal } = widget;
    this.#widget = widget;
    this.#recovery = new Recovery(widget);
    this.commands = new Commands(model, () => this.changedBy("python"), signal);
    state.changed.add((changes, sender) => this.changedBy(sender));
    signal.addEventListener("abort", () => this.release());
  }

  get inSight() {
    return this.#visibleViews.length > 0 && !document.hidden;
  }

  get #visibleViews() {
    return [...this.#widget.views].filter((view) => view.visible);
  }

  get #viewsToDraw() {
    return this.#drawsUnseen && !this.#visibleViews.length ? [...this.#widget.views].slice(0, 1) : this.#visibleViews;
  }

  /** The picture has changed. Out of sight, drawing waits. */
  redraw() {
    this.#stale = true;
    this.#session?.noteChange();
    this.request();
  }

  changedBy(sender: Sender) {
    this.redraw();
    if (sender !== "python") return;
    this.#drawsUnseen = false;
    this.#widget.steered.call();
  }

  /** Bring a view up to date though it is out of sight, and then rest again. */
  drawUnseen() {
    const [first] = this.#widget.views;
    this.#drawsUnseen = Boolean(this.#stale || first?.stale) && !this.#visibleViews.length;
    if (this.#drawsUnseen) this.request();
  }

  /** Look for work at the next frame. */
  request() {
    atNextFrame(this.#onFrame);
  }

  /** The same, but a view that is still blank does not wait: loading takes several turns, and a frame for each adds up. */
  hasten() {
    this.request();
    if (this.#visibleViews.some((view) => !view.hasPicture)) queueMicrotask(() => this.#onFrame(performance.now()));
  }

  /** Give up the slow frame that is under way, if any. A command always finishes. */
  interrupt() {
    this.#abortFrame();
    this.redraw();
  }

  #abortFrame() {
    this.#interruption.abort();
    this.#interruption = new AbortController();
  }

  /** Carry out a command of the page's own, after Python's. */
  enqueue<Own extends Command<Traits>>(command: Own) {
    this.commands.waiting.push(command);
    this.redraw();
  }

  shown() {
    unshown.delete(this);
    this.changedBy("python");
  }

  unshown() {
    if (this.#session) unshown.add(this);
    if (unshown.size > MAX_UNSHOWN) unshown.values().next().value!.release();
  }

  /** Free the GPU memory. The next frame starts afresh. */
  release() {
    unshown.delete(this);
    const session = this.#session;
    this.#session = undefined;
    this.#stale = true;
    this.#abortFrame();
    session?.dispose();
    this.#widget.scene.release();
  }

  #onFrame = async (now: number) => {
    const views = this.#viewsToDraw;
    const { waiting } = this.commands;
    const wanted = views.length
      ? this.#stale || this.#moving || waiting.length || views.some((view) => view.stale)
      : this.#widget.views.size && waiting.some(({ urgent }) => urgent);
    if (!this.#visibleViews.length) this.#previous = undefined;
    this.#askedMeanwhile = this.#working;
    if (!wanted || this.#working || this.#backingOff || this.#widget.signal.aborted) return;
    if (this.#inFlight >= FRAMES_IN_FLIGHT) return this.request();

    this.#working = true;
    try {
      if (!this.#isHalted()) await this.#work(now);
      this.#widget.messages.set("frame");
      if (this.#stale || this.#moving || (views.length && this.commands.waiting.length)) this.request();
    } catch (error) {
      this.#fail(error as Error);
    }
    this.#working = false;
    if (this.#askedMeanwhile) this.request();
  };

  #open() {
    const session = new Session(this.#widget, () => {
      this.redraw();
      this.hasten();
    });
    const { gpu, signal } = session;
    gpu.lost.addEventListener("abort", () => this.#onContextLost(gpu), { signal });
    document.addEventListener("visibilitychange", () => (this.#previous = undefined), { signal });
    return session;
  }

  async #work(now: number) {
    const widget = this.#widget;
    this.#repeatEarlyCommands();
    if (this.#session && this.#session.gpu.alpha !== widget.transparent) this.release();
    const session = (this.#session ??= this.#open());
    const { gpu, painter } = session;
    await this.#performCommands(session);
    if (!this.#viewsToDraw.length) return;

    const seconds = Math.max(0, now - (this.#previous ?? now)) / 1000;
    await widget.scene.update();
    this.#moving = widget.tick?.(seconds) ?? false;
    this.#previous = this.#moving ? now : undefined;
    if (this.#stale) widget.views.forEach((view) => (view.stale = true));
    this.#stale = false;
    if (!this.#viewsToDraw.some((view) => view.stale)) return;

    session.signal.throwIfAborted();
    const { signal } = this.#interruption;
    const frame = { traits: widget.state.values, size: gpu.fit(widget.size), signal };
    if (!(await session.prepare(frame))) return;
    if (await painter.advance?.(frame, seconds)) {
      this.#stale = this.#moving = true;
      this.#previous = now;
    }
    signal.throwIfAborted();
    for (const view of this.#viewsToDraw.filter(({ stale }) => stale)) {
      painter.draw(frame, gpu.screen(gpu.fit(view.pixels ?? frame.size)), view);
      view.show(takeFrame(gpu.canvas));
      widget.drawn.call(view);
    }
    // A slow frame may have been overtaken by a change.
    this.#drawsUnseen &&= !session.assets.settled || (this.#stale && !this.#moving);
    this.#inFlight++;
    const landed = () => this.#inFlight--;
    gpu.guard.finish().then(landed, landed);
  }

  async #performCommands(session: Session<Traits>) {
    const { gpu, painter } = session;
    const widget = this.#widget;
    let done: number | undefined;
    for (let command; (command = this.commands.waiting[0]) && !painter.postpones?.(command);) {
      const size = gpu.fit(widget.size);
      const asked = command.name === "capture" ? (command as CaptureCommand) : undefined;
      const capture = asked && { size: asked.size ?? size, buffer: asked.buffer };
      const frame = await session.whenReady({ size, command, capture });
      if (asked) await sendCapture(widget.model, asked, () => captureInto(session, frame));
      else await painter.perform?.(frame, command);

      if (!asked && !widget.laidOutSize) this.#early.push({ command, size });
      this.commands.waiting = this.commands.waiting.filter((other) => other !== command);
      this.#stale = true;
      done = command.id ?? done;
    }
    if (done) this.commands.acknowledge(done);
  }

  /** Steps and strokes depend on the size. If it was guessed wrongly, they are done again. */
  #repeatEarlyCommands() {
    const size = this.#widget.laidOutSize;
    const early = size ? this.#early.splice(0) : [];
    if (early.every((each) => sameSize(size, each.size))) return;
    this.release();
    this.commands.waiting = [...early.map(({ command }) => command), ...this.commands.waiting];
  }

  #onContextLost(gpu: Gpu) {
    const wait = this.#recovery.noteLoss(gpu, this.#working || this.#moving || this.#inFlight > 0);
    this.release();
    if (wait === Infinity) return;
    this.#backingOff = true;
    setTimeout(() => {
      this.#backingOff = false;
      this.request();
    }, wait);
  }

  #isHalted() {
    if (this.commands.waiting.some(({ name }) => name === "reset")) this.#recovery.resume();
    const objection = this.#recovery.objection();
    if (objection) {
      this.#stale = this.#moving = false;
      this.#refuseCommands(objection);
    }
    return Boolean(objection);
  }

  #fail(error: Error) {
    const lost = this.#session?.gpu.gl.isContextLost();
    if (error.name === "AbortError" || lost) return this.request();
    this.#widget.messages.set("frame", `nbsky cannot draw: ${error.message}`);
    this.#widget.views.forEach((view) => view.fail());
    this.#refuseCommands(error.message);
    if (this.#session) console.error(error);
    else setTimeout(() => this.request(), RETRY);
  }

  #refuseCommands(error: string) {
    for (const { name, id } of this.commands.waiting.splice(0)) {
      if (name === "capture") this.#widget.model.send({ type: "capture", id, error });
    }
  }
}
