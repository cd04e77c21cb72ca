// The page's side of trait syncing. The other half is widgets/stage/synced.py.

import { framePeriod, struggling } from "./frames.js";

/** Tells this page from other windows on the same kernel. */
export const PAGE = Math.random().toString(36).slice(2);

/**
 * Milliseconds between reports: just under 30 a second, and fewer for a motion that never ends. A report can cost
 * the page, the server and the kernel more than a frame, so a page that is struggling takes the second figure.
 */
const INTERVAL = { passing: [36, 150], endless: [100, 500] };

/** Changes a model at once in the page, and tells Python at a bounded rate. */
export class Sync {
  #unsent = new Set();
  #setAt = 0;
  #sentAt = -Infinity;
  #count = 0;
  #origin = {};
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
      // Nor may a report that is still waiting undo what Python has just set.
      else Object.keys(state).forEach((name) => delete model._buffered_state_diff[name]);
      this.screen(state, fromPython ? "python" : state._stamp);
      this.#apply(state);
    };
  }

  /**
   * Change traits here now, and in Python soon. The last value always arrives.
   * @param {Record<string, unknown>} values By trait name.
   * @param {{automatic?: boolean, endless?: boolean}} [origin] Whether an animation that every page plays made the
   *   change, and whether it runs until it is stopped.
   */
  set(values, origin = {}) {
    const isFirst = !this.#unsent.size;
    Object.keys(values).forEach((name) => this.#unsent.add(name));
    this.#origin = origin;
    this.#setAt = performance.now();
    this.model.set(values);
    if (isFirst && this.#unsent.size) setTimeout(() => this.#reportWhenDue());
  }

  /** By timer, not by frame: frames stop in a hidden tab. */
  #reportWhenDue() {
    const [now, period] = [performance.now(), framePeriod()];
    const interval = INTERVAL[this.#origin.endless ? "endless" : "passing"][Number(struggling())];
    const cameToRest = this.#setAt + Math.max(3 * period, INTERVAL.passing[0]);
    const wait = Math.min(this.#sentAt + interval, cameToRest) - now;
    if (wait > 0) setTimeout(() => this.#reportWhenDue(), wait);
    else this.#report();
  }

  /** @param {Record<string, unknown>} values Traits to change in this page alone. */
  setLocally(values) {
    this.#apply(values);
  }

  #report() {
    this.#sentAt = performance.now();
    this.#unsent.clear();
    if (!this.live) return;
    const seen = this.model.get("_revision");
    this.model.set("_stamp", { page: PAGE, count: ++this.#count, seen, automatic: Boolean(this.#origin.automatic) });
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
