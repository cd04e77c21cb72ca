// A student's edits in the browser's own storage, which outlasts the kernel. docs/teaching.md has the format.

const VERSION = 1;

interface Stored {
  source: string;
  time: number;
  hangs?: boolean;
}

/** The stored edits of one exercise, in one notebook or page, of one user. */
export class Draft {
  readonly key: string;

  /** `place` tells users and notebooks apart. It is empty where there is no notebook. */
  constructor(exercise: string, place: string) {
    this.key = `nbsky-draft ${place || location.pathname} ${exercise}`;
  }

  /** What is stored, if this release can read it. */
  read(): Stored | undefined {
    try {
      const draft = JSON.parse(localStorage.getItem(this.key)!);
      return draft?.version === VERSION && typeof draft.source === "string" ? draft : undefined;
    } catch {
      return undefined;
    }
  }

  /** With no draft, forget it. Returns false if storage is full or forbidden, as in some private windows and frames. */
  write(draft?: Stored) {
    try {
      if (draft) localStorage.setItem(this.key, JSON.stringify({ version: VERSION, ...draft }));
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return false;
    }
  }
}
