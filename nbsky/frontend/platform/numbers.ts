// Numbers as controls show them.

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** The digits after the point that a number needs. */
export function decimalsOf(value: number) {
  const [digits, exponent] = value.toExponential().split("e");
  return clamp((digits.split(".")[1]?.length ?? 0) - Number(exponent), 0, 100);
}

/** A value that someone chose is shown exactly. One that a drag made is shown to the slider's step. */
export function readout(value: number, step: number) {
  const isChosen = Number(value.toPrecision(6)) === value;
  const shown = isChosen ? value : Number(value.toPrecision(Math.abs(value) < step ? 2 : 21));
  if (shown && (Math.abs(shown) < 1e-5 || Math.abs(shown) >= 1e9)) return shown.toExponential();
  const needed = isChosen || Math.abs(value) < step ? decimalsOf(shown) : 0;
  return shown.toFixed(Math.max(decimalsOf(step), needed));
}

/** A number as people type it, with a decimal comma or a typeset minus too. NaN for anything else. */
export const parseNumber = (text: string) => Number(text.replace(",", ".").replace("\u2212", "-").trim() || NaN);

/** The length of a step of a widget's clock, in seconds. */
export const STEP = 1 / 60;
