// Pictures that are right but for a gain, an offset, a flip or swapped channels. No GPU here.

import type { Size } from "../../gpu/gpu";

/** RGBA, bottom row first. The target is in bytes, and the others in floats. */
export type Pictures = Size & Record<"answer" | "starter" | "target", ArrayLike<number>>;

export interface Slip {
  kind: "flip" | "swap" | "level";
  words: string;
  /** Set if the answer lies between the starter and the target, so that its share of the way is a fair score. */
  isOnTheWay?: boolean;
  /** What the answer would be without it, at the index of a pixel's red and in one channel. */
  mend(pictures: Pictures, at: number, channel: number): number;
}

/** Levels in 255. Neighbours that differ by more are on an edge, and a picture that spans less is one flat colour. */
const CONTRAST = 24;
/** Every so many pixels each way are fitted. A slip is likely if it leaves at most this share of the wrong ones. */
const [STRIDE, LEFT_WRONG] = [3, 0.2];
/** A value that the screen cut off says little of a gain, unless there is no other. */
const CLIPPED_WEIGHT = 1e-6;
/** 4π is still a slip. Beyond this, a picture is all but blank. */
const MOST_GAIN = 16;
const CHANNELS = [0, 1, 2];
const SWAPS = {
  "red and green are swapped": [1, 0, 2],
  "red and blue are swapped": [2, 1, 0],
  "green and blue are swapped": [0, 2, 1],
  "yours has red, green and blue in the order green, blue, red": [2, 0, 1],
  "yours has red, green and blue in the order blue, red, green": [1, 2, 0],
};
const FLIPS = { "upside down": [0, 1], "mirrored from left to right": [1, 0], "turned half way round": [1, 1] };

const unit = (value: number) => Math.min(Math.max(value || 0, 0), 1);

/** A background is right, and stays out of a slip, where the answer has left it as the starter had it. */
const isChanged = ({ answer, starter }: Pictures, at: number) =>
  CHANNELS.some((channel) => Math.abs(answer[at + channel] - starter[at + channel]) > 1e-5);

const whereChanged = (slip: Slip): Slip => ({
  ...slip,
  mend: (pictures, at, channel) =>
    isChanged(pictures, at) ? slip.mend(pictures, at, channel) : pictures.answer[at + channel],
});

function flips() {
  return Object.entries(FLIPS).map(([how, [across, up]]): Slip => ({
    kind: "flip",
    words: `a flip: yours is ${how}.`,
    mend({ answer, width, height }, at, channel) {
      const [x, y] = [(at >> 2) % width, Math.floor(at / 4 / width)];
      return answer[4 * ((up ? height - 1 - y : y) * width + (across ? width - 1 - x : x)) + channel];
    },
  }));
}

function swaps() {
  return Object.entries(SWAPS).map(([how, order]): Slip => ({
    kind: "swap",
    words: `its channels: ${how}.`,
    mend: ({ answer }, at, channel) => answer[at + order[channel]],
  }));
}

/** For target = scale × answer + shift. With `fromStarter`, both are measured from the starter. */
function level(words: string, scale: number, shift: number[], fromStarter = false): Slip | undefined {
  if (!(Math.abs(Math.log(Math.abs(scale))) <= Math.log(MOST_GAIN))) return undefined;
  return {
    kind: "level",
    words,
    isOnTheWay: fromStarter && scale > 1,
    mend({ answer, starter, target }, at, channel) {
      const [own, base] = [answer[at + channel], fromStarter ? starter[at + channel] : 0];
      const value = base + scale * (own - base) + shift[channel];
      // Code that clamps its colour has lost how far past the end it was.
      if (own !== 0 && own !== 1) return value;
      return (Boolean(own) === scale > 0 ? Math.max : Math.min)(value, own && target[at + channel] / 255);
    },
  };
}

/** Sums for least squares, for each channel: of weights, x, y, xx and xy. */
function sums({ answer, starter, target }: Pictures, samples: number[], fromStarter: boolean) {
  return CHANNELS.map((channel) => {
    const total = { count: 0, x: 0, y: 0, xx: 0, xy: 0 };
    for (const at of samples) {
      const [own, wanted] = [answer[at + channel], target[at + channel] / 255];
      const isClipped = [own, wanted].some((value) => value === 0 || value === 1) || !Number.isFinite(own);
      const [weight, base] = [isClipped ? CLIPPED_WEIGHT : 1, fromStarter ? starter[at + channel] : 0];
      const [x, y] = [(isClipped ? unit(own) : own) - base, wanted - base];
      total.count += weight;
      total.x += weight * x;
      total.y += weight * y;
      total.xx += weight * x * x;
      total.xy += weight * x * y;
    }
    return total;
  });
}

