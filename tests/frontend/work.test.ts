// Generated sequences of what people do to a notebook, against one rule: what was typed can be got back.

import { beforeEach, expect, test, vi } from "vitest";
import { type Host, type NotebookFile, SETTLING } from "../../nbsky/frontend/platform/host";
import { Listeners } from "../../nbsky/frontend/platform/listeners";
import { Answers } from "../../nbsky/frontend/site/answers";
import { Desks } from "../../nbsky/frontend/site/desks";
import { placeOfPage } from "../../nbsky/frontend/work/places";
import { Work, type WorkTraits } from "../../nbsky/frontend/work/work";

const STARTER = "starter";
let window: EventTarget;

function newBrowser() {
  const storage: Record<string, string> = Object.create({
    getItem: (key: string) => storage[key] ?? null,
    setItem: (key: string, text: string) => void (storage[key] = text),
    removeItem: (key: string) => void delete storage[key],
  });
  vi.stubGlobal("localStorage", storage);
  return storage;
}

beforeEach(() => {
  newBrowser();
  vi.stubGlobal("location", { pathname: "/lab" });
  vi.stubGlobal("addEventListener", (...all: [string, () => void]) => window.addEventListener(...all));
});

/** As Jupyter saves: with sorted keys. */
const saved = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_, each) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each,
  );

/** A notebook on the disk, and its kernel. */
interface File {
  path: string;
  metadata: Record<string, unknown>;
  session: string;
  kept: WorkTraits<never>["_kept"];
}
const newFile = (path: string, metadata = {}): File => ({ path, metadata, session: path, kept: null });

/** One exercise or shader, in a tab that has a notebook or a page open. */
class Tab<Code = string> {
  work!: Work<Code>;
  screen!: Code;
  offered = false;
  metadata: Record<string, unknown>;
  readonly renamed = new Listeners();
  #window!: EventTarget;
  #life = new AbortController();

  constructor(
    readonly file?: File,
    readonly starter = STARTER as Code,
    readonly more: Partial<Host> = {},
  ) {
    this.metadata = saved(file?.metadata ?? {});
    this.run();
  }

