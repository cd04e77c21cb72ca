// Python's commands, in order. widgets/transport/commands.py says how they travel.

import type { Model } from "../platform/host";

export interface Command<Traits = object> {
  name: string;
  /** Python's number for it. One that a button gave has none. */
  id?: number;
  /** Traits as they were when it was given. */
  pinned?: Partial<Traits>;
  /** Whether it is worth carrying out while the widget is out of sight. */
  urgent?: boolean;
}

interface Sent extends Command {
  id: number;
  /** The names of the pinned traits, and the values of those that differ from the command before. */
  pins: string[];
  changes: Record<string, unknown>;
}

export class Commands<Traits> {
  waiting: Command<Traits>[] = [];
  #model: Model;
  #last = 0;
  #values: Record<string, unknown> = {};

  constructor(model: Model, onArrival: () => void, signal: AbortSignal) {
    this.#model = model;
    const arrive = () => {
      this.#collect();
      if (this.waiting.length) onArrival();
    };
    model.on("_commands", () => queueMicrotask(arrive), signal);
    this.#collect();
  }

  #collect() {
    const { first, last, done } = this.#model.get("_commands") as { first: number; last: number; done: number };
    for (let id = Math.max(first, this.#last + 1); id <= last; id++) {
      const { pins, changes, ...command } = this.#model.get(`_command_${id - first}`) as Sent;
      Object.assign(this.#values, changes);
      const pinned = Object.fromEntries(pins.map((name) => [name, this.#values[name]])) as Partial<Traits>;
      if (id > done) this.waiting.push({ ...command, pinned });
    }
    this.#last = last;
  }

  /** Forget the waiting commands of these kinds. */
  drop(...names: string[]) {
    this.waiting = this.waiting.filter(({ name }) => !names.includes(name));
  }

  /** Tell Python that all up to this one are done, so that a reload does not repeat them. */
  acknowledge(id: number) {
    this.#model.send({ type: "done", id });
  }
}
