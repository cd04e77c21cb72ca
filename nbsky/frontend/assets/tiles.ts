// A sky's tiles: which have come from Python, and asking for others. The other half is sky/io/tiles.py.

import type { Sampling } from "../gpu/targets";
import type { Host, Model } from "../runtime/host";
import { Listeners } from "../runtime/listeners";
import { Asset } from "./asset";
import { decode } from "./decode";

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
/** Milliseconds after which a request may have been lost with the connection. */
const PATIENCE = 10_000;
/** Milliseconds for which a tile that is ready waits for others. */
const TOGETHER = 300;

export class Tiles extends Asset {
  shape: Shape = { sides: [], hdr: false, gain: 1, density: 0 };
  model?: Model;
  /** Detail waits for a preview that is loading, so that it is never the preview which finds no GPU memory. */
  previewed = Promise.resolve();
  /** When the latest tiles in view were ready. */
  releasedAt = 0;
  /** Each tile's format, and its bytes or their id. */
  #sent: Record<string, [string, string | DataView<ArrayBuffer>]> = {};
  #counts: number[] = [];
  #arrived = new Listeners();
  /** The names that are waited for, and the last request. */
  #wishes = new Set<string[]>();
  #asked = { turn: -1, at: 0 };
  /** How many tiles in view are loading, and the wait of those that are ready. */
  #pressing = 0;
  #released = new Listeners();
  #timer?: ReturnType<typeof setTimeout>;
  #fading?: ReturnType<typeof setTimeout>;

  constructor(
    readonly host: Host,
    readonly id: string,
  ) {
    super();
  }

  protected async load() {
    const model = (this.model = await this.host.model(this.id));
    this.shape = model.get("shape") as Shape;
    const read = () => {
      const had = this.#wholeLevels;
      Object.assign(this.#sent, model.get("sent"), model.get("loose"));
      this.#counts = this.shape.sides.map(() => 0);
      for (const name in this.#sent) this.#counts[parseInt(name)]++;
      this.#arrived.call();
      if (had !== this.#wholeLevels) this.announce();
    };
    const report = () => {
      this.error = model.get("error") as string;
      this.announce();
    };
    for (const key of ["sent", "loose"]) model.on(key, read, this.signal);
    model.on("turn", () => this.#ask(), this.signal);
    for (const key of ["lighting", "error"]) model.on(key, report, this.signal);
    read();
    report();
  }

  get #wholeLevels() {
    return this.#counts.filter((_, level) => this.hasAll(level)).length;
  }

  /** Whether there is a Python to ask for more. */
  get canAsk() {
    return Boolean(this.host.cut ?? this.model?.live) && !this.error;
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

  /** GPU memory for so many texels, with their mipmaps. */
  weight(texels: number) {
    return (texels * (this.shape.hdr ? 32 : 16)) / 3;
  }

  /** Wait until the page has these tiles. */
  async expect(places: Place[], signal: AbortSignal) {
    const names = places.map(String);
    this.#wishes.add(names);
    queueMicrotask(() => this.#ask()); // Once all of a frame's wishes are in.
    try {
      while (!this.host.cut && !names.every((name) => name in this.#sent)) await this.#arrived.next(signal);
    } finally {
      this.#wishes.delete(names);
    }
  }

  /**
   * Load something that is in view. No whole cube is asked for meanwhile. It ends together with any others, since a
   * frame, or a wait for the GPU, for each would slow them all.
   */
  async inView<Loaded>(load: () => Promise<Loaded>) {
    this.#pressing++;
    const loaded = await load().finally(() => this.#releaseIn(--this.#pressing ? TOGETHER : 0));
    await this.#released.next(this.signal);
    return loaded;
  }

  #releaseIn(wait: number) {
    if (this.#timer && wait) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#release(), wait);
  }

  #release() {
    this.#timer = undefined;
    this.releasedAt = performance.now();
    // The cube is asked for after the frames that fade them in.
    clearTimeout(this.#fading);
    this.#fading = setTimeout(() => {
      this.#fading = undefined;
      if (!this.signal.aborted) this.#ask();
    }, TOGETHER);
    this.#released.call();
  }

  /** One request at a time, so that the link is never full of tiles. */
  #ask() {
    const wishes = [...this.#wishes].filter((names) => !(this.#pressing || this.#fading) || names.length === 1);
    const names = wishes.flat().filter((name) => !(name in this.#sent));
    const [turn, at] = [this.model!.get("turn") as number, performance.now()];
    if (!names.length || (turn === this.#asked.turn && at < this.#asked.at + PATIENCE)) return;
    this.#asked = { turn, at };
    this.model!.send({ type: "tiles", turn, names, ratio: devicePixelRatio });
  }

  async textures(places: Place[], sampling: Sampling) {
    const { host } = this;
    const cut = await host.cut?.(this.id, places.map(String));
    const decodeOne = async (place: Place, index: number) => {
      const [format, data] = cut?.[index] ?? this.#sent[String(place)];
      const size = this.area(place);
      const view = typeof data === "string" ? await host.bytes(data) : data;
      return decode({ format, ...size }, new Uint8Array(view.buffer, view.byteOffset, view.byteLength), size, sampling);
    };
    return Promise.all(places.map(decodeOne));
  }
}
