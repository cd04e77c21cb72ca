// The reveal with every refinement on a switch. It runs Reveal's own trail shader: each fault is a wrong input.

import { Pass } from "../../gpu/pass.js";
import { PingPong } from "../../gpu/pingpong.js";
import { resized, Target } from "../../gpu/texture.js";
import backdropFragment from "../../shaders/teaching/backdrop.frag.glsl";
import greyFragment from "../../shaders/teaching/grey.frag.glsl";
import stagesFragment from "../../shaders/teaching/stages.frag.glsl";
import trailFragment from "../../shaders/trail.frag.glsl";
import { Figure } from "./figure.js";

const TRAIL_SIZE = 256;
const BRUSH = { radius: 0.085, softness: 0.55 };
/** Seconds from one of the demonstration's strokes to the next. */
const CYCLE = 3;
/** After this many seconds even the slowest fade has ended or stuck. */
const SETTLED = 40;

/** Where the demonstration's pointer is at a time, or null: a quick flick, then a dab somewhere else. */
function demonstration(time) {
  const [flip, into] = [Math.floor(time / CYCLE) % 2 ? -1 : 1, time % CYCLE];
  const along = into / (8 / 60);
  if (along <= 1.001) return [0.08 + 0.84 * along, 0.5 + flip * (0.17 + 0.14 * Math.sin(along * 6))];
  return into > 0.5 && into < 0.9 ? [0.5, 0.5 - flip * 0.3] : null;
}

/** See teaching/stages.py. */
export default class RevealStages extends Figure {
  label = "The reveal and its trail texture. Move the pointer over the left picture to scratch it.";
  captions = ["The canvas", "The trail texture"];
  /** The user's pointer while it is over the canvas; where the brush last was; whether it has stayed since. */
  #pointer = null;
  #last = [0, 0];
  #touching = false;
  /** In seconds: the demonstration's clock, the time not yet spent on frames, and the time since any paint. */
  #time = 0;
  #owed = 0;
  #quiet = 0;
  #trail = null;
  #hidden = null;

  /** Compile the passes. */
  setup() {
    const sources = { paint: trailFragment, backdrop: backdropFragment, display: stagesFragment, grey: greyFragment };
    this.passes = Object.fromEntries(
      Object.entries(sources).map(([name, fragment]) => [name, new Pass(this.gpu, { fragment })]),
    );
  }

  /** Free the passes and their targets. */
  teardown() {
    [...Object.values(this.passes), this.#trail, this.#hidden].forEach((each) => each?.dispose());
    this.#trail = this.#hidden = null;
  }

  /**
   * @param {number} width Of the picture.
   * @param {number} height Of the picture.
   * @returns {number[]} The trail is shown square, as it is stored, where there is room.
   */
  edges(width, height) {
    return [0, 1 - Math.min(height / width, 0.36), 1];
  }

  /** @param {import("../../stage/view.js").View} view Its pointer takes over from the demonstration. */
  attach(view) {
    super.attach(view);
    const point = (to) => {
      if (!to !== !this.#pointer) this.#touching = false;
      this.#pointer = to;
      this.invalidate();
    };
    const move = (event) => {
      const { pane, x, y } = this.locate(view, event);
      point(pane ? null : [x, y]);
    };
    for (const type of ["pointermove", "pointerdown"]) view.on(type, move);
    for (const type of ["pointerleave", "pointercancel"]) view.on(type, () => point(null));
    view.canvas.style.cursor = "crosshair";
  }

  /** @returns {boolean} True, once the trail has the chosen format. */
  prepare() {
    const format = this.get("float_trail") ? "r32f" : "r8";
    const old = this.#trail;
    if (old?.options.format === format) return true;
    this.#trail = new PingPong(this.gpu, TRAIL_SIZE, TRAIL_SIZE, { format });
    if (old) this.passes.grey.set({ source: old.read.texture.sampled({ filter: "nearest" }) }).draw(this.#trail.read);
    old?.dispose();
    return true;
  }

  /** @param {object} command A stroke, a number of frames to step, or a clear. */
  perform({ name, points, frames }) {
    if (name === "clear") return void this.#trail.clear();
    if (name === "step") return void Array.from({ length: frames }, () => this.#tick(null));
    this.#touching = false;
    for (const [x, y] of points) this.#tick([x, 1 - y]);
    this.#touching = false;
  }

  /**
   * Run the frames that a screen of `frame_rate` would have shown by now, whatever this screen's rate is.
   * @param {number} seconds Since the last real frame.
   */
  update(seconds) {
    if (this.get("paused")) return;
    const interval = 1 / this.get("frame_rate");
    const demo = this.get("demo") && !this.#pointer;
    for (this.#owed += Math.min(seconds, 0.25); this.#owed >= interval; this.#owed -= interval) {
      this.#tick(demo ? demonstration(this.#time) : this.#pointer);
      if (demo) this.#time += interval;
    }
    if (demo || this.#pointer || this.#quiet < SETTLED) this.invalidate();
  }

  /** The share of the trail that one frame leaves. */
  get #keep() {
    return this.get("decay") ** (this.get("per_second") ? 60 / this.get("frame_rate") : 1);
  }

  #tick(point) {
    const segments = new Float32Array(32 * 4);
    if (point) {
      const joined = this.get("segments") && (this.#touching || !this.get("snap"));
      segments.set([...(joined ? this.#last : point), ...point]);
      this.#last = point;
    }
    this.#touching = Boolean(point);
    this.#quiet = point ? 0 : this.#quiet + 1 / this.get("frame_rate");
    const [width, height] = this.size;
    const aspect = this.get("round_brush") ? (this.edges(width, height)[1] * width) / height : 1;
    const previous = this.#trail.read.texture.sampled();
    this.passes.paint
      .set({ ...BRUSH, previous, keep: this.#keep, aspect, segments, count: point ? 1 : 0 })
      .draw(this.#trail.write);
    this.#trail.swap();
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Gets both panes.
   * @param {import("../../stage/view.js").View} [view] Where it will show.
   */
  draw(surface, view) {
    const { backdrop, display, grey } = this.passes;
    const [left, right] = this.panes(surface, view);
    this.#hidden = resized(this.#hidden, left, (width, height) => {
      const hidden = new Target(this.gpu, width, height);
      backdrop.set({ aspect: width / height }).draw(hidden);
      return hidden;
    });
    const trail = this.#trail.read.texture.sampled();
    display.set({ trail, hidden: this.#hidden.texture.sampled({ filter: "nearest" }), halo: this.get("halo") });
    display.set({ grain: this.get("grain"), maskGrain: this.get("mask_grain") }).draw(surface, { viewport: left });
    if (right.width < right.height) this.gpu.clear(surface, [0.16, 0.17, 0.2, 1], { scissor: right });
    grey
      .set({ source: trail })
      .draw(surface, { viewport: { ...right, y: (right.height - right.width) >> 1, height: right.width } });

    const rate = this.get("frame_rate");
    const facts = `At ${rate} frames a second, each frame keeps ${this.#keep.toFixed(3)} of the trail, and one second keeps ${(this.#keep ** rate).toFixed(2)}.`;
    if (view) this.report(this.get("only")?.includes("frame_rate") === false ? "" : facts);
  }
}
