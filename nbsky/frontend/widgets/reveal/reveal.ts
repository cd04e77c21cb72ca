// The reveal canvas: its pointers. painter.ts draws it.

import { Program } from "../../glsl/program";
import type { PainterContext } from "../../runtime/painter";
import { type PictureTraits, PictureWidget } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { Uniforms } from "../shader/uniforms";
import { revealBar } from "./bar";
import type { Described } from "./layer";
import { RevealPainter } from "./painter";
import { Stroke } from "./stroke";

type Numbers = "decay" | "brush_radius" | "softness" | "halo" | "grain" | "trail_size";

/** See widgets/reveal/reveal.py. */
export interface RevealTraits extends PictureTraits, Record<Numbers, number> {
  show: "final" | "trail" | "hidden";
  paused: boolean;
  /** Only commands have these. */
  uniforms?: Record<string, unknown>;
  /** None of these is the nebula. */
  _hidden: Described & { sky?: string };
  _base: Described & { color: string; transparent?: boolean };
  /** The code of edited materials, and the uniforms in it that get sliders. */
  _edits: { texts: string[]; names: string[] };
  _uniforms: string;
}

export class Reveal extends PictureWidget<RevealTraits> {
  readonly label = "Reveal canvas. Move the pointer over it to scratch it.";
  /** The pointers' segments since the last frame, and the shape of the view that they were made in. */
  readonly segments: number[][] = [];
  aspect?: number;
  /** Where a pointer last was, 0 to 1 from the bottom left. */
  pointer = [0, 0];
  /** The strength of the freshest paint. */
  paint = 0;
  uniforms!: Uniforms;
  readonly mayBeTransparent = true;

  async start() {
    const { state, frames } = this;
    this.uniforms = new Uniforms(await this.host.model(state.values._uniforms), this.signal);
    this.uniforms.state.changed.add((changes, sender) => frames.changedBy(sender));
    state.follow(["_hidden", "_base", "_edits"], () => {
      const { _edits: edits } = state.values;
      const edited = edits.texts.flatMap((image) => [...new Program({ image, common: "" }).uniforms]);
      const own = this.#shaders.flatMap(({ texts, includes }) => [...new Program(texts, includes).uniforms]);
      this.uniforms.declare(new Map([...edited.filter(([name]) => edits.names.includes(name)), ...own]));
    });
  }

  get #shaders() {
    const { _base: base, _hidden: hidden } = this.state.values;
    return [base, hidden].flatMap(({ shader }) => shader ?? []);
  }

  /** Those of the uniforms' values that are for edited materials. */
  editValues(values: Record<string, unknown>) {
    return Object.fromEntries(this.state.values._edits.names.map((name) => [name, values[name]]));
  }

  get userCode() {
    return super.userCode + this.#shaders.flatMap(({ texts }) => Object.values(texts)).join("");
  }

  get transparent() {
    return Boolean(this.state.values._base.transparent);
  }

  /** A canvas with no paint on it would look like a failure. */
  get worthKeeping() {
    return this.paint > 0.4 || this.state.values.show === "hidden" || this.state.values._edits.texts.length > 0;
  }

  get needsDrawing() {
    return this.worthKeeping || this.frames.commands.waiting.length > 0;
  }

  protected get controls() {
    return [...super.controls, ...this.uniforms.controls];
  }

  createPainter(context: PainterContext) {
    return new RevealPainter(context, this);
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    const strokes = new Map<number, Stroke>();
    let before: DOMRect | undefined;
    const move = (event: PointerEvent) => {
      const box = view.canvas.getBoundingClientRect();
      // When the page scrolls under a resting pointer, that is not a stroke.
      if (box.left !== before?.left || box.top !== before.top) strokes.clear();
      before = box;
      if (!strokes.has(event.pointerId)) strokes.set(event.pointerId, new Stroke());
      // Browsers deliver one move a frame. The ones in between keep a fast curve curved.
      const between = event.getCoalescedEvents?.() ?? [];
      const aspect = (this.aspect = box.width / box.height);
      for (const each of between.length ? between : [event]) {
        const [x, y] = view.locate(each, box);
        const segments = strokes.get(event.pointerId)!.to(x * aspect, 1 - y, each.timeStamp);
        this.segments.push(...segments.map(([x0, y0, x1, y1]) => [x0 / aspect, y0, x1 / aspect, y1]));
        this.pointer = [x, 1 - y];
      }
      this.frames.redraw();
    };
    view.on("pointermove", move);
    view.on("pointerdown", move);
    view.on("pointerleave", (event) => strokes.delete(event.pointerId));
    view.on("pointercancel", (event) => strokes.delete(event.pointerId));
    view.canvas.style.cursor = "crosshair";
    this.uniforms.state.changed.add(() => panel.refresh(), view.signal);
    this.state.follow(["_base"], () => view.element.classList.toggle("nbsky-clear", this.transparent), view.signal);
    return [view.element, revealBar(this, view.signal), messages, panel.element];
  }
}
