// Small line graphs, on a 2D canvas.

import { update } from "../../platform/dom";

/** A scalar's colour, and those of x, y, z and w. */
export const colorsFor = (count: number, plain: string) =>
  count === 1 ? [plain] : ["#ff6b6b", "#51cf66", "#5c9dff", "#adb5bd"];

/** The lowest and highest finite value. They differ, unless there are none. */
export function extentOf(series: number[][]) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of series.flat().filter(Number.isFinite))
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low === high ? [low - (Math.abs(low) || 1), high + (Math.abs(low) || 1)] : [low, high];
}

/** Each value is in the middle of its share of the width. What is not finite leaves a gap. */
export function plot(
  context: CanvasRenderingContext2D,
  series: number[][],
  colors: string[],
  width: number,
  heightOf: (value: number) => number,
) {
  context.lineJoin = context.lineCap = "round";
  series.forEach((values, index) => {
    context.beginPath();
    values.forEach((value, at) => {
      const [x, y] = [((at + 0.5) / values.length) * width, heightOf(value)];
      if (!Number.isFinite(value)) return;
      if (!Number.isFinite(values[at - 1])) context.moveTo(x - 0.01, y);
      context.lineTo(x, y);
    });
    context.strokeStyle = colors[index];
    context.stroke();
  });
}

/** An empty canvas that is drawn on in CSS pixels. So few lines are quicker without the GPU. */
export function prepared(canvas: HTMLCanvasElement, width: number, height: number) {
  update(canvas, "width", Math.round(width * devicePixelRatio));
  update(canvas, "height", Math.round(height * devicePixelRatio));
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}