/** The target has been rounded, so a third digit would be noise. */
function gainInWords(gain: number) {
  const pi = [Math.PI, 1 / Math.PI].find((each) => Math.abs(gain / each - 1) < 0.02);
  if (pi) return `${pi.toPrecision(3)} times as large. Look for a factor of \u03c0.`;
  return `${Number(gain.toPrecision(Math.abs(gain - 1.1) < 0.1 ? 3 : 2))} times as large.`;
}

/** The best fits to some pixels, the simplest first. One flat colour is a gain away from any other, so has none. */
function levels(pictures: Pictures, samples: number[]) {
  const varies = CHANNELS.some((channel) => {
    const values = new Set(samples.map((at) => pictures.target[at + channel]));
    return Math.max(...values) - Math.min(...values) > CONTRAST;
  });
  if (!varies) return [];
  const [plain, relative] = [false, true].map((fromStarter) => sums(pictures, samples, fromStarter));
  type Sums = (typeof plain)[0];
  const over = (all: Sums[], term: (each: Sums) => number) => all.reduce((sum, each) => sum + term(each), 0);
  const [scale, change] = [plain, relative].map((all) => over(all, ({ xy }) => xy) / over(all, ({ xx }) => xx));
  const slope =
    over(plain, ({ xy, x, y, count }) => xy - (x * y) / count) /
    over(plain, ({ xx, x, count }) => xx - (x * x) / count);
  const shiftAt = (scale: number) => plain.map(({ x, y, count }) => (y - scale * x) / count);
  const offsets = [...new Set(shiftAt(1).map((shift) => Number((-shift).toFixed(2))))];
  const offset = offsets.length > 1 ? "another colour has been added to yours." : `yours has ${offsets[0]} added.`;
  const contrast = slope < 0 ? "light and dark have changed places." : `your contrast is ${gainInWords(1 / slope)}`;
  return [
    level(`a gain: your colours are ${gainInWords(1 / scale)}`, scale, [0, 0, 0]),
    level(`an offset: ${offset}`, 1, shiftAt(1)),
    level(`a gain: your change to the starter is ${gainInWords(1 / change)}`, change, [0, 0, 0], true),
    level(`a gain and an offset: ${contrast}`, slope, shiftAt(slope)),
  ];
}

/** Pixels on a grid, away from the target's edges, which may be smoothed otherwise. */
function samplesOf({ target, width, height }: Pictures) {
  const samples = [];
  for (let y = 1; y < height - 1; y += STRIDE) {
    for (let x = 1; x < width - 1; x += STRIDE) {
      const at = 4 * (y * width + x);
      const isNear = (by: number) => CHANNELS.every((c) => Math.abs(target[at + c] - target[at + by + c]) <= CONTRAST);
      if ([4, -4, 4 * width, -4 * width].every(isNear)) samples.push(at);
    }
  }
  return samples;
}

function likely(pictures: Pictures, samples: number[], tolerance: number) {
  /** It stops counting past `most`. */
  const wrongWith = (mend: Slip["mend"], most = Infinity) => {
    let count = 0;
    for (const at of samples) {
      const isOff = (c: number) => Math.abs(unit(mend(pictures, at, c)) - pictures.target[at + c] / 255) > tolerance;
      if (CHANNELS.some(isOff) && ++count > most) break;
    }
    return count;
  };
  const most = LEFT_WRONG * wrongWith(({ answer }, at, channel) => answer[at + channel]);
  const changed = samples.filter((at) => isChanged(pictures, at));
  const [whole, part] = [
    levels(pictures, samples),
    levels(pictures, changed).map((slip) => slip && whereChanged(slip)),
  ];
  const bySimplicity = [0, 1, 2, 3].flatMap((at) => [whole[at] ?? [], part[at] ?? []].flat());
  const all = [...flips(), ...swaps(), ...swaps().map(whereChanged), ...bySimplicity];
  return most ? all.filter(({ mend }) => wrongWith(mend, most) <= most) : [];
}

/**
 * The slips that would explain an answer's picture, to be tried on all the checks. Where the starter is itself only
 * a slip from the target, putting that right is the whole exercise, and none of that kind counts.
 */
export function slipsIn(pictures: Pictures, tolerance: number) {
  const [samples, allowed] = [samplesOf(pictures), tolerance + 1 / 255];
  const found = likely(pictures, samples, allowed);
  const given = found.length ? likely({ ...pictures, answer: pictures.starter }, samples, allowed) : [];
  return found.filter(({ kind }) => !given.some((each) => each.kind === kind));
}

/** The answer as it would be without a slip. */
export const mended = (pictures: Pictures, { mend }: Slip) =>
  new Float32Array(pictures.answer.length).map((_, at) => (at % 4 < 3 ? mend(pictures, at & ~3, at % 4) : 1));
