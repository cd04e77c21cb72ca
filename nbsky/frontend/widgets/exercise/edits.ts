// Keeps a student's code: what they type, what Python loads for them, and what they typed before a rewording.

import type { Entry } from "../../work/entries";
import { grewFrom, Work } from "../../work/work";
import type { Exercise } from "./exercise";

export class Edits {
  readonly work: Work;

  constructor(readonly exercise: Exercise) {
    const { host, model, messages, state, signal } = exercise;
    const { _origin: origin, starter } = state.values;
    const resembles = ({ code, name, source }: Entry) =>
      code ? code === origin.code || (!!name && name === origin.name) : grewFrom(origin, source);
    // What Python has set stays.
    const follows = () => !model.live || state.values._edited !== null;
    this.work = new Work("answers", origin, {
      ...{ host, messages, signal, starter, resembles, follows },
      kernel: model.live ? state : undefined,
      read: () => state.values.source,
      write: (source, time) => state.set({ source, _edited: time, _given: "" }),
    });
    const entry = this.work.entry ?? this.#inherited;
    if (entry && follows()) this.work.owner.write(entry.source, entry.time);
    state.follow(["source", "_edited", "_given", "_kept"], () => queueMicrotask(() => this.catchUp()));
  }

  /** The work that was done on this exercise before it was reworded. */
  get #inherited() {
    const { orphans, origin, kernel } = this.work;
    return orphans.find(({ code, slot, name }) =>
      code ? code === origin.code && (slot === origin.slot || (!!name && name === origin.name)) : !kernel,
    );
  }

  /** Keep code that was not typed here. An exercise that is never shown, as when a teacher marks, keeps nothing. */
  catchUp() {
    const { work, exercise } = this;
    const { source, _edited: time, _given: given } = exercise.state.values;
    if (!exercise.views.size) return;
    if (given && work.kernel) work.replace(source);
    else if (time && work.entry) work.file();
    else if (time && source === this.#inherited?.source) work.adopt(this.#inherited);
    work.refresh();
  }

  /** Whether this code has reset the GPU before. */
  hangs(source: string) {
    const { entry } = this.work;
    return Boolean(entry?.hangs && entry.source === source);
  }
}
