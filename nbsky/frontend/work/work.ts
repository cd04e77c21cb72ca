// What has been typed into one exercise or shader: keeping it, finding it again, and putting it aside.

import type { Host } from "../platform/host";
import { Listeners } from "../platform/listeners";
import type { Messages } from "../ui/messages";
import { browserShelf, type Kept, type Kind, notebookShelf, type Shelf } from "./shelves";

/** How many pieces of code may be put aside. */
const MAX_EARLIER = 5;
/** The share of a starter's lines that some code must have, to be taken for an answer to it. */
const LIKENESS = 0.6;

/** What a widget was made from. See widgets/base/origin.py. */
export interface Origin {
  key: string;
  name?: string;
  /** The lines of an exercise's starter. */
  lines?: string[];
  /** A digest of the code that it came with. */
  code: string;
  /** The id of the cell that made it and its place among that cell's widgets, or "" if the host does not say. */
  slot: string;
  /** Tells the kernel's notebook and user from others in one browser. */
  notebook: string;
}

export interface Owner<Code> {
  host: Host;
  live: boolean;
  messages: Messages;
  /** The code that "Start again" returns to, if there is any. */
  starter?: Code;
  read(): Code;
  write(code: Code, time: number): void;
  /** Put new code into the notebook's own text. Returns whether that holds all of it. */
  inCell?(code: Code): boolean;
  /** Whether edits under another key may have been for this widget, before it was changed. */
  resembles(kept: Kept<Code>): boolean;
}

/** A released draft or file has only the key of an exercise with no name, and that changes with the prompt. */
export function grewFrom({ name, lines = [] }: Origin, source: string) {
  return !name && lines.filter((line) => source.includes(line)).length >= LIKENESS * Math.max(lines.length, 1);
}

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export class Work<Code = string> {
  readonly changed = new Listeners();
  readonly browser: Shelf<Code>;
  readonly notebook?: Shelf<Code>;
  /** Where the latest edit went. */
  where: "cell" | "notebook" | "browser" | "nowhere";
  /** Tells this notebook, site or page from others in the browser. */
  readonly place: string;

  constructor(
    kind: Kind,
    readonly origin: Origin,
    readonly owner: Owner<Code>,
  ) {
    const { host, live } = owner;
    this.place = live && origin.notebook ? host.user + origin.notebook : (host.site ?? location.pathname);
    this.browser = browserShelf(kind, this.place);
    this.notebook = host.notebook && notebookShelf(kind, host.notebook);
    this.where = this.notebook ? "notebook" : "browser";
  }

  get #shelves() {
    return this.notebook ? [this.notebook, this.browser] : [this.browser];
  }

  /** The notebook's copy, then the browser's. */
  get copies() {
    return this.#shelves.flatMap((shelf) =>
      shelf.all().flatMap(([key, kept]) => (key === this.origin.key ? kept : [])),
    );
  }

  /** The newer copy. But a notebook that has come from elsewhere has its own work, whatever this browser holds. */
  get kept(): Kept<Code> | undefined {
    const [first, second] = this.copies;
    return second && second.began === first.began && second.time >= first.time ? second : first;
  }

  /** Edits that were left behind by a widget like this one, latest first. */
  get orphans() {
    const { key: own, slot } = this.origin;
    const isLeft = (kept: Kept<Code>) =>
      kept.slot === slot || !kept.slot || !this.owner.host.notebook?.cell(kept.slot.split(" ")[0]);
    const all = this.#shelves.flatMap((shelf) => shelf.all());
    const found = all.filter(([key, kept]) => key !== own && isLeft(kept) && this.owner.resembles(kept));
    return found.sort(([, a], [, b]) => b.time - a.time);
  }

  /** The code that can be brought back. What has not been put aside on purpose is `waiting`. */
  get spare() {
    const { starter } = this.owner;
    const present = this.owner.read();
    const others = (codes: Code[]) => codes.filter((code) => !same(code, present) && !same(code, starter));
    const { kept } = this;
    const latest = kept ? [kept, ...this.copies.filter(({ began }) => began !== kept.began)] : [];
    const waiting = others((kept ? latest : this.orphans.map(([, each]) => each)).map(({ source }) => source));
    return { waiting, all: [...waiting, ...others(kept?.earlier ?? [])] };
  }

  /** Store an entry in place of any that is there. */
  store(kept?: Kept<Code>, key = this.origin.key) {
    const { name, code, slot } = this.origin;
    const entry = kept && { ...kept, began: kept.began ?? kept.time, name, code, slot };
    this.notebook?.put(key, kept?.inCell ? undefined : entry);
    const stored = this.browser.put(key, entry);
    if (kept) this.where = kept.inCell ? "cell" : this.notebook ? "notebook" : stored ? "browser" : "nowhere";
    this.refresh();
  }

  /** Keep `source`. Nothing that it displaces is lost: that is put aside, as is `aside`. */
  keep(source: Code, time: number, { aside = [] as Code[], loaded = false } = {}) {
    const { kept, spare } = this;
    const displaced = kept?.loaded ? [] : [...aside, ...spare.waiting];
    const all = spare.all.slice(spare.waiting.length);
    // Bringing code back goes round them all, so what that displaces goes last.
    const isReturn = spare.all.some((code) => same(code, source));
    const earlier = (isReturn ? [...spare.waiting, ...all, ...displaced] : [...displaced, ...all])
      .filter((code, at, codes) => codes.findIndex((other) => same(other, code)) === at)
      .filter((code) => !same(code, source) && !same(code, this.owner.starter))
      .slice(0, MAX_EARLIER);
    const inCell = this.owner.inCell?.(source);
    this.owner.write(source, time);
    this.store({
      ...{ source, time, began: kept?.began },
      ...(earlier.length && { earlier }),
      ...(loaded && { loaded }),
      ...(inCell && { inCell }),
    });
  }

  /** What has been typed. */
  edit(source: Code) {
    this.keep(source, Date.now());
  }

  /** Change to other code, and put the present code aside. */
  replace(source: Code, loaded = false) {
    this.keep(source, Date.now(), { aside: [this.owner.read()], loaded });
  }

  bringBack() {
    this.replace(this.spare.all[0]);
  }

  /** Forget all that could be brought back. */
  discard() {
    const { kept } = this;
    const source = this.owner.read();
    // With orphans, an entry of its own is what stops the offer. They may be another widget's, so they stay.
    const stays = this.orphans.length || (same(kept?.source, source) && !same(source, this.owner.starter));
    this.store(stays ? { time: Date.now(), ...kept, source, earlier: undefined } : undefined);
  }

  /** Say what is waiting, and tell the bars. */
  refresh() {
    const [bring, discard] = [() => this.bringBack(), () => this.discard()];
    const actions = [
      { label: "Bring them back", run: bring },
      { label: "Discard them", run: discard },
    ];
    const offer = { text: "You made edits to this code earlier.", warning: true, actions };
    this.owner.messages.set("edits", this.spare.waiting.length > 0 && [offer]);
    this.changed.call();
  }
}
