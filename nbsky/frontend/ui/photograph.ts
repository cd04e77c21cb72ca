// Copies of what a view shows, for a file, a clip or the saved notebook.

import type { Size } from "../gpu/gpu";
import { type Lettering, paintLettering } from "./lettering";
import type { Painted } from "../runtime/painted";
import type { Messages } from "./messages";
import type { View } from "../runtime/view";

/** What a transparent picture lies on, in a format that has no alpha. */
export const PAPER = "#f5f4ef";

export interface Subject extends Pick<Painted, "drawn"> {
  readonly messages: Messages;
  /** The text over a picture of this size in CSS pixels. */
  lettering?(size: Size): Lettering;
}

/** Fill a canvas with a view's picture and its lettering. */
export function photograph(subject: Subject, view: View, canvas: HTMLCanvasElement, background?: string) {
  const context = canvas.getContext("2d")!;
  const { width, height } = view.canvas;
  const size: Size = view.size.width
    ? view.size
    : { width: width / devicePixelRatio, height: height / devicePixelRatio };
  context.resetTransform();
  context.fillStyle = background ?? "transparent";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  // A clip keeps its shape when the view changes its own, as in full screen. It then shows the view's middle.
  const scale = Math.max(canvas.width / size.width, canvas.height / size.height);
  context.translate((canvas.width - scale * size.width) / 2, (canvas.height - scale * size.height) / 2);
  context.scale(scale, scale);
  context.drawImage(view.canvas, 0, 0, size.width, size.height);
  if (subject.lettering) paintLettering(context, subject.lettering(size), size);
  return canvas;
}
