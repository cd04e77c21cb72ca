// What has been typed into one exercise or shader. It can be got back until its owner types over it or forgets it:
// every write first takes in all the copies that there are, wherever they are kept and whoever wrote them.

import { type Host, type Place, SETTLING } from "../platform/host";
import { same } from "../platform/json";
import { Listeners } from "../platform/listeners";
import type { Messages } from "../ui/messages";
import { alike, distinct, type Entry, hasSeen, headsOf, newId, settle, stamped, textsOf } from "./entries";
import { placeOfNotebook, placesOfPath } from "./places";
import { browserShelf, type Kind, notebookShelf, type Shelf, tableShelf } from "./shelves";

/** The share of a starter's lines that some code must have, to be taken for an answer to it. */
const LIKENESS = 0.6;

/** What a widget was made from. See widgets/base/work.py. */
export interface Origin {
  key: string;
  name?: string;
  /** The lines of an exercise's starter. */
  lines?: string[];
  /** A digest of the code that it came with. */
  code: string;
  /** The id of the cell that made it and its place among that cell's widgets, or "" if the host does not say. */
  slot: string;
  /** Digests that tell the kernel's notebook from others in one browser, or "" if it is not known, and its user. */
  notebook: string;
  account: string;
}

/** The kernel's copies: this widget's, and once they have been asked for, those of all of its kind. */
export interface WorkTraits<Code> {
  _kept: Entry<Code> | null;
  _all_kept: { entries: Record<string, Entry<Code>> } | null;
}

export interface Owner<Code> {
  host: Host;
  messages: Pick<Messages, "set">;
  signal: AbortSignal;
  /** Only with a kernel. */
  kernel?: { readonly values: WorkTraits<Code>; set(changes: Partial<WorkTraits<Code>>): void };
  /** The code that "Start again" returns to, if there is any. */
  starter?: Code;
  read(): Code;
  write(code: Code, time: number): void;
  /** Whether an entry from elsewhere is to replace the code on screen. Otherwise it is only offered. */
  follows(entry: Entry<Code>): boolean;
  /** Whether an entry's code has gone on into a cell, so that offering it back would only be a nuisance. */
  hasPassedOn?(entry: Entry<Code>): boolean;
  /** Put new code into the notebook's own text. Returns whether that holds all of it. */
  inCell?(code: Code): boolean;
  /** Whether edits under another key may have been for this widget, before it was changed. */
  resembles(entry: Entry<Code>): boolean;
}

/** A released draft or file has only the key of an exercise with no name, and that changes with the prompt. */
export function grewFrom({ name, lines = [] }: Origin, source: string) {
  return !name && lines.filter((line) => source.includes(line)).length >= LIKENESS * Math.max(lines.length, 1);
}

export class Work<Code = string> {
  readonly changed = new Listeners();
  readonly place?: Place;
  readonly browser?: Shelf<Code>;
  readonly notebook?: Shelf<Code>;
  readonly kernel?: Shelf<Code>;
  /** The most lasting place that the latest edit went to. */
  where: "cell" | "notebook" | "browser" | "kernel" | "nowhere";
  #writer = newId();
  #writes = 0;
  /** In case all the shelves lose it. */
  #written: Entry<Code>[] = [];
  #places?: ReturnType<typeof placesOfPath>;

