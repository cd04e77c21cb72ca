// The conditions that an answer is tried under. No GPU here.

/** Each trial changes one thing about this one, so that a failure can be explained. */
const FIRST = { size: [512, 320], time: 0.83, delta: 1 / 60, phase: 0.4, held: true, uniforms: {}, checks: [1] };
/** Any fixed day: both pictures must see the same one. */
const DAY = new Date(2024, 4, 17, 10, 8, 42).getTime();

/**
 * @param {number} phase Any number.
 * @returns {number[]} A place on a path that loops all over the canvas, from 0 to 1.
 */
export const wander = (phase) => [0.5 + 0.33 * Math.sin(1.3 * phase - 1), 0.5 + 0.28 * Math.sin(2.1 * phase - 0.5)];

/**
 * @param {{clock: boolean, pointer: boolean, feedback: boolean, rate: boolean}} reads What the code depends on.
 * @param {Record<string, unknown>[]} settings The solution's uniforms: their defaults, then other values.
 * @returns {object[]} Trials. `checks` are the frame counts at which to compare; `unless` words a failure.
 */
export function trials({ clock, pointer, feedback, rate }, [uniforms, ...others]) {
  const first = { ...FIRST, uniforms, ...(feedback && { checks: [8] }) };
  const changes = [
    feedback ? { checks: [1, 3, 24] } : {},
    { size: [352, 320], unless: "on a canvas of another shape" },
    ...(clock ? (feedback ? [7.39] : [0, 2.71, 7.39, 31.7]) : []).map((time) => ({
      time,
      unless: `at other times, such as ${time} s`,
    })),
    ...(pointer ? (feedback ? [2.9] : [1.7, 2.9]) : []).map((phase) => ({
      phase,
      unless: "with the pointer somewhere else",
    })),
    ...(pointer ? [{ held: false, unless: "once the button is let go" }] : []),
    ...(rate ? [{ delta: 1 / 24, unless: "at another frame rate" }] : []),
    ...others.map((other) => ({ uniforms: other, unless: "when the uniforms change" })),
  ];
  return changes.map((change) => ({ ...first, ...change }));
}

/**
 * @param {object} trial A trial.
 * @param {number} step How many of its frames have run.
 * @param {boolean} feedback Whether frames count from 0, as they must where frame 0 sets a buffer up.
 * @returns {import("../../shader/pipeline/inputs.js").Inputs} The next frame's inputs.
 */
export function inputsOf({ size, time, delta, phase, held, uniforms }, step, feedback) {
  const pixel = (at) => wander(at).map((share, axis) => Math.floor(share * size[axis]));
  const [x, y] = pixel(phase - 0.8);
  const now = time + step * delta;
  return {
    time: now,
    delta,
    rate: 1 / delta,
    frame: feedback ? step : Math.round(time / delta),
    date: new Date(DAY + 1000 * now),
    mouse: [...pixel(phase + 0.09 * step), held ? x : -x, -y],
    uniforms,
  };
}
