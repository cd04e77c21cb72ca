// The reveal with every refinement on a switch. It runs Reveal's own trail shader: each fault is a wrong input.

import type { WebGLRenderTarget } from "three";
import type { Surface } from "../../gpu/gpu";
import { copyOf, Pass } from "../../gpu/pass";
import { createTarget, PingPong, resized } from "../../gpu/targets";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { PictureTraits } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import backdropFragment from "../../shaders/teaching/backdrop.frag.glsl";
import greyFragment from "../../shaders/teaching/grey.frag.glsl";
import stagesFragment from "../../shaders/teaching/stages.frag.glsl";
import trailFragment from "../../shaders/trail.frag.glsl";
import type { Panel } from "../../ui/controls";
import { SEGMENTS_A_PASS, trailFormat } from "../reveal/trail";
import { Figure } from "./figure";

type Switch =
  "segments" | "snap" | "round_brush" | "halo" | "mask_grain" | "float_trail" | "per_second" | "demo" | "paused";

/** See teaching/stages.py. */
interface Traits extends PictureTraits, Record<Switch, boolean>, Record<"grain" | "frame_rate" | "decay", number> {
  only: string[] | null;
}

const TRAIL_SIZE = { width: 256, height: 256 };
const BRUSH = { radius: 0.085, softness: 0.55 };
/** Seconds from one of the demonstration's strokes to the next. */
const CYCLE = 3;
/** After this many seconds even the slowest fade has ended or stuck. */
const SETTLED = 40;

/** Where the demonstration's pointer is at a time, if anywhere: a quick flick, then a dab somewhere else. */
function demonstration(time: number) {
  const [flip, into] = [Math.floor(time / CYCLE) % 2 ? -1 : 1, time % CYCLE];
  const along = into / (8 / 60);
  if (along <= 1.001) return [0.08 + 0.84 * along, 0.5 + flip * (0.17 + 0.14 * Math.sin(along * 6))];
  return into > 0.5 && into < 0.9 ? [0.5, 0.5 - flip * 0.3] : undefined;
}

/** The share of the trail that one frame leaves. */
const keepOf = (traits: Traits) => traits.decay ** (traits.per_second ? 60 / traits.frame_rate : 1);

export class RevealStages extends Figure<Traits> {
  readonly label = "The reveal and its trail texture. Move the pointer over the left picture to scratch it.";
  readonly captions = ["The canvas", "The trail texture"];
  protected readonly square = 0.36;
  /** The user's pointer while it is over the canvas, and whether the brush has stayed down since the last frame. */
  pointer?: number[];
  touching = false;

  createPainter(context: PainterContext) {
    return new StagesPainter(context, this);
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    const point = (to?: number[]) => {
      this.touching &&= Boolean(to) === Boolean(this.pointer);
      this.pointer = to;
      this.frames.redraw();
    };
    const move = (event: PointerEvent) => {
      const { pane, at } = this.locate(view, event);
      point(pane ? undefined : at);
    };
    for (const type of ["pointermove", "pointerdown"] as const) view.on(type, move);
    for (const type of ["pointerleave", "pointercancel"] as const) view.on(type, () => point());
    view.canvas.style.cursor = "crosshair";
    return super.arrange(view, messages, panel);
  }
}

class StagesPainter implements Painter<Traits> {
  /** Where the brush last was. */
  #last = [0, 0];
  /** In seconds: the demonstration's clock, the time not yet spent on frames, and the time since any paint. */
  #time = 0;
  #unspent = 0;
  #quiet = SETTLED;
  #trail!: PingPong;
  #hidden?: WebGLRenderTarget;

  constructor(
    readonly context: PainterContext,
    readonly figure: RevealStages,
  ) {}

  prepare({ traits }: Frame<Traits>) {
    const { gpu } = this.context;
    const format = traits.float_trail ? trailFormat(gpu) : "r8";
    const old = this.#trail;
    if (old?.options.format === format) return true;
    this.#trail = new PingPong(TRAIL_SIZE, { format, filter: "linear" });
    if (old) copyOf(gpu, old.read.texture).draw(this.#trail.read);
    old?.dispose();
    return true;
  }

  perform(frame: Frame<Traits>, { name, points = [], frames = 0 }: Command & { points?: number[][]; frames?: number }) {
    if (name === "clear") this.#trail.clear(this.context.gpu);
    for (let left = frames; left > 0; left--) this.#step(frame);
    this.figure.touching = false;
    for (const [x, y] of points) this.#step(frame, [x, 1 - y]);
    this.figure.touching = false;
  }

  /** Run the frames that a screen of `frame_rate` would have shown by now, whatever this screen's rate is. */
  advance(frame: Frame<Traits>, seconds: number) {
    const { paused, frame_rate: rate } = frame.traits;
    const { pointer, autoplay } = this.figure;
    if (paused) return false;
    const demo = autoplay.permits(frame.traits.demo);
    for (this.#unspent += Math.min(seconds, 0.25); this.#unspent >= 1 / rate; this.#unspent -= 1 / rate) {
      this.#step(frame, pointer ?? (demo ? demonstration(this.#time) : undefined));
      if (demo && !pointer) this.#time += 1 / rate;
    }
    return demo || Boolean(pointer) || this.#quiet < SETTLED;
  }

  #step({ traits, size }: Frame<Traits>, point?: number[]) {
    const { figure } = this;
    const segments = new Float32Array(SEGMENTS_A_PASS * 4);
    if (point) {
      const joined = traits.segments && (figure.touching || !traits.snap);
      segments.set([...(joined ? this.#last : point), ...point]);
      this.#last = point;
    }
    figure.touching = Boolean(point);
    this.#quiet = point ? 0 : this.#quiet + 1 / traits.frame_rate;
    const aspect = traits.round_brush ? figure.panes(size)[0].width / size.height : 1;
    const pass = Pass.shared(this.context.gpu, { fragment: trailFragment });
    pass.set({ ...BRUSH, aspect, segments, count: point ? 1 : 0, keep: keepOf(traits) });
    pass.set({ previous: this.#trail.read.texture }).draw(this.#trail.write);
    this.#trail.swap();
  }

  draw({ traits }: Frame<Traits>, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const pass = (fragment: string) => Pass.shared(gpu, { fragment });
    const [left, right] = this.figure.panes(surface, view);
    const hidden = resized(this.#hidden, left, createTarget);
    const aspect = left.width / left.height;
    if (hidden !== this.#hidden) pass(backdropFragment).set({ aspect }).draw(hidden);
    this.#hidden = hidden;
    const { halo, grain, mask_grain: maskGrain, frame_rate: rate, only } = traits;
    const trail = this.#trail.read.texture;
    const display = pass(stagesFragment).set({ trail, hidden: hidden.texture, halo, grain, maskGrain });
    display.draw(surface, { viewport: left });
    if (right.width < right.height) gpu.clear(surface, [0.16, 0.17, 0.2, 1], { scissor: right });
    const viewport = { ...right, y: (right.height - right.width) >> 1, height: right.width };
    pass(greyFragment).set({ source: trail }).draw(surface, { viewport });

    const keep = keepOf(traits);
    const facts = `At ${rate} frames a second, each frame keeps ${keep.toFixed(3)} of the trail, and one second keeps ${(keep ** rate).toFixed(2)}.`;
    if (view) this.figure.report(!only || only.includes("frame_rate") ? facts : "");
  }

  dispose() {
    this.#trail?.dispose();
    this.#hidden?.dispose();
  }
}
