// Where entries are kept: the browser's storage, the notebook's file and the kernel.

import type { NotebookFile, Place } from "../platform/host";
import type { Entry } from "./entries";
import { keysUnder, store, stored } from "./storage";

export type Kind = "answers" | "shaders";

export interface Shelf<Code = string> {
  keys(): string[];
  copies(key: string): Entry<Code>[];
  /** Replace the copies under a key, or with no entry remove them. Returns false if that could not be stored. */
  put(key: string, entry?: Entry<Code>): boolean;
}

/** A person may have edited a file. */
function checked<Code>(kind: Kind, entries: (Entry<Code> | undefined | null)[]): Entry<Code>[] {
  const isCode = (code: unknown) =>
    typeof (kind === "answers" ? code : (code as { image?: unknown })?.image) === "string";
  return entries.flatMap((entry) => {
    if (!entry || !isCode(entry.source)) return [];
    const { time, earlier, seen } = entry;
    return {
      ...entry,
      time: Number(time) || 0,
      earlier: Array.isArray(earlier) ? earlier.filter(isCode) : undefined,
      seen: Array.isArray(seen) && seen.length && seen.every(Array.isArray) ? seen : undefined,
    };
  });
}

/** What is under a place's former names counts as its own, and moves when it is next put. */
export function browserShelf<Code = string>(
  kind: Kind,
  { name, formers = [], isForgotten, keeper }: Place,
): Shelf<Code> {
  const prefixes = [name, ...formers].map((each) => `nbsky-${kind === "answers" ? "draft" : "shader"} ${each} `);
  return {
    keys: () => [...new Set(prefixes.flatMap(keysUnder))],
    copies: (key) =>
      checked(
        kind,
        prefixes.flatMap((prefix) => stored<Entry<Code>>(prefix + key)),
      ),
    put(key, entry) {
      if (entry && isForgotten?.()) return false;
      const isStored = store(prefixes[0] + key, entry);
      if (isStored) for (const prefix of prefixes.slice(1)) store(prefix + key);
      keeper?.changed();
      return isStored;
    },
  };
}

/** Entries in one table, which `write` changes. */
export function tableShelf<Code>(kind: Kind, read: () => unknown, write: (key: string, entry?: Entry<Code>) => void) {
  const table = () => ({ ...(read() as Record<string, Entry<Code>>) });
  return {
    keys: () => Object.keys(table()),
    copies: (key) => checked(kind, [table()[key]]),
    put(key, entry) {
      // Results stay in the browser, or marking would change the notebook.
      if (entry || table()[key])
        write(key, entry && JSON.parse(JSON.stringify({ ...entry, score: undefined, hangs: undefined })));
      return true;
    },
  } satisfies Shelf<Code>;
}

export function notebookShelf<Code = string>(kind: Kind, notebook: NotebookFile): Shelf<Code> {
  const read = () => notebook.read()[kind] as object | undefined;
  return tableShelf<Code>(kind, read, (key, entry) => notebook.write({ [kind]: { ...read(), [key]: entry } }));
}