  constructor(
    readonly kind: Kind,
    readonly origin: Origin,
    readonly owner: Owner<Code>,
  ) {
    const { host, kernel, signal } = owner;
    this.place = host.place ?? placeOfNotebook(host, kernel ? origin.notebook : "");
    this.browser = this.place && browserShelf(kind, this.place);
    this.notebook = host.notebook && notebookShelf(kind, host.notebook);
    const table = () => ({ ...kernel!.values._all_kept?.entries, [origin.key]: kernel!.values._kept });
    this.kernel = kernel && tableShelf<Code>(kind, table, (_, entry) => kernel.set({ _kept: entry ?? null }));
    this.where = this.#whereWith(true);
    this.#places = host.notebook && placesOfPath(host, origin.account);
    host.notebook?.onRenamed(() => this.#places!.note(this.place!.name, this.entry?.time ?? 0), signal);

    // A notebook may be an old copy, opened for the sake of code that has since been typed over.
    const [[filed], { entry }] = [this.#filed, this];
    if (filed && !textsOf(entry!).some((code) => alike(code, filed.source))) {
      this.#written = [this.#next({ ...entry!, earlier: [...(entry!.earlier ?? []), filed.source] })];
    }
    // Tabs that share a kernel hear of each other through it. Storage is quicker, and would echo half-typed code.
    for (const type of ["focus", "pageshow", SETTLING, ...(kernel ? [] : ["storage"])]) {
      addEventListener(type, () => this.follow(), { signal });
    }
  }

  /** A frame may lose its storage at any time. */
  #whereWith(isStored: boolean) {
    if (this.notebook) return "notebook";
    if (this.kernel && (!isStored || this.owner.host.isFramed)) return "kernel";
    return isStored && this.browser ? "browser" : "nowhere";
  }

  get #shelves() {
    return [this.notebook, this.browser, this.kernel].filter((shelf) => shelf !== undefined);
  }

