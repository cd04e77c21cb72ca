// A sound that follows a widget's clock: for the speakers, for a shader's texture, and for a film's soundtrack.

import { rawTexture } from "./decode";
import { Feed, Window } from "./feed";
import type { Reel } from "./reel";
import { PRIORITY } from "./requests";
import type { Senses } from "./senses";
import { MEMORY, RATE, SOUND_TEXTURE, Spectrum } from "./spectrum";

/** Samples in a piece, as in media/sound.py. */
export const PIECE = 2 * RATE;
/** Samples that are handed to the speakers at a time, and how far ahead. A slow frame must not leave a gap. */
const [SLICE, LEAD] = [RATE / 4, 1.25 * RATE];
/** Seconds by which the speakers may stray from the clock. */
const DRIFT = 0.15;
/** Pieces that are fetched ahead. */
const FETCHED = 150;

export interface Track {
  /** In samples. It then starts again. */
  length: number;
  /** The left and right samples of a piece. */
  piece(number: number, isUrgent: boolean, signal: AbortSignal): Promise<Float32Array[]>;
  fetchAhead?(first: number, signal: AbortSignal): void;
}

export function trackOf(reel: Reel): Track {
  const length = Math.round(reel.duration * RATE);
  const count = Math.ceil(length / PIECE);
  return {
    length,
    async piece(number, isUrgent, signal) {
      const { bytes } = await reel.part(`sound ${number}`, isUrgent ? PRIORITY.inView : PRIORITY.next, signal);
      const decoded = await new OfflineAudioContext(2, 1, RATE).decodeAudioData(bytes.slice().buffer);
      return [0, 1].map((channel) => decoded.getChannelData(channel));
    },
    fetchAhead(first, signal) {
      const names = Array.from({ length: Math.min(FETCHED, count) }, (_, at) => `sound ${(first + at) % count}`);
      reel.fetchAhead(names, signal);
    },
  };
}

export class SoundFeed extends Feed {
  /** Seconds into it at which a replay starts. */
  offset = 0;
  #pieces: Window<Float32Array[]>;
  #needed: number[] = [];
  #sample = 0;
  #spectrum = new Spectrum((start, count) => this.#samples(start, count));
  #texture = rawTexture(new Uint8Array(SOUND_TEXTURE.width * SOUND_TEXTURE.height), SOUND_TEXTURE, "r8");
  #filledAt?: number;
  /** What the speakers have been given: the context's sample for sample 0, and the next sample to give them. */
  #heard?: { origin: number; next: number; output: GainNode };

  /** One that `isSeen` is read by a shader. Any other is loaded only while it is heard. */
  constructor(
    readonly track: Track,
    readonly senses: Senses,
    readonly isSeen: boolean,
  ) {
    super();
    this.#pieces = new Window(track.piece, () => this.#check() && this.announce());
    this.settled = !isSeen;
    senses.speaker.want(this.signal);
    senses.changed.add(() => senses.speaker.value || this.#silence(), this.signal);
  }

  get picture() {
    if (this.settled && this.#filledAt !== this.#sample) {
      this.#spectrum.fill(this.#texture.image.data as Uint8Array, (this.#filledAt = this.#sample));
      this.#texture.needsUpdate = true;
    }
    return { texture: this.#texture, ...SOUND_TEXTURE };
  }

  /** The pieces that some samples lie in. */
  #piecesOf(start: number, count: number) {
    return [...new Set([...this.#runs(start, count)].map(({ piece }) => piece))];
  }

  *#runs(start: number, count: number) {
    const { length } = this.track;
    for (let at = Math.max(start, 0), size; at < start + count; at += size) {
      const within = at % length;
      size = Math.min(start + count - at, PIECE - (within % PIECE), length - within);
      yield { piece: Math.floor(within / PIECE), from: within % PIECE, to: at - start, size };
    }
  }

  #samples(start: number, count: number, pieceAt = (number: number) => this.#pieces.get(number)?.value) {
    const samples = [new Float32Array(count), new Float32Array(count)];
    for (const { piece, from, to, size } of this.#runs(start, count)) {
      pieceAt(piece)?.forEach((channel, at) => samples[at].set(channel.subarray(from, from + size), to));
    }
    return samples;
  }

  /** For a film: samples by their numbers from the start of the replay. */
  async read(start: number, count: number) {
    const first = start + Math.round(this.offset * RATE);
    const pieces = new Map<number, Float32Array[]>();
    for (const number of this.#piecesOf(first, count))
      pieces.set(number, await this.track.piece(number, true, this.signal));
    return this.#samples(first, count, (number) => pieces.get(number));
  }

  cue(time: number, isRunning: boolean) {
    const sample = Math.round(time * RATE);
    const context = isRunning ? this.senses.speaker.value : undefined;
    if (sample !== this.#sample && this.isSeen) this.version++;
    [this.#sample, this.time] = [sample, (sample % this.track.length) / RATE];
    this.#needed = this.isSeen ? this.#piecesOf(sample - MEMORY, MEMORY) : [];
    const coming = context || (isRunning && this.isSeen) ? this.#piecesOf(sample, LEAD + PIECE) : [];
    this.#pieces.keep([...this.#needed, ...coming.slice(0, 1)], coming);
    this.replan(coming[0], (signal) => coming.length && this.track.fetchAhead?.(coming[0], signal));
    this.#check();
    if (context) this.#play(context);
    else this.#silence();
  }

  /** Returns whether that has changed anything. */
  #check() {
    const wasSettled = this.settled;
    this.settled = this.#needed.every((number) => this.#pieces.has(number));
    this.error = this.#needed.map((number) => this.#pieces.get(number)?.error).find(Boolean) ?? "";
    if (this.settled && !wasSettled) this.version++;
    return this.settled !== wasSettled;
  }

  #play(context: AudioContext) {
    const origin = Math.round(context.currentTime * RATE) - this.#sample;
    const isAdrift = ({ origin: old, next }: { origin: number; next: number }) =>
      Math.abs(origin - old) > DRIFT * RATE || next < this.#sample;
    if (this.#heard && isAdrift(this.#heard)) this.#silence();
    const heard = (this.#heard ??= { origin, next: this.#sample + RATE / 20, output: new GainNode(context) });
    heard.output.connect(context.destination);
    while (
      heard.next < this.#sample + LEAD &&
      this.#piecesOf(heard.next, SLICE).every((each) => this.#pieces.has(each))
    ) {
      const buffer = context.createBuffer(2, SLICE, RATE);
      this.#samples(heard.next, SLICE).forEach((samples, channel) => buffer.copyToChannel(samples, channel));
      const node = new AudioBufferSourceNode(context, { buffer });
      node.connect(heard.output);
      node.start(Math.max(0, heard.origin + heard.next) / RATE);
      heard.next += SLICE;
    }
  }

  #silence() {
    this.#heard?.output.disconnect();
    this.#heard = undefined;
  }

  dispose() {
    super.dispose();
    this.#silence();
    this.#pieces.keep([]);
    this.#texture.dispose();
  }
}
