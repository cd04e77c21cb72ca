// A video, a sound or a sequence: when its frames start, and which of its parts the page has.
// The other half is widgets/transport/reels.py.

import type { Host, Model } from "../platform/host";
import { clamp } from "../platform/numbers";
import { Asset } from "./asset";
import type { Bytes } from "./decode";
import { PRIORITY, queueFor, type RequestQueue } from "./requests";

/** The most bytes that are kept of the parts that only pass through, and how many of them may be fetched ahead. */
const [KEPT, AHEAD] = [160e6, 80e6];
/** Seconds by which a time may fall short of a frame's start through rounding alone. */
const SAME = 1e-6;

export interface Rendition {
  name: string;
  type: string;
  /** The frames that its segments start with. */
  cuts: number[];
}

/** See media/. */
export interface ReelInfo {
  name: string;
  length: number;
  fps: number | null;
  uneven: boolean;
  named?: boolean;
  sound?: boolean;
  /** For a video. `flat` is how it lies on the sphere. */
  renditions?: Rendition[];
  flat?: unknown;
}

interface Note {
  error?: string;
  chunks: number;
}

/** The place of the last of some rising numbers that is at most `value`. */
export function lastUpTo(numbers: ArrayLike<number>, value: number) {
  let [low, high] = [0, numbers.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = numbers[middle] <= value ? [middle, high] : [low, middle - 1];
  }
  return low;
}

export class Reel extends Asset {
  /** They are there once it `isReady`. */
  info!: ReelInfo;
  names?: string[];
  isReady = false;
  #model!: Model;
  #starts?: Float64Array;
  #queue: RequestQueue;
  /** The least lately used first. */
  #kept = new Map<string, { note: Note; chunks: (ArrayBufferView<ArrayBuffer> | undefined)[]; size: number }>();

  constructor(
    readonly host: Host,
    readonly id: string,
  ) {
    super();
    this.#queue = queueFor(host.request);
  }

  protected async load() {
    const model = (this.#model = await this.host.model(this.id));
    this.info = model.get("info") as ReelInfo;
    model.on("inline", () => this.#takeChunks(), this.signal);
    model.on("sent", () => this.#queue.noteArrival(), this.signal);
    const read = async (name: string) => (await this.part(name, PRIORITY.inView, this.signal)).bytes;
    if (this.info.uneven) this.#starts = new Float64Array((await read("starts")).slice().buffer);
    if (this.info.named) this.names = JSON.parse(new TextDecoder().decode(await read("names 0")));
    this.isReady = true;
  }

  get duration() {
    return this.info.length / (this.info.fps ?? 1);
  }

  startOf(frame: number) {
    return this.#starts?.[frame] ?? frame / (this.info.fps ?? 1);
  }

  /** A time within the reel, which loops. */
  wrapped(time: number) {
    return Math.max(0, ((time + SAME) % this.duration) - SAME);
  }

  /** The frame that covers a time. */
  frameAt(time: number) {
    const within = this.wrapped(time) + SAME;
    const frame = this.#starts ? lastUpTo(this.#starts, within) : Math.floor(within * (this.info.fps ?? 1));
    return clamp(frame, 0, this.info.length - 1);
  }

  /** Whether there is a Python to ask for more. */
  get canAsk() {
    return this.#model.live;
  }

  get #sent() {
    return (this.#model.get("sent") ?? {}) as Record<string, [Note, string] | undefined>;
  }

  has(name: string) {
    return !this.#lacking(name).length;
  }

  /** The names of its chunks that have not come. The first says how many there are. */
  #lacking(name: string) {
    const chunks = this.#sent[name] ? [] : (this.#kept.get(name)?.chunks ?? [undefined]);
    return chunks.flatMap((chunk, at) => (chunk ? [] : `${name}#${at}`));
  }

  #takeChunks() {
    const chunks = Object.entries(this.#model.get("inline") as Record<string, [Note, ArrayBufferView<ArrayBuffer>]>);
    for (const [label, [note, bytes]] of chunks) {
      const [name, at] = label.split("#");
      const old = this.#kept.get(name);
      const part =
        old?.note.chunks === note.chunks
          ? old
          : { note, chunks: Array.from({ length: note.chunks }, () => undefined), size: 0 };
      if (!part.chunks[Number(at)]) part.size += bytes.byteLength + 200;
      part.chunks[Number(at)] = bytes;
      this.#kept.delete(name);
      this.#kept.set(name, part);
    }
    if (!chunks.length) return;
    let total = [...this.#kept.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [name, { size }] of this.#kept) {
      if (total <= KEPT || this.#kept.size === 1) break;
      this.#kept.delete(name);
      total -= size;
    }
    this.#queue.noteArrival();
  }

  #until(lacking: () => string[], priority: number, signal: AbortSignal) {
    return this.#queue.until({ id: this.id, model: this.#model, priority, lacking, canAsk: () => this.canAsk }, signal);
  }

  /** Throws if Python could not make it, or there is no Python to ask. */
  async part<Own>(name: string, priority: number, signal: AbortSignal): Promise<{ note: Own; bytes: Bytes }> {
    if (!this.has(name) && !this.canAsk)
      throw new Error(`${this.info.name} was not saved this far. Run the cell again.`);
    await this.#until(() => this.#lacking(name), priority, signal);
    const kept = this.#kept.get(name);
    const [note, id] = this.#sent[name] ?? [kept!.note];
    if (note.error) throw new Error(note.error);
    if (id) return { note: note as Own, bytes: await this.host.bytes(id) };
    this.#kept.delete(name);
    this.#kept.set(name, kept!);
    return { note: note as Own, bytes: new Uint8Array(await new Blob(kept!.chunks as BlobPart[]).arrayBuffer()) };
  }

  /** Fetch parts while Python is free, in order and as far as the budget goes, since it answers nothing in a cell. */
  fetchAhead(names: string[], signal: AbortSignal, onArrival?: () => void) {
    let before = 0;
    const lacking = () => {
      let size = 0;
      const first = names.findIndex((name) => !this.has(name) || (size += this.#kept.get(name)?.size ?? 0) > AHEAD);
      if (first !== before) queueMicrotask(() => onArrival?.());
      before = first;
      return first < 0 || size > AHEAD ? [] : names.slice(first, first + 8).flatMap((name) => this.#lacking(name));
    };
    if (this.canAsk) this.#until(lacking, PRIORITY.ahead, signal).catch(() => {});
  }
}
