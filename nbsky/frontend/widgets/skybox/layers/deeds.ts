// What has been done to the paint in this page, until Python's record has it. With no Python, it stays here.
// The other half is widgets/skybox/painting.py.

import { PAGE } from "../../../runtime/state";
import type { Skybox } from "../skybox";
import type { Faded, Stroke } from "./description";

/** Counts this page's messages, whichever of its widgets sends them, since one may be opened again. */
let sent = 0;
/** Milliseconds for which paint is gathered before Python is told. */
const GATHER = 150;

/** Deeds of one `gesture` are undone together. `count` is that of its message, once it has been sent. */
export interface Deed {
  layers: string[];
  gesture: number;
  /** Without one, it is a clearing. */
  stroke?: Stroke;
  count?: number;
}

function continues(last: Deed | undefined, { layers, gesture, stroke }: Deed) {
  const isOpen = last?.stroke && stroke && !last.count && last.gesture === gesture && `${last.layers}` === `${layers}`;
  return isOpen && last.stroke!.radius === stroke.radius && `${last.stroke!.points.at(-1)}` === `${stroke.points[0]}`;
}

export class Deeds {
  /** Rises when one is taken back, so that the paint is drawn anew. */
  revision = 0;
  #all: Deed[] = [];
  #undrawn: Deed[] = [];

  constructor(readonly skybox: Skybox) {
    const { state } = skybox;
    state.follow(["_painted"], () => {
      const heard = Object.values(state.values._painted)[0]?.heard[PAGE] ?? 0;
      this.#all = this.#all.filter(({ count = Infinity }) => count > heard);
    });
  }

  /** Those that are not in Python's record of a layer, which has `heard` so many messages. */
  unheard(layer: string, heard: Record<string, number>) {
    return this.#all.filter(({ layers, count = Infinity }) => layers.includes(layer) && count > (heard[PAGE] ?? 0));
  }

  /** What has happened since the last frame. */
  take() {
    return this.#undrawn.splice(0);
  }

  get undoable() {
    return this.#all.length > 0;
  }

  /** A trail that only fades is drawn, and not kept. */
  add(deed: Deed, isKept = true) {
    const last = this.#all.findLast(({ layers }) => layers.includes(deed.layers[0]));
    this.#undrawn.push(deed);
    this.skybox.frames.redraw();
    if (!isKept) return;
    if (continues(last, deed)) return void last!.stroke!.points.push(...deed.stroke!.points.slice(1));
    this.#all.push(structuredClone(deed));
    setTimeout(() => this.#flush(), deed.stroke ? GATHER : 0);
  }

  undo(layers: string[]) {
    this.#flush();
    if (this.skybox.model.live) return void this.#send({ action: "undo", layers });
    const last = this.#all.findLast((deed) => deed.layers.some((id) => layers.includes(id)));
    this.#all = this.#all.filter(({ gesture }) => gesture !== last?.gesture);
    this.revision++;
    this.skybox.frames.redraw();
  }

  /** Say how far a layer's paint has faded. */
  report(layer: string, revision: number, faded: Faded) {
    this.#flush();
    if (this.skybox.model.live) this.#send({ action: "fade", layers: [layer], revision, faded });
  }

  #flush() {
    if (!this.skybox.model.live) return;
    for (const deed of this.#all) deed.count ??= this.#send({ ...deed, action: deed.stroke ? "stroke" : "clear" });
  }

  #send(message: object) {
    this.skybox.model.send({ ...message, type: "paint", page: PAGE, count: ++sent });
    return sent;
  }
}
