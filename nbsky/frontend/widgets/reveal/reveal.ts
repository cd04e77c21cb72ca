// The reveal canvas: its pointers. painter.ts draws it.

import type { PainterContext } from "../../runtime/painter";
import { type PictureTraits, PictureWidget } from "../../runtime/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { RevealPainter } from "./painter";
import { Stroke } from "./stroke";

type Numbers = "decay" | "brush_radius" | "softness" | "halo" | "grain" | "trail_size";

/** See widgets/reveal.py. */
export interface RevealTraits extends PictureTraits, Record<Numbers, number> {
  show: "final" | "trail" | "hidden";
  /** None of these is the nebula. */
  _hidden: { picture?: string; sky?: string; shader?: string };
  _base: { color: string; picture?: string };
}

export class Reveal extends PictureWidget<RevealTraits> {
  readonly label = "Reveal canvas. Move the pointer over it to scratch it.";
  /** The pointers' segments since the last frame, and the shape of the view that they were made in. */
  readonly segments: number[][] = [];
  aspect?: number;
  /** Where a pointer last was, 0 to 1 from the bottom left. */
  pointer = [0, 0];

  get userCode() {
    return super.userCode + (this.state.values._hidden.shader ?? "");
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
    return [view.element, messages, panel.element];
  }
}
