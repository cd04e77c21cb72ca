// A sky's tiles: which have come from Python, and waiting for others. The other half is sky/io/tiles.py.

import type { Sampling } from "../gpu/targets";
import type { Host, Model } from "../platform/host";
import { Listeners } from "../platform/listeners";
import { Asset } from "./asset";
import { decode } from "./decode";
import { bytesFor } from "./levels";
import { PRIORITY, queueFor, type RequestQueue } from "./requests";

/** Level, face in GL's order, column and row. Joined by commas, they are its name. */
export type Place = [number, number, number, number];

interface Shape {
  /** Of a face, at each level. */
  sides: number[];
  /** Whether texels are linear light, to be multiplied by `gain`; otherwise they are sRGB as stored. */
  hdr: boolean;
  gain: number;
  /** Texels a radian that hold detail, for each texel of a side. */
  density: number;
}

const TILE = 512;
/** Milliseconds for which a tile that is ready waits for others. */
const TOGETHER = 300;
/** Milliseconds after which a tile in view is late enough to say so. */
const LATE = 1500;

export class Tiles extends Asset {
  shape: Shape = { sides: [], hdr: false, gain: 1, density: 0 };
  model?: Model;
  /** Detail waits for a preview that is loading, so that it is never the preview which finds no GPU memory. */
  previewed = Promise.resolve();
  /** When the latest tiles in view were ready. */
  releasedAt = 0;
  /** Each tile's format, and its bytes or their id. */
  #sent: Record<string, [string, string | ArrayBufferView<ArrayBuffer>]> = {};
  #counts: number[] = [];
  #queue: RequestQueue;
  /** How many tiles in view are loading, those of them that are late, and the wait of those that are ready. */
  #loading = 0;
  #late = new Set<Place[]>();
  #released = new Listeners();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    readonly host: Host,
    readonly id: string,
  ) {
    super();
    this.#queue = queueFor(host.request);
  }

  protected async load() {
    const model = (this.model = await this.host.model(this.id));
    this.shape = model.get("shape") as Shape;
    const read = () => {
      const had = this.#wholeLevels;
      Object.assign(this.#sent, model.get("sent"), model.get("inline"));
      this.#counts = this.shape.sides.map(() => 0);
      for (const name in this.#sent) this.#counts[parseInt(name)]++;
      this.#queue.noteArrival();
      if (had !== this.#wholeLevels) this.announce();
    };
    const report = () => {
      this.error = model.get("error") as string;
      this.announce();
    };
    for (const key of ["sent", "inline"]) model.on(key, read, this.signal);
    for (const key of ["lighting", "error"]) model.on(key, report, this.signal);
    read();
    report();
  }

  get #wholeLevels() {
    return this.#counts.filter((_, level) => this.hasAll(level)).length;
  }

  /** Whether there is a Python to ask for more. */
  get canAsk() {
    return Boolean(this.model?.live) && !this.error;
  }

  /** Whether some of the view has been waiting for Python for a while, as it must while a cell runs. */
  get isLate() {
    return this.#late.size > 0 && this.canAsk;
  }

  has(place: Place) {
    return String(place) in this.#sent;
  }

  hasAll(level: number) {
    return this.#counts[level] === 6 * this.across(level) ** 2;
  }

  /** How many tiles span a face. */
  across(level: number) {
    return 2 ** Math.max(0, Math.ceil(Math.log2(this.shape.sides[level] / TILE)));
  }

  /** A tile's texels in its face, with its border of one. */
  area([level, , column, row]: Place) {
    const edge = (index: number) => Math.round((index * this.shape.sides[level]) / this.across(level));
    const [x, y] = [edge(column) - 1, edge(row) - 1];
    return { x, y, width: edge(column + 1) + 1 - x, height: edge(row + 1) + 1 - y };
  }

  /** GPU memory for so many texels. */
  weight(texels: number) {
    return bytesFor(texels, this.shape.hdr);
  }

  /** Wait until the page has these tiles. */
  async expect(places: Place[], priority: number, signal: AbortSignal) {
    let names = places.map(String);
    const lacking = () => (names = names.filter((name) => !(name in this.#sent)));
    const noteLate = () => this.#late.add(places).size === 1 && this.announce();
    const timer = priority === PRIORITY.inView ? setTimeout(noteLate, LATE) : undefined;
    try {
      await this.#queue.until(
        { id: this.id, model: this.model!, priority, lacking, canAsk: () => this.canAsk },
        signal,
      );
    } finally {
      clearTimeout(timer);
      if (this.#late.delete(places) && !this.#late.size) this.announce();
    }
  }

  /** Load something that is in view. It ends together with any others, since a frame for each would slow them all. */
  async inView<Loaded>(load: () => Promise<Loaded>) {
    this.#loading++;
    const loaded = await load().finally(() => this.#releaseIn(--this.#loading ? TOGETHER : 0));
    await this.#released.next(this.signal);
    return loaded;
  }

  #releaseIn(wait: number) {
    if (this.#timer && wait) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.releasedAt = performance.now();
      this.#released.call();
    }, wait);
  }

  textures(places: Place[], sampling: Sampling) {
    const decodeOne = async (place: Place) => {
      const [format, data] = this.#sent[String(place)];
      const size = this.area(place);
      const view = typeof data === "string" ? await this.host.bytes(data) : data;
      return decode({ format, ...size }, new Uint8Array(view.buffer, view.byteOffset, view.byteLength), size, sampling);
    };
    return Promise.all(places.map(decodeOne));
  }
}
