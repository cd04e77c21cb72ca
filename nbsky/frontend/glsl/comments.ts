// The comments that give a uniform its default and its range, as people type them.
// nbsky/glsl/comments.py reads them too, and tests/test_twins.py holds the two together.

export const NUMBER = String.raw`[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const ITEM = `(?:${NUMBER}[fu]?|true|false)`;
/** A number of its own, and not a part of a word such as "2D". */
const [START, END] = [String.raw`(?<![\w.,#+-])`, String.raw`(?!\w|[.,]\d)`];
const IS = String.raw`"?\s*(?:[:=]|is|to|at)?\s*`;
const BOUND = String.raw`\s*(${NUMBER})f?\s*`;
const LEAD = String.raw`(?:"?\b(?:in|range|from|between)\b"?[\s:=]*)`;
const RANGE = [
  String.raw`${LEAD}{0,2}[(\[]${BOUND}(?:[,;:~ -]|\.\.\.?|to)${BOUND}[)\]]`,
  String.raw`${LEAD}{1,2}${BOUND}(?:[,~-]|\.\.\.?|to|and)${BOUND}${END}`,
  String.raw`${START}(${NUMBER})f?\s*(?:\.\.\.?|to)\s*(${NUMBER})f?${END}`,
].join("|");
/** Without a range, only a clear break tells a default from prose such as "2 is a good start". */
const BREAK = String.raw`\s*(?:$|[:;]|//|[,-]\s+[a-z]|\([a-z]|,?\s*(?:step|min|max|colou?r))`;

/** The parts that a comment has, as typed, and in `help` the words that are left. `size` counts the uniform's numbers. */
export function readComment(comment: string, size: number) {
  let rest = comment.replace(/[\u2212\u2013]/g, "-").replaceAll("\u2026", "..");
  /** Cut the first match out of the text, and return its groups. */
  const take = (pattern: string) => {
    const match = new RegExp(pattern, "i").exec(rest);
    if (match) rest = `${rest.slice(0, match.index)} ${rest.slice(match.index + match[0].length)}`;
    return match?.slice(1).filter(Boolean);
  };
  const named = (name: string, what = `${NUMBER}f?`) => take(String.raw`"?\b(?:${name})${IS}(${what})${END}`)?.[0];

  const items = String.raw`${ITEM}(?:\s*,\s*${ITEM}){${size - 1}}|${ITEM}`;
  const any = String.raw`#[0-9a-f]{3,8}\b|(?:[biu]?vec[234]\s*)?[(\[]\s*(?:${items})\s*[)\]]|${items}`;
  const beforeRange = String.raw`(?:,?\s+|(?=[(\[]))(?=${RANGE})`;
  const colorBefore = take(String.raw`^[=\s]*colou?r\b(?=[\s:=]*(?:$|[\d.#(\[]|vec|in\b))`);
  const value =
    take(String.raw`^[=:\s]*(${any})(?:(?=${BREAK})|${beforeRange})`)?.[0] ??
    named("default(?: value)?|value|initial|init|starts?", any) ??
    take(`${START}(${any})${beforeRange}`)?.[0];
  const bounds = take(RANGE) ?? [named("min(?:imum)?"), named("max(?:imum)?")];
  const step = named("step(?: ?size)?");
  const isColor = Boolean((value && take(String.raw`^[\s,]*colou?r\b`)) || colorBefore);
  const words = rest.replace(/^[\s,:;/{}-]+|[\s,:;{}-]+$|\([\s,]*\)/g, "");
  return { value, bounds, step, isColor, help: words.trim().replace(/\s+/g, " ") };
}

/** Whether words that were not read hold what looks like a setting: `anywhere`, or at their start. */
export const hasNumbers = (words: string, anywhere: boolean) =>
  new RegExp(String.raw`${anywhere ? "" : "^[([]?"}${START}(?:#\w|${NUMBER}(?!\w|\.\d))`).test(words);
