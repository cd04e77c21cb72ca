// Which part of the browser's storage is a site's, a page's or a notebook's, and what is known there of its student.

import type { Host, Place } from "../platform/host";
import type { Kind } from "./shelves";
import { attempt, keysUnder, store, stored } from "./storage";

/** Moodle puts a revision in a resource's address, and raises it whenever the resource's settings are saved. */
const steady = (address: string) => address.replace(/(\/mod_resource\/content\/)\d+\//, "$1");

/**
 * The place of a site or an exported page, by the id that it was made with. One with a new id at a known address is
 * taken for a new edition. A release kept work under the name `released`, which held the address.
 */
export function placeOfPage(id: string, address: string, released: string): Place {
  const keys = [id, steady(address)].map((each) => `nbsky-place ${each}`);
  const [{ name } = { name: `id:${id}` }] = keys.flatMap((key) => stored<{ name: string }>(key));
  for (const key of keys) store(key, { name });
  const names = ["draft", "shader", "student"]
    .flatMap((kind) => keysUnder(`nbsky-${kind} `))
    .map((key) => key.split(" ")[0]);
  return { name, formers: [...new Set(names)].filter((each) => steady(each) === steady(released)) };
}

/**
 * The place of a notebook, by the kernel's name for it, or else by its address. The address of a frame is not the
 * notebook's: VS Code gives all notebooks one, and Colab each output a new one.
 */
export function placeOfNotebook({ user, notebook, isFramed }: Host, id: string): Place | undefined {
  if (id) return { name: user + id };
  return isFramed && !notebook ? undefined : { name: location.pathname };
}

/**
 * A notebook that is renamed gets another place when its kernel restarts, and may not have been saved. So the browser
 * notes the places that each path has had, each with the time until which.
 */
export function placesOfPath({ user, notebook }: Host, account: string) {
  const key = () => `nbsky-notebook ${user}${account} ${notebook!.path}`;
  const read = (at = key()) => stored<{ places: Record<string, number> }>(at)[0]?.places ?? {};
  let last = key();
  function note(place: string, time: number) {
    const places = read();
    for (const [name, until] of [...Object.entries(read(last)), [place, time] as const]) {
      places[name] = Math.max(until, places[name] ?? 0);
    }
    store((last = key()), { places });
  }
  return { read, note };
}

const namesOf = ({ name, formers = [] }: Place) => [name, ...formers];

/** The student's name, as this browser remembers it. */
export const studentAt = (place: Place) =>
  namesOf(place)
    .map((name) => attempt(() => localStorage.getItem(`nbsky-student ${name}`)))
    .find(Boolean) ?? "";

export function rememberStudent(place: Place, student: string) {
  for (const name of namesOf(place)) store(`nbsky-student ${name}`);
  if (student && !place.isForgotten?.()) attempt(() => localStorage.setItem(`nbsky-student ${place.name}`, student));
}

/** Whether the student has ever had this kind of work in a file. */
export const wasDownloaded = (kind: Kind, { name }: Place) => stored(`nbsky-downloaded ${name} ${kind}`).length > 0;
export const noteDownload = (kind: Kind, { name }: Place, was = true) =>
  store(`nbsky-downloaded ${name} ${kind}`, was ? {} : undefined);
