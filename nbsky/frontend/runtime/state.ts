// A widget's traits in one page, and who wins a race for one. The other half is widgets/transport/synced.py.

import type { Model } from "../platform/host";
import { Listeners } from "../platform/listeners";

/** Tells this page from other windows on the same kernel. */
export const PAGE = Math.random().toString(36).slice(2);

/** Milliseconds between reports to Python: just under 30 a second. Each makes a notebook repaint, so fewer if endless. */
const INTERVAL = { usual: 36, endless: 600 };

export interface Cause {
  /** An animation that every window plays made the change. */
  automatic?: boolean;
  /** It runs until it is stopped. */
  endless?: boolean;
}

/** Sent with each report. `seen` has, for each trait, the last of Python's revisions that the page knew of. */
interface Stamp {
  page: string;
  count: number;
  automatic: boolean;
  seen?: Record<string, number>;
}

/** Who changed a trait: this page's engine, Python, an `ipywidgets.jslink`, or another window. */
export type Sender = "here" | "python" | "link" | { page: string; automatic: boolean };

export class State<Traits extends object> {
  /** Replaced, never changed, so it can be kept as a snapshot. */
  values: Readonly<Traits>;
  readonly changed = new Listeners<[changes: Partial<Traits>, sender: Sender, endless?: boolean]>();
  /** Sees each change from elsewhere first, and may delete some of it. */
  filter: (changes: Partial<Traits>, sender: Sender) => void = () => {};

  #signal: AbortSignal;
  /** The revision at which Python last wrote each trait. */
  #written: Record<string, number> = {};
  /** Of the latest report that Python has passed on, from any page. */
  #heard: Stamp;
  /** The keys that the model has announced since it was last read. */
  #announced = new Set<string>();
  #reporting = false;
  #unsent = new Set<string>();
  #seen: Record<string, number> = {};
  #count = 0;
  #automatic = false;
  #sentAt = 0;
  #due = Infinity;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    readonly model: Model,
    signal: AbortSignal,
  ) {
    this.#signal = signal;
    this.#heard = model.get("_heard") as Stamp;
    this.values = this.#pick(this.#takeWritten()) as Traits;
    for (const key of ["_written", "_heard"]) this.#listen(key);
  }

  /** Change traits here now, and in Python soon. The last value always arrives. */
  set(changes: Partial<Traits>, { automatic = false, endless = false }: Cause = {}) {
    for (const name of Object.keys(changes)) {
      this.#unsent.add(name);
      this.#seen[name] = this.#written[name];
    }
    this.setLocally(changes, "here", endless);
    this.#automatic = automatic;
    const due = this.#sentAt + INTERVAL[endless ? "endless" : "usual"];
    if (due >= this.#due) return;
    this.#due = due;
    clearTimeout(this.#timer);
    // By timer, not by frame: frames stop in a hidden tab.
    this.#timer = setTimeout(() => this.#report(), Math.ceil(due - performance.now()));
  }

  /** Change traits in this page alone. */
  setLocally(changes: Partial<Traits>, sender: Sender = "here", endless = false) {
    const entries = Object.entries(changes).filter(([name, value]) => this.values[name as keyof Traits] !== value);
    if (!entries.length) return;
    this.values = { ...this.values, ...changes };
    this.changed.call(Object.fromEntries(entries) as Partial<Traits>, sender, endless);
  }

  /** Call `listener` now, and whenever one of these traits changes. */
  follow(names: (keyof Traits)[], listener: () => void, signal?: AbortSignal) {
    this.changed.add((changes) => {
      if (names.some((name) => name in changes)) listener();
    }, signal);
    listener();
  }

  #report() {
    this.#due = Infinity;
    if (!this.#unsent.size || this.#signal.aborted) return;
    const report = Object.fromEntries([...this.#unsent].map((name) => [name, this.values[name as keyof Traits]]));
    this.#unsent.clear();
    this.#sentAt = performance.now();
    const stamp = { page: PAGE, count: ++this.#count, automatic: this.#automatic, seen: { ...this.#seen } };
    this.#reporting = true;
    this.model.set({ ...report, _stamp: stamp });
    this.#reporting = false;
  }

  #listen(key: string) {
    const announce = () => {
      if (this.#reporting) return;
      // One update announces its keys one by one. It is read when it is whole.
      if (!this.#announced.size) queueMicrotask(() => this.#receive());
      this.#announced.add(key);
    };
    this.model.on(key, announce, this.#signal);
  }

  /** The traits that Python has written since the last call, even with the value that they had. */
  #takeWritten() {
    const before = this.#written;
    this.#written = this.model.get("_written") as Record<string, number>;
    const names = Object.keys(this.#written).filter((name) => this.#written[name] !== before[name]);
    for (const name of names) if (!(name in before)) this.#listen(name);
    return names;
  }

  #pick(names: string[]) {
    return Object.fromEntries(names.map((name) => [name, this.model.get(name)])) as Partial<Traits>;
  }

  #receive() {
    const written = this.#takeWritten();
    const others = [...this.#announced].filter((name) => name in this.#written && !written.includes(name));
    const stamp = this.model.get("_heard") as Stamp;
    const isReport = stamp.page !== this.#heard.page || stamp.count !== this.#heard.count;
    this.#announced.clear();
    this.#heard = stamp;
    if (!isReport) this.#accept(others, "link");
    // This page's last report is news only after a reconnection, which puts back the state from before it.
    else if (stamp.page !== PAGE || stamp.count === this.#count) this.#accept(others, stamp);
    this.#accept(written, "python");
  }

  #accept(names: string[], sender: Sender) {
    // Another window's report must not pull back a value that has moved on here.
    const accepted = typeof sender === "object" ? names.filter((name) => !this.#unsent.has(name)) : names;
    if (!accepted.length) return;
    for (const name of accepted) this.#unsent.delete(name);
    const changes = this.#pick(accepted);
    this.filter(changes, sender);
    this.setLocally(changes, sender);
  }
}
