// What GLSL ES leaves to each GPU, and the one meaning that it has in an exercise.
// docs/teaching/checks.md lists the same.

export interface UndefinedCase {
  /** A built-in function, an operator, or "uint" for any conversion to an unsigned type. */
  name: string;
  /** In GLSL, of the arguments x, y and z: when the case arises, and its result. The first case that fits counts. */
  when: string;
  gives: string;
  /** For an operator: whether this is for whole numbers. */
  isInteger?: boolean;
  /** Set where there is no true value, and most GPUs give NaN. A picture that depends on it does not pass. */
  hasNoValue?: boolean;
  /** For the student: what they wrote, what nbsky makes of it, and what to write. */
  what: string;
  taken: string;
  advice: string;
}

const KEEP_POSITIVE = "Keep it above 0, as with max.";
const KEEP_IN_RANGE = "Keep it in range, as with clamp.";
const NOT_BY_ZERO = "Keep the divisor away from 0.";

/** A function of one number that has a value for only some. Any other counts as the nearest of those. */
const outside = (name: string, when: string, nearest: string, range: string, advice: string): UndefinedCase => ({
  ...{ name, when, gives: `${name}(${nearest})`, hasNoValue: true, advice },
  ...{ what: `${name} of ${range}`, taken: "uses the nearest number that has one" },
});

export const UNDEFINED_CASES: UndefinedCase[] = [
  {
    ...{ name: "pow", when: "x < 0.0 && y == floor(y)", gives: "usual * (1.0 - 2.0 * mod(y, 2.0))" },
    ...{ what: "pow of a negative number", taken: "multiplies it out" },
    advice: "Write a square as x * x, or keep the base above 0.",
  },
  {
    ...{ name: "pow", when: "x < 0.0", gives: "0.0", hasNoValue: true },
    ...{ what: "pow of a negative number, to a power that is not whole", taken: "gives 0", advice: KEEP_POSITIVE },
  },
  {
    ...{ name: "pow", when: "x == 0.0 && y <= 0.0", gives: "y == 0.0 ? 1.0 : 1e30" },
    ...{ what: "pow of 0 to a power of 0 or less", taken: "gives 1 for 0, and else 1e30", advice: KEEP_POSITIVE },
  },
  outside("sqrt", "x < 0.0", "0.0", "a negative number", KEEP_POSITIVE),
  ...["inversesqrt", "log", "log2"].flatMap((name) => [
    outside(name, "x < 0.0", "1e-30", "a negative number", KEEP_POSITIVE),
    { ...outside(name, "x == 0.0", "1e-30", "0", KEEP_POSITIVE), hasNoValue: false },
  ]),
  ...["asin", "acos"].map((name) => outside(name, "abs(x) > 1.0", "sign(x)", "a number beyond 1", KEEP_IN_RANGE)),
  outside("acosh", "x < 1.0", "1.0", "a number under 1", KEEP_IN_RANGE),
  outside("atanh", "abs(x) >= 1.0", "0.999999 * sign(x)", "1 or more", KEEP_IN_RANGE),
  {
    ...{ name: "atan", when: "x == 0.0 && y == 0.0", gives: "0.0" },
    ...{ what: "atan(0.0, 0.0)", taken: "gives 0", advice: "Treat that place apart." },
  },
  {
    ...{ name: "normalize", when: "dot(x, x) == 0.0", gives: "x", hasNoValue: true },
    ...{ what: "normalize of a vector of no length", taken: "gives zeros", advice: "Test its length first." },
  },
  {
    ...{ name: "smoothstep", when: "x == y", gives: "step(x, z)" },
    ...{ what: "smoothstep between equal edges", taken: "makes it a step", advice: "Use step." },
  },
  {
    ...{ name: "smoothstep", when: "x > y", gives: "1.0 - usual" },
    ...{ what: "smoothstep with the larger edge first", taken: "runs it downhill" },
    advice: "Write 1.0 - smoothstep(low, high, x).",
  },
  {
    ...{ name: "clamp", when: "y > z", gives: "z" },
    ...{ what: "clamp with the larger bound first", taken: "gives the second bound" },
    advice: "The order is clamp(x, low, high).",
  },
  {
    ...{ name: "round", when: "fract(x) == 0.5", gives: "x + 0.5 * sign(x)" },
    ...{ what: "round of a half", taken: "rounds away from 0", advice: "Use floor(x + 0.5)." },
  },
  {
    ...{ name: "mod", when: "y == 0.0", gives: "0.0", hasNoValue: true },
    ...{ what: "mod by 0", taken: "gives 0", advice: NOT_BY_ZERO },
  },
  {
    ...{ name: "/", when: "y == 0.0 && x == 0.0", gives: "0.0", hasNoValue: true },
    ...{ what: "0.0 / 0.0", taken: "gives 0", advice: NOT_BY_ZERO },
  },
  ...["/", "%"].map((name) => ({
    ...{ name, when: "y == 0", gives: "0", isInteger: true },
    ...{ what: `${name} of a whole number by 0`, taken: "gives 0", advice: NOT_BY_ZERO },
  })),
  {
    ...{ name: "%", when: "x < 0 || y < 0", gives: "x - y * (x / y)", isInteger: true },
    ...{ what: "% with a negative number", taken: "keeps the sign of the first, as C does" },
    advice: "Use mod on floats, or abs.",
  },
  {
    ...{ name: "uint", when: "x <= -1.0", gives: "uint(int(x))" },
    ...{ what: "a negative float as a uint", taken: "goes by way of int", advice: "Convert it to an int first." },
  },
];

/** What a student is told whose picture depends on a case. */
export function noteOn({ what, taken, advice, hasNoValue }: UndefinedCase) {
  const elsewhere = hasNoValue ? "is not a number on most GPUs" : "differs from one GPU to the next";
  return `Your picture depends on ${what}, which ${elsewhere}. Here nbsky ${taken}. ${advice}`;
}