  get #filed() {
    return this.notebook?.copies(this.origin.key) ?? [];
  }

  #copiesOf(key: string) {
    return [...this.#shelves.flatMap((shelf) => shelf.copies(key)), ...(key === this.origin.key ? this.#written : [])];
  }

  /** All the copies of any widget's work, as one. */
  entryOf(key: string) {
    return settle(this.#copiesOf(key), this.notebook?.copies(key)[0]);
  }

  get entry() {
    return this.entryOf(this.origin.key);
  }

  /** Edits that were left behind by a widget like this one, latest first. */
  get orphans() {
    const { key: own, slot } = this.origin;
    const isLeft = (entry: Entry<Code>) =>
      entry.slot === slot || !entry.slot || !this.owner.host.notebook?.cell(entry.slot.split(" ")[0]);
    const keys = [...new Set(this.#shelves.flatMap((shelf) => shelf.keys()))].filter((key) => key !== own);
    const all = keys.flatMap((key) => this.entryOf(key) ?? []);
    return all.filter((entry) => isLeft(entry) && this.owner.resembles(entry)).sort((a, b) => b.time - a.time);
  }

  /** Entries that may be this widget's, and so are offered, but are neither shown nor removed. */
  get #strays() {
    const { kind, entry, origin, place } = this;
    const copiesAt = (name: string) => browserShelf<Code>(kind, { name }).copies(origin.key);
    const paths = Object.entries(this.#places?.read() ?? {}).filter(([name]) => name !== place!.name);
    const renamed = paths.flatMap(([name, until]) => copiesAt(name).filter(({ time }) => time <= until));
    // A release kept a frame's work by its address.
    const framed = this.owner.host.isFramed && place?.name !== location.pathname ? copiesAt(location.pathname) : [];
    return entry ? renamed.filter((stray) => !hasSeen(entry, stray)) : [...renamed, ...framed, ...this.orphans];
  }

  /** The code that can be brought back. What has not been put aside on purpose is `waiting`, and comes first. */
  get spare() {
    const { owner } = this;
    const heads = [...headsOf(this.#copiesOf(this.origin.key), this.#filed[0]), ...this.#strays];
    const shown = [owner.read(), owner.starter];
    const unasked = heads.filter((head) => !owner.hasPassedOn?.(head)).map(({ source }) => source);
    return { waiting: distinct(unasked, shown), all: distinct([...unasked, ...heads.flatMap(textsOf)], shown) };
  }

  /** An entry that has seen all that there is. */
  #next(entry: Entry<Code>, strays: Entry<Code>[] = []): Entry<Code> {
    const seen = stamped([this.#writer, ++this.#writes], [...this.#copiesOf(this.origin.key), ...strays]);
    return { ...entry, seen, earlier: entry.earlier?.length ? entry.earlier : undefined };
  }

  #put(entry?: Entry<Code>) {
    const { key } = this.origin;
    this.#written = entry ? [entry] : [];
    this.notebook?.put(key, entry?.inCell && !entry.earlier ? undefined : entry);
    const isStored = this.browser?.put(key, entry) ?? false;
    if (!entry) return;
    this.#places?.note(this.place!.name, entry.time);
    this.where = entry.inCell ? "cell" : this.#whereWith(isStored);
  }

  #store(entry?: Entry<Code>) {
    this.#put(entry);
    this.kernel?.put(this.origin.key, entry);
    this.refresh();
  }

  /** Show `source`, and keep it with some other code. */
  #keep(source: Code, others: Code[]) {
    const { owner, entry } = this;
    const { name, code, slot } = this.origin;
    const time = Math.max(Date.now(), (entry?.time ?? 0) + 1); // Another computer's clock may be ahead.
    const earlier = distinct(others, [source, owner.starter]);
    const facts = {
      began: entry?.began ?? entry?.time ?? time,
      name,
      code,
      slot,
      inCell: owner.inCell?.(source) || undefined,
    };
    const next = this.#next({ source, time, earlier, ...facts }, this.#strays);
    owner.write(source, time);
    this.#store(next);
  }

  get #texts() {
    return [this.entry ?? [], this.#strays].flat().flatMap(textsOf);
  }

  /** `source` has been typed over `before`. */
  edit(source: Code, before: Code) {
    const texts = this.#texts;
    this.#keep(source, alike(this.entry?.source, before) ? texts.slice(1) : texts);
  }

  /** Change to other code, and put the present code aside. */
  replace(source: Code) {
    this.#keep(source, [this.owner.read(), ...this.#texts]);
  }

  /** The present code goes last, so that this goes round all of it. */
  bringBack() {
    const [source, ...rest] = this.spare.all;
    if (source !== undefined) this.#keep(source, [...rest, this.owner.read()]);
  }

  /** Forget all that could be brought back. The code on screen stays. */
  discard() {
    const { owner, entry } = this;
    const source = owner.read();
    const isTyped = this.#texts.some((code) => alike(code, source)) && !alike(source, owner.starter);
    const { name, code, slot } = this.origin;
    const alone = {
      time: Date.now(),
      ...(alike(entry?.source, source) && entry),
      source,
      earlier: [],
      name,
      code,
      slot,
    };
    const next = this.#next({ ...alone, began: entry?.began ?? alone.time }, this.#strays);
    this.#store();
    // Strays may be another widget's, so they stay. An entry that has seen them stops the offer.
    if (isTyped || this.#strays.length) this.#store(next);
  }

  /** Show what has been typed elsewhere. */
  follow() {
    const { entry, owner } = this;
    if (entry && owner.follows(entry) && !same(entry.source, owner.read())) {
      owner.write(entry.source, entry.time);
    }
    this.refresh();
  }

  /** Bring the notebook and the browser up to date with the code on screen, if that was typed elsewhere. */
  file() {
    const { entry, origin, owner } = this;
    if (!entry || !alike(entry.source, owner.read())) return;
    const [first] = entry.inCell ? [entry] : ((this.notebook ?? this.browser)?.copies(origin.key) ?? []);
    const { name, code, slot } = origin;
    if (!first?.code || !alike(first.source, entry.source)) this.#put({ ...entry, name, code, slot });
  }

  /** Make an orphan this widget's own. */
  adopt(orphan: Entry<Code>) {
    const { name, code, slot } = this.origin;
    const earlier = distinct(this.#texts, [orphan.source, this.owner.starter]);
    this.#store(this.#next({ ...orphan, earlier, name, code, slot }, this.#strays));
  }

  /** Note a result in the browser alone. */
  note(source: Code, result: Pick<Entry, "score" | "hangs">) {
    const { browser, origin } = this;
    const entry = settle(browser?.copies(origin.key) ?? []);
    if (entry?.source === source) browser!.put(origin.key, { ...entry, ...result });
  }

  /** Say what is waiting, and tell the bars. */
  refresh() {
    const actions = [
      { label: "Bring them back", run: () => this.bringBack() },
      { label: "Discard them", run: () => this.discard() },
    ];
    const offer = { text: "You made edits to this code earlier.", warning: true, actions };
    this.owner.messages.set("edits", this.spare.waiting.length > 0 && [offer]);
    this.changed.call();
  }
}
