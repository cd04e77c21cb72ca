// Legends painted into a picture that leaves the page. On screen they are elements: see layers.css.

import type { Size } from "../gpu/gpu";

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** It has a colour scale or a list of entries. Colours are CSS's. */
export interface Legend {
  title: string;
  scale?: { colors: string[]; ends: string[] };
  entries?: { text: string; color?: string }[];
}

/** In CSS pixels. */
const [MARGIN, GAP, LINE, WIDEST, SWATCH] = [10, 6, 18, 320, 14];
const PADDING = { across: 10, down: 6 };
const BAR = { width: 150, height: 9, line: 14 };
const FONT = "12px system-ui, sans-serif";

/** A legend's size, and where each entry goes in it. */
function laidOut(context: Context, { title, scale, entries = [] }: Legend, widest: number) {
  const widthOf = (text: string, weight = "") =>
    Object.assign(context, { font: weight + FONT }).measureText(text).width;
  let width = Math.max(widthOf(title, "600 "), scale ? Math.max(BAR.width, widthOf(scale.ends.join("    "))) : 0);
  let [x, y] = [0, title ? LINE : 0];
  const placed = entries.map((entry) => {
    const own = widthOf(entry.text) + (entry.color ? SWATCH : 0);
    if (x && x + own > widest) [x, y] = [0, y + LINE];
    width = Math.max(width, x + own);
    x += own + 12;
    return { ...entry, x: x - own - 12, y };
  });
  return { width: Math.min(width, widest), height: y + (scale ? BAR.line + LINE : placed.length && LINE), placed };
}

function paint(context: Context, { title, scale }: Legend, { width, height, placed }: ReturnType<typeof laidOut>) {
  const fill = (style: string | CanvasGradient, ...box: [number, number, number, number, number]) => {
    context.fillStyle = style;
    context.beginPath();
    context.roundRect(...box);
    context.fill();
  };
  const write = (text: string, x: number, y: number, textAlign = "left", weight = "") => {
    Object.assign(context, { fillStyle: "#fff", font: weight + FONT, textAlign, textBaseline: "middle" });
    context.fillText(text, x, y + LINE / 2 + 1, textAlign === "left" ? width - x : width);
  };
  fill("rgb(16 18 24 / 72%)", -PADDING.across, -PADDING.down, width + 2 * PADDING.across, height + 2 * PADDING.down, 7);
  write(title, 0, 0, "left", "600 ");
  for (const { text, color, x, y } of placed) {
    if (color) fill(color, x, y + 4.5, 9, 9, 2);
    write(text, x + (color ? SWATCH : 0), y);
  }
  if (!scale) return;
  const ramp = context.createLinearGradient(0, 0, width, 0);
  scale.colors.forEach((color, at, { length }) => ramp.addColorStop(at / (length - 1), color));
  fill(ramp, 0, height - LINE - BAR.line + 3, width, BAR.height, 2);
  write(scale.ends[0], 0, height - LINE);
  write(scale.ends[1], width, height - LINE, "right");
}

/** From the bottom left. In a picture so small that a legend would reach its middle, that legend is left out. */
export function paintLegends(context: Context, legends: Legend[], size: Size) {
  const room = size.width - 2 * MARGIN;
  let [left, bottom, tallest] = [MARGIN, size.height - MARGIN, 0];
  for (const legend of legends) {
    const layout = laidOut(context, legend, Math.min(WIDEST, room - 2 * PADDING.across));
    const [width, height] = [layout.width + 2 * PADDING.across, layout.height + 2 * PADDING.down];
    if (left > MARGIN && left + width > MARGIN + room) [left, bottom, tallest] = [MARGIN, bottom - tallest - GAP, 0];
    if (!layout.height || layout.width <= 0 || bottom - height < size.height / 2) continue;
    context.save();
    context.translate(left + PADDING.across, bottom - height + PADDING.down);
    paint(context, legend, layout);
    context.restore();
    [left, tallest] = [left + width + GAP, Math.max(tallest, height)];
  }
}
