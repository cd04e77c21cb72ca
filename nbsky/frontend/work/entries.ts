// What is stored of one exercise or shader, and how its copies in several places become one. Nothing here drops a text
// unless a later entry has seen it. docs/teaching/formats.md has the format.

/** A writer, which is one widget in one page, and how many entries it had then written. */
type Stamp = [writer: string, count: number];

/** Released entries may have only `source` and `time`. */
export interface Entry<Code = string> {
  source: Code;
  /** Of the latest edit and of the first, in milliseconds since 1970. Copies with one beginning are one person's. */
  time: number;
  began?: number;
  /** What it was typed into. See Origin. */
  name?: string;
  code?: string;
  slot?: string;
  /** Code that was put aside, the next to come back first. */
  earlier?: Code[];
  /** Its own stamp, then those of the entries that it has taken in. Their texts are here, typed over or forgotten. */
  seen?: Stamp[];
  /** Whether a %%shader cell was given it. */
  inCell?: boolean;
  /** Whether it reset the GPU. */
  hangs?: boolean;
  /** For a site's index. Marking never trusts it. */
  score?: number;
}

/** An entry whose stamp has dropped out is only taken in once more. */
const MAX_SEEN = 20;

/** A shader's texts come back from a saved notebook in another order, and from a cell with other blank ends. */
function gist(code: unknown) {
  const texts = typeof code === "string" ? [["", code]] : Object.entries((code ?? {}) as Record<string, string>);
  return JSON.stringify(texts.map(([name, text]) => [name, String(text).trim()]).sort());
}

export const alike = (a: unknown, b: unknown) => a === b || (a !== undefined && gist(a) === gist(b));

/** Each text once, but for those in `without`. */
export function distinct<Code>(codes: Code[], without: (Code | undefined)[]) {
  const found = new Set(without.filter((code) => code !== undefined).map(gist));
  return codes.filter((code) => found.size < found.add(gist(code)).size);
}

export const textsOf = <Code>({ source, earlier = [] }: Entry<Code>) => [source, ...earlier];

const stampsOf = (entry: Entry<unknown>): Stamp[] =>
  entry.seen ?? [[`${entry.time} ${JSON.stringify(textsOf(entry)).length}`, 0]];

export function hasSeen(entry: Entry<unknown>, other: Entry<unknown>) {
  const [[writer, count]] = stampsOf(other);
  return stampsOf(entry).some((stamp) => stamp[0] === writer && stamp[1] >= count);
}

/** The stamps of an entry that takes in some others. */
export function stamped(own: Stamp, others: Entry<unknown>[]) {
  const counts = new Map([own]);
  const all = [...others.map((other) => stampsOf(other)[0]), ...others.flatMap(stampsOf)];
  for (const [writer, count] of all) counts.set(writer, Math.max(count, counts.get(writer) ?? 0));
  return [...counts].slice(0, MAX_SEEN);
}

/**
 * The copies that no other has seen, the one to show first. That is the latest. But a notebook that has come from
 * elsewhere has its own work, `filed`, whatever this browser holds.
 */
export function headsOf<Code>(copies: Entry<Code>[], filed?: Entry<Code>) {
  const heads = copies.filter(
    (copy, at) => !copies.some((other, its) => hasSeen(other, copy) && (its < at || !hasSeen(copy, other))),
  );
  const isOwn = (head: Entry<Code>) => Number(!filed || head.began === filed.began || hasSeen(head, filed));
  return heads.sort((a, b) => isOwn(b) - isOwn(a) || b.time - a.time);
}

/** One entry with all the texts of some copies, and any result that one of them has for its code. */
export function settle<Code>(copies: Entry<Code>[], filed?: Entry<Code>): Entry<Code> | undefined {
  const heads = headsOf(copies, filed);
  if (!heads.length) return undefined;
  const [front] = heads;
  const marked = copies.find(({ source, score }) => source === front.source && score !== undefined);
  const entry = marked ? { ...front, score: marked.score, hangs: marked.hangs } : front;
  if (heads.length === 1) return entry;
  const earlier = distinct(heads.flatMap(textsOf), [front.source]);
  // Every page that joins the same copies gives the result the same stamp.
  const writer = heads.map((head) => stampsOf(head)[0].join("-")).join("+");
  return { ...entry, earlier, seen: stamped([digest(writer), 0], heads) };
}

const digest = (text: string) =>
  [...text].reduce((sum, each) => (sum * 131 + each.charCodeAt(0)) % 2 ** 45, 0).toString(36);

/** For a writer, or anything else that must differ from all others. */
export const newId = () => Math.random().toString(36).slice(2, 12);
