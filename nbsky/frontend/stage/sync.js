// The page's side of trait syncing. The other half is widgets/synced.py.

/** Tells this page from other windows on the same kernel. */
export const PAGE = Math.random().toString(36).slice(2);

/** Milliseconds between reports: under 30 a second. */
const INTERVAL = 36;

/** Changes a model at once in the page, and tells Python at a bounded rate. */
export class Sync {
  #unsent = new Set();
  #timer;
  #sentAt = -Infinity;
  #count = 0;
  #automatic = false;
  #apply;

  /**
   * Sees each update from the kernel first, and may delete keys from it.
   * @type {(state: object, sender: "python" | {page: string, automatic: boolean} | undefined) => void}
   */
  screen = () => {};

  /** @param {object} model A widget model. */
  constructor(model) {
    this.model = model;
    this.#apply = model.set_state.bind(model);
    model.set_state = (state) => {
      const fromPython = "_revision" in state;
      // An echo of an earlier report must not pull back a value that has moved on since.
      if (!fromPython) this.#unsent.forEach((name) => delete state[name]);
      this.screen(state, fromPython ? "python" : state._stamp);
      this.#apply(state);
    };
  }

  /**
   * Change traits here now, and in Python soon. The last value always arrives.
   * @param {Record<string, unknown>} values By trait name.
   * @param {{automatic?: boolean}} [origin] Whether an animation that every page plays made the change.
   */
  set(values, { automatic = false } = {}) {
    Object.keys(values).forEach((name) => this.#unsent.add(name));
    this.#automatic = automatic;
    this.model.set(values);
    // A timer, not a frame: frames stop in a hidden tab.
    this.#timer ??= setTimeout(() => this.#report(), Math.max(0, this.#sentAt + INTERVAL - performance.now()));
  }

  /** @param {Record<string, unknown>} values Traits to change in this page alone. */
  setLocally(values) {
    this.#apply(values);
  }

  #report() {
    this.#timer = undefined;
    this.#sentAt = performance.now();
    this.#unsent.clear();
    if (!this.live) return;
    const seen = this.model.get("_revision");
    this.model.set("_stamp", { page: PAGE, count: ++this.#count, seen, automatic: this.#automatic });
    this.model.save_changes();
  }

  /** @returns {boolean} Whether there is a kernel to talk to. */
  get live() {
    return Boolean(this.model.comm_live && this.model.comm);
  }

  /**
   * Send a message to the Python method `_on_<type>`, if there is a kernel.
   * @param {string} type Its kind.
   * @param {object} [content] JSON.
   * @param {ArrayBuffer[]} [buffers] Bytes; the server closes the connection above 10 MiB.
   */
  send(type, content = {}, buffers = []) {
    if (this.live) this.model.send({ type, ...content }, {}, buffers);
  }
}
