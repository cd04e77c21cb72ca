// A student's edits in the browser's own storage, which outlasts the kernel. docs/teaching.md has the format.

const VERSION = 1;

/** What tells this server's user from another on the same site: JupyterHub and Binder give each a base URL. */
function baseUrl() {
  return JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}").baseUrl ?? "";
}

/** The stored edits of one exercise, in one notebook or page, of one user. */
export class Draft {
  /**
   * @param {string} exercise A digest of the exercise.
   * @param {string} notebook A digest of the user and the notebook's path; empty where there is no such thing.
   */
  constructor(exercise, notebook) {
    this.key = `nbsky-draft ${notebook ? baseUrl() + notebook : location.pathname} ${exercise}`;
  }

  /** @returns {{source: string, time: number, hangs?: boolean} | null} What is stored, if this release can read it. */
  read() {
    try {
      const draft = JSON.parse(localStorage.getItem(this.key));
      return draft?.version === VERSION && typeof draft.source === "string" ? draft : null;
    } catch {
      return null;
    }
  }

  /**
   * @param {{source: string, time: number, hangs?: boolean} | null} draft Null forgets it.
   * @returns {boolean} False if storage is full or forbidden, as in some private windows and frames.
   */
  write(draft) {
    try {
      if (draft) localStorage.setItem(this.key, JSON.stringify({ version: VERSION, ...draft }));
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return false;
    }
  }
}
