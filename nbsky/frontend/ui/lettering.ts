// Labels, legends and captions painted into a picture that leaves the page. On screen they are elements: see skybox.css.

import type { Size } from "../gpu/gpu";
import { type Legend, paintLegends } from "./legends";

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** In CSS pixels. */
export const LABEL = { height: 22, padding: 16, maxWidth: 260, font: "13px system-ui, sans-serif" };
const CAPTION = { line: 22, padding: 16, bottom: 18, widest: 0.8, font: "16px system-ui, sans-serif" };
const [PLATE, INK] = ["rgb(16 18 24 / 68%)", "#fff"];

export interface Lettering {
  /** In CSS pixels from the top left. */
  labels: { text: string; left: number; top: number; width: number }[];
  caption: string;
  legends: Legend[];
}

function plate(context: Context, ...box: [number, number, number, number, number]) {
  context.fillStyle = PLATE;
  context.beginPath();
  context.roundRect(...box);
  context.fill();
  context.fillStyle = INK;
}

/** Break a text into lines that fit: between words, and within a word that is too long by itself. */
export function wrapped(text: string, fits: (line: string) => boolean) {
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text.replace(/\s+/g, " "))];
  const lines = [""];
  for (const piece of words.flatMap(({ segment }) => (fits(segment) ? segment : [...segment]))) {
    const mayBreak = lines.at(-1) && !/^[\s.,;:!?)。、]/.test(piece);
    if (mayBreak && !fits(lines.at(-1) + piece)) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim());
}

/** The context is scaled to CSS pixels, and the picture has this size in those. */
export function paintLettering(context: Context, { labels, caption, legends }: Lettering, size: Size) {
  const widthOf = (text: string) => context.measureText(text).width;
  Object.assign(context, { font: LABEL.font, textAlign: "center", textBaseline: "middle" });
  for (const { text, left, top, width } of labels) {
    const letters = [...text.slice(0, 200)];
    const cut = () => letters.join("") + (letters.join("") === text ? "" : "…");
    while (letters.length && widthOf(cut()) > width - LABEL.padding + 1) letters.pop();
    plate(context, left, top, width, LABEL.height, LABEL.height / 2);
    context.fillText(cut(), left + width / 2, top + LABEL.height / 2 + 1);
  }
  paintLegends(context, legends, size);
  if (!caption.trim()) return;
  context.font = CAPTION.font;
  const lines = wrapped(caption, (line) => widthOf(line) <= CAPTION.widest * size.width - 2 * CAPTION.padding);
  const width = Math.max(...lines.map(widthOf)) + 2 * CAPTION.padding;
  const height = lines.length * CAPTION.line + CAPTION.padding;
  const top = size.height - CAPTION.bottom - height;
  plate(context, (size.width - width) / 2, top, width, height, 8);
  lines.forEach((line, at) => {
    context.fillText(line, size.width / 2, top + CAPTION.padding / 2 + (at + 0.5) * CAPTION.line + 1);
  });
}
