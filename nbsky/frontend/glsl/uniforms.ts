// A user's uniforms, with the default and the range that a comment gives each.
// nbsky/glsl/uniforms.py reads them too, and tests/test_twins.py holds the two together.

import { hasNumbers, NUMBER, readComment } from "./comments";
import type { Variable } from "./declarations";
import { COMMENT } from "./text";
import type { Unit } from "./unit";

export type UniformValue = number | boolean | (number | boolean)[];

export interface Uniform {
  name: string;
  /** As declared, such as "vec3" or "float[8]". */
  type: string;
  /** What each component is: "float", "int", "uint" or "bool". */
  kind: string;
  default: UniformValue;
  /** Empty for matrices and arrays. */
  control: "slider" | "checkbox" | "color" | "";
  low: number;
  high: number;
  step: number | null;
  help: string;
  /** The part of its comment that looks like a setting and was not understood. */
  unread: string;
  /** Whether nbsky works it out from the camera, unless Python gives it a value. */
  isFilled?: boolean;
}

const KINDS: Record<string, string> = { "": "float", i: "int", u: "uint", b: "bool" };
const MAX_LENGTH = 4096;
const MAX_FLOAT = 3e38;

const isColorName = (name: string) =>
  /colou?r|tint/i.test(name) || /(?:^|_)(?:col|rgba?)\d*$|[a-z](?:Col|RGBA?)\d*$/.test(name);
const repeat = <Item>(items: Item[], times: number) => Array<Item[]>(times).fill(items).flat();

/** The words of the comment on a variable's line, unless another statement comes between them. */
export function commentOn({ parts }: Unit, { token: { part, from }, end }: Variable) {
  const { source, code } = parts[part];
  const [match] = source.slice(from, `${source}\n`.indexOf("\n", from)).matchAll(COMMENT);
  if (!match || code.slice(end.to, from + match.index).trim()) return "";
  const words = match[0].replace(/^[/*]+|\*\/$/g, "").trim();
  return words.replace(/\s+/g, " ");
}

/** #rgb, #rgba, #rrggbb or #rrggbbaa as numbers from 0 to 1. Empty for anything else. */
export function hexComponents(text: string) {
  const digits = text.length > 5 ? text.slice(1) : text.slice(1).replace(/./g, "$&$&");
  return /^(.{6}|.{8})$/.test(digits) ? digits.match(/../g)!.map((pair) => parseInt(pair, 16) / 255) : [];
}

function components(text: string, size: number) {
  if (text.startsWith("#")) {
    const color = hexComponents(text);
    return color.length && (size === 3 || size === 4) ? [...color, 1].slice(0, size) : undefined;
  }
  const plain = text.toLowerCase().replace(/vec\d/, "").replaceAll("true", "1").replaceAll("false", "0");
  const numbers = plain.match(new RegExp(NUMBER, "g"))!.map(Number);
  const fits = [1, size].includes(numbers.length) && numbers.every((number) => Math.abs(number) <= MAX_FLOAT);
  return fits ? repeat(numbers, size / numbers.length) : undefined;
}

/** The range as written, or else one with the default in its middle. */
function range(numbers: number[], kind: string, written: (string | undefined)[] = []) {
  const reach = Math.max(...numbers.map(Math.abs));
  const top = kind !== "float" ? Math.max(10, 2 * reach) : reach < 1 ? 1 : 2 * reach;
  const usual = [Math.min(...numbers) < 0 ? -top : 0, top];
  const [low, high] = usual.map((end, at) => (written[at] ? parseFloat(written[at]) : end)).sort((a, b) => a - b);
  return high - low > 1 / MAX_FLOAT && high - low < MAX_FLOAT ? [low, high] : usual;
}

/** Whether a comment asks for a slider. A range alone may only describe, as in `// mouse (0.0 ~ 1.0)`. */
export const isSetting = (comment: string, size: number) =>
  /^(in [[(]|min|max)/i.test(comment) || Boolean(readComment(comment, size).value);

/** `length` is an array's. Undefined for what has no numbers to set, such as a sampler or a struct. */
export function parseUniform(variable: Variable, comment: string, length = 1): Uniform | undefined {
  const [shape, scalar, prefix, size, side] =
    /^(?:(float|u?int|bool)|([biu]?)vec([234])|mat([234]))$/.exec(variable.type) ?? [];
  const isArray = variable.length !== undefined;
  if (!shape || !(length > 0 && length <= MAX_LENGTH)) return undefined;
  const kind = scalar ?? KINDS[prefix ?? ""];
  const identity = Array.from({ length: Number(side) ** 2 }, (_, at) => Number(at % (Number(side) + 1) === 0));
  const plain = repeat(side ? identity : repeat([0], Number(size ?? 1)), length);

  const said = readComment(comment, plain.length);
  const given = said.value ? components(said.value, plain.length) : undefined;
  let [low, high] = range(given ?? plain, kind, said.bounds);
  const numbers = given ?? plain.map((number) => Math.min(Math.max(number, low), high));
  const values = numbers.map<number | boolean>({ bool: Boolean, float: Number }[kind] ?? Math.round);

  let control: Uniform["control"] = side || isArray ? "" : kind === "bool" ? "checkbox" : "slider";
  const isColor = said.isColor || said.value?.startsWith("#") || isColorName(variable.name);
  const hasOwnRange = !["0,1", String(range(numbers, kind))].includes(String([low, high]));
  const fitsPicker = /^vec[34]$/.test(shape) && numbers.every((part) => part >= 0 && part <= 1);
  if (control && isColor && fitsPicker && !hasOwnRange) [control, low, high] = ["color", 0, 1];
  const step = Math.abs(parseFloat(said.step!));
  const isUnread = !(given && said.bounds[1]) && hasNumbers(said.help, !given);
  return {
    name: variable.name,
    type: isArray ? `${shape}[${length}]` : shape,
    kind,
    default: values.length === 1 && !isArray ? values[0] : values,
    control,
    low,
    high,
    step: step > 0 && step < Infinity ? step : null,
    help: said.help,
    unread: (!given && said.value) || (isUnread ? said.help : ""),
  };
}
