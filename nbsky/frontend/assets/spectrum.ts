// Shadertoy's sound texture: 512 x 2 bytes, the spectrum and then the wave, as Web Audio's analyser gives them at its
// defaults. It is worked out from the samples, so that it is the same at a time whether or not the sound is heard.

import FFT from "fft.js";
import { clamp } from "../platform/numbers";

export const SOUND_TEXTURE = { width: 512, height: 2 };
/** Samples a second, as in media/sound.py. */
export const RATE = 44_100;

const [SIZE, SMOOTHING, QUIETEST, LOUDEST] = [2048, 0.8, -100, -30];
/** The analyser is read 60 times a second, and a reading that is this many before has faded by over 90 dB. */
const [HOP, HISTORY] = [RATE / 60, 48];
/** How many samples before a time count. */
export const MEMORY = SIZE + (HISTORY + 1) * HOP;

const BLACKMAN = Float32Array.from({ length: SIZE }, (_, at) => {
  const angle = (2 * Math.PI * at) / SIZE;
  return 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
});

export class Spectrum {
  #fft = new FFT(SIZE);
  #complex = this.#fft.createComplexArray();
  #readings = new Map<number, Float32Array>();

  /** `read` gives the left and right samples from the number of the first. */
  constructor(readonly read: (start: number, count: number) => Float32Array[]) {}

  #window(end: number) {
    const [left, right] = this.read(end - SIZE, SIZE);
    return left.map((value, at) => (value + right[at]) / 2);
  }

  #magnitudes(hop: number) {
    const complex = this.#complex;
    this.#fft.realTransform(
      complex,
      this.#window(hop * HOP).map((value, at) => value * BLACKMAN[at]),
    );
    return new Float32Array(SOUND_TEXTURE.width).map(
      (_, at) => Math.hypot(complex[2 * at], complex[2 * at + 1]) / SIZE,
    );
  }

  /** Fill the texture's bytes for the moment that a sample is heard. */
  fill(bytes: Uint8Array, sample: number) {
    const { width } = SOUND_TEXTURE;
    const [latest, before] = [Math.floor(sample / HOP), this.#readings];
    const smoothed = new Float32Array(width);
    this.#readings = new Map();
    for (let hop = Math.max(1, latest - HISTORY); hop <= latest; hop++) {
      const reading = before.get(hop) ?? this.#magnitudes(hop);
      this.#readings.set(hop, reading);
      for (let at = 0; at < width; at++) smoothed[at] = SMOOTHING * smoothed[at] + (1 - SMOOTHING) * reading[at];
    }
    const wave = this.#window(sample);
    for (let at = 0; at < width; at++) {
      bytes[at] = clamp((255 * (20 * Math.log10(smoothed[at]) - QUIETEST)) / (LOUDEST - QUIETEST), 0, 255);
      bytes[width + at] = clamp(128 * (1 + wave[at]), 0, 255);
    }
  }
}
