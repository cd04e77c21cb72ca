// The places where typed code is kept: the browser's storage, and the notebook's file. docs/teaching.md has the formats.

import type { NotebookFile } from "../platform/host";

const VERSION = 1;

/** One exercise's or shader's edits. Released drafts have only `source`, `time` and `hangs`. */
export interface Kept<Code = string> {
  source: Code;
  /** Of the latest edit and of the first, in milliseconds since 1970. Copies with one beginning are one person's. */
  time: number;
  began?: number;
  /** What it was typed into. See Origin. */
  name?: string;
  code?: string;
  slot?: string;
  /** Code that was put aside, latest first. */
  earlier?: Code[];
  /** Whether it is a file's, unedited. */
  loaded?: boolean;
  /** Whether a %%shader cell was given it. */
  inCell?: boolean;
  /** Whether it reset the GPU. */
  hangs?: boolean;
  /** For a site's index. Marking never trusts it. */
  score?: number;
}

export type Kind = "answers" | "shaders";

export interface Shelf<Code = string> {
  all(): [key: string, kept: Kept<Code>][];
  /** With nothing to keep, forget it. Returns false if it could not be stored. */
  put(key: string, kept?: Kept<Code>): boolean;
}

/** Storage may be full or forbidden, as in some private windows and frames, and a person may have edited it. */
export function attempt<Result>(action: () => Result) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const isKept = (kind: Kind, kept?: Kept<unknown>) =>
  typeof (kind === "answers" ? kept?.source : (kept?.source as { image?: unknown })?.image) === "string";

/** What storage has refused. It lasts as long as the page, so that code can still be put aside and handed in. */
const refused = new Map<string, string>();

/** `place` tells users, notebooks and pages apart. */
export function browserShelf<Code = string>(kind: Kind, place: string): Shelf<Code> {
  const prefix = `nbsky-${kind === "answers" ? "draft" : "shader"} ${place} `;
  return {
    all: () =>
      [...new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...refused.keys()])].flatMap((key) => {
        const stored = key.startsWith(prefix) && attempt(() => JSON.parse(refused.get(key) ?? localStorage[key]));
        const { version, ...kept } = stored || {};
        return version === VERSION && isKept(kind, kept) ? [[key.slice(prefix.length), kept]] : [];
      }),
    put(name, kept) {
      const [key, text] = [prefix + name, JSON.stringify({ version: VERSION, ...kept })];
      const stored = attempt(() => (kept ? localStorage.setItem(key, text) : localStorage.removeItem(key)) ?? true);
      if (stored) refused.delete(key);
      else refused.set(key, text);
      return Boolean(stored);
    },
  };
}

export function notebookShelf<Code = string>(kind: Kind, notebook: NotebookFile): Shelf<Code> {
  const read = () => ({ ...(notebook.read()[kind] as Record<string, Kept<Code>>) });
  return {
    all: () => Object.entries(read()).filter(([, kept]) => isKept(kind, kept)),
    put(key, kept) {
      if (kept || key in read()) notebook.write({ [kind]: { ...read(), [key]: kept } });
      return true;
    },
  };
}
