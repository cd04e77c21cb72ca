// Numbers and colours as they are written in GLSL. No editor here.

/** With its sign, unless that subtracts. */
const NUMBER = /(?:(?<=(?:^|[-+*/=<>(,?:[]|return)\s*)-)?(?<![\w.]|\de[+-])(?:\d+\.?\d*|\.\d+)(?![\w.])/g;
const PART = String.raw`\s*(?:[01]?\.\d+|[01]\.?)\s*`;
/** The red, green and blue of a vec3 or a vec4, or a colour in a uniform's comment. */
export const COLOR = new RegExp(
  String.raw`(?<=\bvec[34]\()(?=[^)]*\.)${PART},${PART},${PART}(?=[,)])|(?<=\/\/.*)#[\da-fA-F]{6}\b`,
  "g",
);

/** The number at a column of a line. */
export function numberAt(line: string, column: number) {
  const spans = [...line.matchAll(NUMBER)].map(({ 0: text, index: from }) => ({ from, to: from + text.length, text }));
  return spans.find(({ from, to }) => from <= column && column <= to);
}

/** A number moved by some steps. A decimal stays a decimal and a whole number whole, since GLSL tells them apart. */
export function nudged(text: string, steps: number) {
  const value = Number(text);
  if (!Math.round(steps)) return text;
  if (!text.includes(".")) return String(value + Math.round(steps / 10));
  // A step is about a hundredth of the number's size.
  const needed = value ? Math.max(0, 1 - Math.floor(Math.log10(Math.abs(value) * 0.999))) : 2;
  const moved = value + Math.round(steps) / 10 ** needed;
  return moved.toFixed(Math.min(20, Math.max(1, needed, text.split(".")[1].length))).replace(/^-(?=[0.]*$)/, "");
}

/** A match of COLOR as #rrggbb. Undefined if a part is above 1. */
export function hexOf(text: string) {
  if (text[0] === "#") return text.toLowerCase();
  const levels = text.split(",").map((part) => Math.round(255 * Number(part)));
  return levels.some((level) => level > 255)
    ? undefined
    : `#${levels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/** A colour, written as `text` is. Parts that have not changed keep their digits. */
export function recolored(text: string, hex: string) {
  if (text[0] === "#") return hex;
  const parts = text.split(",").map((part, at) => {
    const level = parseInt(hex.slice(1 + 2 * at, 3 + 2 * at), 16);
    const written = (level / 255).toFixed(3).replace(/0?0$/, "");
    return Math.round(255 * Number(part)) === level ? part : part.replace(/\S+/, written);
  });
  return parts.join(",");
}
