// From values to colours and to words. No GPU here.

import { hexComponents } from "../glsl/uniforms";
import { NEVER } from "./code/rewriting";
import type { Shape } from "./code/types";
import type { Watch } from "./subject";

/** Evenly spaced colours of matplotlib's viridis, and of a map from blue to orange that is pale at zero. */
const SEQUENTIAL = ["#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#fde725"];
const DIVERGING = ["#15458d", "#4e8bca", "#abd4f8", "#f3f1e8", "#ffd197", "#e1862f", "#9e4508"];
/** The share of the values at each end that may be left out of the range, if they are far from the rest. */
const OUTLIERS = 0.02;
const MAX_SORTED = 20_000;

/** How a value is shown. `parts` are the components that count. */
export interface Showing {
  kind: "scalar" | "colors" | "arrows";
  parts: number[];
  column: number;
}

export interface Survey {
  low: number;
  high: number;
  /** Which kinds of pixel there are. */
  finite: boolean;
  nan: boolean;
  infinite: boolean;
  never: boolean;
}

export function showingOf({ rows, columns }: Shape, view: Watch["view"]): Showing {
  const all = [0, 1, 2, 3].slice(0, rows);
  const number = typeof view === "number" ? view : -1;
  if (columns > 1) return { kind: "colors", parts: all, column: number >= 0 && number < columns ? number : 0 };
  if (rows === 1 || all.includes(number)) return { kind: "scalar", parts: [rows === 1 ? 0 : number], column: 0 };
  return { kind: view === "arrows" ? "arrows" : "colors", parts: all, column: 0 };
}

/** Widened to round numbers. */
function rounded(low: number, high: number) {
  if (low === high) return low ? [Math.min(0, 2 * low), Math.max(0, 2 * low)] : [0, 1];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
  const ends = [Math.floor(low / unit + 1e-4), Math.ceil(high / unit - 1e-4)];
  return ends.map((steps) => Number((steps * unit).toPrecision(12)) + 0);
}

/** `pixels` are RGBA. */
export function survey(pixels: ArrayLike<number>, { kind, parts }: Showing): Survey {
  const found = { finite: false, nan: false, infinite: false, never: false };
  const sample: number[] = [];
  const stride = Math.ceil(pixels.length / 4 / MAX_SORTED) | 1;
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < pixels.length; at += 4) {
    found.never ||= pixels[at] === NEVER;
    for (let index = 0; index < parts.length && pixels[at] !== NEVER; index++) {
      const own = pixels[at + parts[index]];
      found.nan ||= own !== own;
      found.infinite ||= Math.abs(own) === Infinity;
      const value = kind === "arrows" ? Math.hypot(pixels[at], pixels[at + 1]) : own;
      if (!Number.isFinite(value) || index > 2) continue;
      if (value < low) low = value;
      if (value > high) high = value;
      if ((at / 4) % stride === 0) sample.push(value);
    }
  }
  found.finite = low <= high;
  // Next to a pole, as of 1 / x, a few huge values would leave all the rest one colour.
  const sorted = Float64Array.from(sample).sort();
  const [from, to] = [OUTLIERS, 1 - OUTLIERS].map((share) => sorted[Math.floor(share * sorted.length)]);
  if (to > from && high - low > 20 * (to - from) && high - low > 2) [low, high] = [from, to];
  if (!found.finite || (kind === "colors" && low >= 0 && high <= 1)) [low, high] = [0, 1];
  [low, high] = rounded(kind === "arrows" ? 0 : low, high);
  return { ...found, low, high };
}

/** While a picture moves, its range grows at once and shrinks only when half of it is unused. */
export function steadied(now: Survey, before: Survey): Survey {
  const [low, high] = [Math.min(now.low, before.low), Math.max(now.high, before.high)];
  return before.finite && 2 * (now.high - now.low) > high - low ? { ...now, low, high } : now;
}

/** The colour map for a range: the place of zero if it is inside, and the polynomial of shaders/inspected.glsl. */
export function mapOf([low, high]: number[]) {
  const zero = low < 0 && high > 0 ? -low / (high - low) : undefined;
  const terms = (zero === undefined ? SEQUENTIAL : DIVERGING).map(hexComponents);
  for (let order = 1; order < terms.length; order++) {
    for (let at = terms.length - 1; at >= order; at--)
      terms[at] = terms[at].map((part, channel) => (part - terms[at - 1][channel]) / order);
  }
  return { zero, terms };
}

/** The same as the stops of a CSS gradient. Each side of zero gets half of the map. */
export function gradientOf(range: number[]) {
  const { zero = 0.5, terms } = mapOf(range);
  return Array.from({ length: 25 }, (_, step) => {
    const t = step / 4;
    const color = terms.reduceRight((rest, term, at) => term.map((part, channel) => part + (t - at) * rest[channel]));
    return `rgb(${color.map((part) => Math.round(255 * part))}) ${100 * (zero + (t / 3 - 1) * (t < 3 ? zero : 1 - zero))}%`;
  });
}

/** With `digits`, or with the fewest that give back the very same 32-bit float. */
export function numberText(value: number, scalar: Shape["scalar"], digits?: number) {
  if (scalar === "bool") return String(Boolean(value));
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "\u221e");
  // Values reach the page as floats, which round a whole number past 2^24.
  if (scalar !== "float") return Math.abs(value) < 2 ** 24 ? String(value) : `\u2248${value.toExponential(6)}`;
  let used = digits ?? 1;
  while (!digits && used < 9 && Math.fround(Number(value.toPrecision(used))) !== value) used++;
  const short = Number(value.toPrecision(used));
  const isPlain = !short || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e7);
  return isPlain ? String(short).replace(/^-?\d+$/, "$&.0") : short.toExponential();
}

export function valueText(parts: ArrayLike<number>, scalar: Shape["scalar"], digits?: number) {
  const texts = Array.from(parts, (part) => numberText(part, scalar, digits));
  return texts.length > 1 ? `(${texts.join(", ")})` : texts[0];
}
