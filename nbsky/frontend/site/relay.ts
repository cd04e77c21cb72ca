// Firefox gives each file on a disk a storage of its own. So there a page loads the site's other pages out of sight,
// and they tell each other what they have.

import { element } from "../platform/dom";
import { type Entry, newId } from "../work/entries";
import { noteDownload, rememberStudent, studentAt, wasDownloaded } from "../work/places";
import { store, stored } from "../work/storage";
import { Answers } from "./answers";
import type { Desks, Register } from "./desks";

interface Note {
  storage: string;
  register: Register;
  desks: { desk: string; student: string; downloaded: boolean; entries: [string, Entry][] }[];
}

const HASH = "#work";
export const isRelay = parent !== window && location.protocol === "file:" && location.hash === HASH;

/** Tells this storage from others, and says whether another file has been found to have the same one. */
function storage() {
  const [known = { id: newId(), isShared: false }] = stored<{ id: string; isShared: boolean }>("nbsky-storage");
  store("nbsky-storage", known);
  return known;
}

function noteOf(desks: Desks): Note {
  const { register } = desks;
  const describe = (desk: string) => {
    const place = desks.placeOf(desk);
    const { entries } = new Answers(place, []);
    return { desk, student: studentAt(place), downloaded: wasDownloaded("answers", place), entries };
  };
  return { storage: storage().id, register, desks: register.all.map(describe) };
}

function hear(desks: Desks, note: Note) {
  desks.merge(note.register);
  for (const { desk, student, downloaded, entries } of note.desks) {
    const place = desks.placeOf(desk);
    for (const [key, entry] of entries) new Answers(place, []).merge(key, entry);
    if (student && !studentAt(place)) rememberStudent(place, student);
    if (downloaded && !place.isForgotten!()) noteDownload("answers", place);
  }
}

/** For a page that is loaded out of sight. A file's origin has no name, so messages are known by their window. */
export function relay(desks: Desks) {
  const tell = () => parent.postMessage(noteOf(desks), "*");
  addEventListener("storage", tell); // Its page is open in a tab too.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    hear(desks, data);
    tell();
  });
}

/** Returns the function that tells the other pages of a change. */
export function gather(desks: Desks, pages: string[], onNews: () => void) {
  const tell = (frame: HTMLIFrameElement) => frame.contentWindow?.postMessage(noteOf(desks), "*");
  const onload = (event: Event) => tell(event.target as HTMLIFrameElement);
  const frames = pages.map((page) => element("iframe", { src: page + HASH, hidden: true, onload }));
  if (storage().isShared) return () => {};
  addEventListener("message", ({ source, data }) => {
    if (!frames.some(({ contentWindow }) => contentWindow === source)) return;
    const { id } = storage();
    if (data.storage === id) return void store("nbsky-storage", { id, isShared: true });
    document.body.append(...frames.filter(({ isConnected }) => !isConnected));
    hear(desks, data);
    onNews();
  });
  document.body.append(...frames.slice(0, 1));
  return () => frames.forEach(tell);
}