  run() {
    const { file, starter } = this;
    this.#life.abort();
    const { signal } = (this.#life = new AbortController());
    const notebook = file && {
      get path() {
        return file.path;
      },
      read: () => this.metadata,
      write: (changes: object) => (this.metadata = saved({ ...this.metadata, ...changes })),
      cell: () => ({}),
      onRenamed: (listener: () => void) => this.renamed.add(listener, signal),
    };
    const values = { _kept: file?.kept ?? null, _all_kept: null };
    const kernel = file && { values, set: (changes: object) => (file.kept = Object.assign(values, changes)._kept) };
    const isShader = typeof starter !== "string";
    window = this.#window = new EventTarget();
    this.screen = starter;
    const origin = { key: "key", code: "code", slot: "cell 1", notebook: file?.session ?? "", account: "" };
    this.work = new Work<Code>(isShader ? "shaders" : "answers", origin, {
      host: { user: "", notebook: notebook as unknown as NotebookFile, ...this.more } as Host,
      messages: { set: (_, said) => void (this.offered = Boolean(said)) },
      ...{ signal, kernel, starter },
      read: () => this.screen,
      write: (code) => (this.screen = code),
      follows: () => !isShader,
      resembles: () => false,
    });
    this.work.follow();
    this.work.file();
  }

  type(code: Code) {
    this.work.edit(code, this.screen);
  }

  settle() {
    this.#window.dispatchEvent(new Event(SETTLING));
    this.work.file();
  }

  save() {
    this.settle();
    this.file!.metadata = saved(this.metadata);
  }

  get reachable() {
    return [this.screen, ...this.work.spare.all];
  }
}

function randomFrom(seed: number) {
  return (below: number) => (seed = (seed * 48271) % 2147483647) % below;
}

test.each(["answers", "shaders", "page"])("no text is lost from %s until it is typed over or forgotten", (kind) => {
  const codeOf = (text: string) => (kind === "shaders" ? { image: text, common: "", A: "a" } : text);
  for (let seed = 1; seed <= 150; seed++) {
    newBrowser();
    const pick = randomFrom(seed * 7919);
    const open = (file?: File) => new Tab(file, codeOf(STARTER));
    const first = kind === "page" ? undefined : newFile("a");
    const tabs = [open(first)];
    /** For each notebook, the texts that its owner has not given up. */
    const owed = new Map([[first, new Set<string>()]]);
    const done: string[] = [];
    for (let step = 0; step < 30; step++) {
      const at = pick(tabs.length);
      const [tab, text] = [tabs[at], `text ${step}`];
      const { file, work } = tab;
      const texts = owed.get(file)!;
      const key = (code: unknown) => (typeof code === "string" ? code : (code as { image: string }).image);
      const actions: Record<string, () => unknown> = {
        type() {
          texts.add(text).delete(key(tab.screen));
          tab.type(codeOf(text));
        },
        open: () => texts.add(text) && work.replace(codeOf(text)),
        restart: () => work.replace(codeOf(STARTER)),
        back: () => work.bringBack(),
        forget() {
          for (const code of work.spare.all) texts.delete(key(code));
          work.discard();
        },
        rerun: () => tab.run(),
        focus: () => tab.settle(),
        reload: () => (tabs[at] = open(file)),
        "second tab": () => tabs.push(open(file)),
        ...(file && {
          save: () => tab.save(),
          kernel: () => Object.assign(file, { kept: null, session: file.path }),
          rename() {
            file.path = `renamed ${step}`;
            for (const each of tabs) if (each.file === file) each.renamed.call();
          },
          duplicate() {
            tabs.push(open(newFile(`copy ${step}`, file.metadata)));
            owed.set(tabs.at(-1)!.file, new Set(tabs.at(-1)!.reachable.map(key)).difference(new Set([STARTER])));
          },
        }),
      };
      const names = ["type", "type", ...Object.keys(actions)];
      const name = names[pick(names.length)];
      done.push(`${name} in ${at}`);
      actions[name]();
      // What one would find on coming back to each notebook, with whatever was not saved.
      for (const [each, wanted] of owed) {
        const before = { ...localStorage };
        const found = open(each && { ...each }).reachable.map(key);
        Object.assign(newBrowser(), before);
        expect(found, `seed ${seed}: ${done}`).toEqual(expect.arrayContaining([...wanted]));
      }
    }
  }
});

test("typing on leaves nothing behind, in one tab or in two", () => {
  const file = newFile("a");
  const tabs = [new Tab(file), new Tab(file)];
  for (let step = 0; step < 50; step++) {
    tabs[step % 2].settle();
    tabs[step % 2].type(`text ${step}`);
  }
  expect(tabs[1].reachable).toEqual(["text 49"]);
});

test("in a copied notebook the offer goes once it is taken, and discarding keeps what is on screen", () => {
  const [starter, typed] = [STARTER, "typed"].map((image) => ({ image, common: "", A: "" }));
  const original = new Tab(newFile("a"), starter);
  original.type(typed);
  original.save();
  const copy = new Tab(newFile("b", original.file!.metadata), starter);
  expect(copy.offered).toBe(true);
  copy.work.bringBack();
  expect([copy.offered, copy.screen]).toEqual([false, typed]);
  copy.work.discard();
  expect(copy.metadata).toMatchObject({ shaders: { key: { source: typed } } });
});

test("an old copy of a notebook gives back code that has since been typed over", () => {
  const tab = new Tab(newFile("a"));
  tab.type("good");
  tab.save();
  tab.type("spoilt");
  expect(new Tab(tab.file).reachable).toEqual(["spoilt", "good"]);
});

test("released work opens under any of Moodle's revisions, and a site's id finds it anywhere", () => {
  const address = (revision: number) => `/pluginfile.php/7/mod_resource/content/${revision}/`;
  const visit = (id: string, at: string) => new Tab(undefined, STARTER, { place: placeOfPage(id, at, `site:${at}`) });
  const release = (revision: number, entry: object) =>
    localStorage.setItem(`nbsky-draft site:${address(revision)} key`, JSON.stringify({ version: 1, ...entry }));
  release(1, { source: "first", time: 5, earlier: ["aside"] });
  release(2, { source: "second", time: 6 });
  const tab = visit("one", address(3));
  expect(tab.reachable).toEqual(["second", "first", "aside"]);
  tab.type("third");
  expect(visit("one", "/elsewhere/").reachable).toEqual(["third", "first", "aside"]);
  expect(visit("rebuilt", address(4)).screen).toBe("third");
  expect(visit("another", "/another/").reachable).toEqual([STARTER]);
});

test("an older file goes aside, and a forgotten desk takes no more", () => {
  const desks = new Desks({ name: "site" });
  const listed = { id: "", key: "key", name: "", code: "code", starter: STARTER, widgets: "" };
  const tab = new Tab(undefined, STARTER, { place: desks.placeOf() });
  tab.type("newer");
  expect(new Answers(desks.placeOf(), [listed]).take([["key", { source: "older", time: 5 }]])).toEqual(["older"]);
  expect(tab.reachable).toEqual(["newer", "older"]);
  desks.change(undefined, "");
  tab.type("too late");
  expect(JSON.stringify(localStorage)).not.toMatch(/newer|older|late/);
});
