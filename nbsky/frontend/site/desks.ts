// Students who share a browser each have a desk: a place of their own for a site's work. One desk is in use at a time.

import type { Place } from "../platform/host";
import { newId } from "../work/entries";
import { noteDownload, rememberStudent } from "../work/places";
import { browserShelf } from "../work/shelves";
import { store, stored } from "../work/storage";

/** The desks' ids. The first desk's is "". Of two registers, the later says which is in use. */
export interface Register {
  time: number;
  current: string;
  all: string[];
  forgotten: string[];
}

export class Desks {
  constructor(readonly site: Place) {}

  get register(): Register {
    return stored<Register>(`nbsky-desks ${this.site.name}`)[0] ?? { time: 0, current: "", all: [""], forgotten: [] };
  }

  placeOf(desk = this.register.current): Place {
    const isForgotten = () => this.register.forgotten.includes(desk);
    return { ...(desk ? { name: `${this.site.name}/${desk}` } : this.site), isForgotten };
  }

  /** Use another desk, or a new one, and perhaps forget one. */
  change(current = newId(), ...forgotten: string[]) {
    this.merge({ time: Math.max(Date.now(), this.register.time + 1), current, all: [current], forgotten });
  }

  merge(other: Register) {
    const own = this.register;
    const forgotten = [...new Set([...own.forgotten, ...other.forgotten])];
    const all = [...new Set([...own.all, ...other.all])].filter((desk) => !forgotten.includes(desk));
    const { time, current } = other.time > own.time ? other : own;
    store(`nbsky-desks ${this.site.name}`, { time, current, all, forgotten });
    for (const desk of forgotten.filter((each) => !own.forgotten.includes(each))) this.#clear(this.placeOf(desk));
  }

  #clear(place: Place) {
    for (const kind of ["answers", "shaders"] as const) {
      const shelf = browserShelf(kind, place);
      for (const key of shelf.keys()) shelf.put(key);
      noteDownload(kind, place, false);
    }
    rememberStudent(place, "");
  }
}
