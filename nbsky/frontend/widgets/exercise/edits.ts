// Keeps a student's code, and decides which copy comes back: the kernel's, the notebook's or the browser's.

import type { Kept } from "../../work/shelves";
import { grewFrom, Work } from "../../work/work";
import type { Exercise } from "./exercise";

export class Edits {
  readonly work: Work;

  constructor(readonly exercise: Exercise) {
    const { host, model, messages, state } = exercise;
    const { _origin: origin, starter } = state.values;
    const resembles = ({ code, name, source }: Kept) =>
      code ? code === origin.code || (!!name && name === origin.name) : grewFrom(origin, source);
    this.work = new Work("answers", origin, {
      ...{ host, messages, starter, resembles, live: model.live },
      read: () => state.values.source,
      write: (source, time) => state.set({ source, _edited: time, _given: "" }),
    });
    this.#restore();
    state.follow(["source", "_edited", "_given"], () => queueMicrotask(() => this.catchUp()));
  }

  /** The work that was done on this exercise before it was reworded. */
  get #inherited() {
    const { orphans, origin, owner } = this.work;
    const isSame = ({ code, slot, name }: Kept) =>
      code ? code === origin.code && (slot === origin.slot || (!!name && name === origin.name)) : !owner.live;
    return orphans.find(([, kept]) => isSame(kept))?.[1];
  }

  /** What Python has set stays, and so do newer edits that the kernel has from another browser. */
  #restore() {
    const { work } = this;
    const edited = work.owner.live ? this.exercise.state.values._edited : 0;
    const kept = work.kept ?? this.#inherited;
    if (kept && edited !== null && [kept, ...work.copies].some(({ time }) => time >= edited)) {
      work.owner.write(kept.source, kept.time);
    }
  }

  /** Keep code that was not typed here. An exercise that is never shown, as when a teacher marks, keeps nothing. */
  catchUp() {
    const { work, exercise } = this;
    const { source, _edited: time, _given: given } = exercise.state.values;
    if (!exercise.views.size) return;
    const { kept } = work;
    // The notebook if there is one, since it may lack what came from a draft or from another window.
    const has = (work.notebook ?? work.browser).all().find(([key]) => key === work.origin.key)?.[1];
    if (given && work.owner.live) {
      work.keep(source, Date.now(), { loaded: given === "load" });
    } else if (time && time >= (kept?.time ?? 0) && (has?.source !== source || !has.code)) {
      work.store({ ...(kept?.source === source && kept), earlier: kept?.earlier, began: kept?.began, source, time });
    }
    work.refresh();
  }

  /** Whether this code has reset the GPU before. */
  hangs(source: string) {
    return this.work.copies.some((kept) => kept.hangs && kept.source === source);
  }

  /** Note a result in the browser. The notebook is left alone, or marking would change it. */
  note(source: string, result: Pick<Kept, "score" | "hangs">) {
    const { kept, browser, origin } = this.work;
    if (kept?.source === source) browser.put(origin.key, { ...kept, ...result });
  }
}
