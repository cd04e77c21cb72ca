// The values of the built-in uniforms. nbsky/glsl/builtins.py declares them.

/** The length of a step, in seconds. */
export const STEP = 1 / 60;

/** The uniforms that make a picture change by itself. */
export const CLOCK_UNIFORMS = [
  ...["iTime", "iTimeDelta", "iFrame", "iFrameRate", "iDate", "iGlobalTime", "iGlobalDelta", "iGlobalFrame"],
  ...["u_time", "u_delta", "u_frame", "u_date"],
];

/**
 * What a frame is drawn with. Everything is optional. Positions are pixels from the bottom left.
 * @typedef {object} Inputs
 * @property {number} [time] In seconds.
 * @property {number} [delta] Seconds since the frame before.
 * @property {number} [frame] From 0.
 * @property {number} [rate] Frames a second.
 * @property {Date} [date] Now, unless given.
 * @property {number[]} [mouse] iMouse.
 * @property {number[]} [pointer] u_mouse; the xy of `mouse` unless given.
 * @property {Uint8Array} [keys] The keyboard's 256 x 3 texels. Pass a new array when they change.
 * @property {Record<string, unknown>} [uniforms] The user's own, by name, over the description's defaults.
 */

/**
 * @param {Inputs} inputs The frame's inputs.
 * @param {number[]} size The width and height that are being drawn.
 * @param {number[]} scale Those over the size that positions were measured at.
 * @returns {Record<string, unknown>} Values for both dialects.
 */
export function builtins(inputs, size, scale) {
  const {
    time = 0,
    delta = STEP,
    frame = 0,
    rate = 1 / STEP,
    date = new Date(),
    mouse = [0, 0, 0, 0],
    pointer = mouse.slice(0, 2),
  } = inputs;
  const scaled = (position) => position.map((part, index) => part * scale[index % 2]);
  const seconds = (date.getHours() * 60 + date.getMinutes()) * 60 + date.getSeconds() + date.getMilliseconds() / 1000;
  // January is 0 in both.
  const day = [date.getFullYear(), date.getMonth(), date.getDate(), seconds];
  return {
    iResolution: [...size, 1],
    iTime: time,
    iTimeDelta: delta,
    iFrame: frame,
    iFrameRate: rate,
    iMouse: scaled(mouse),
    iDate: day,
    iSampleRate: 44100,
    iGlobalTime: time,
    iGlobalDelta: delta,
    iGlobalFrame: frame,
    u_resolution: [...size, 1],
    u_time: time,
    u_delta: delta,
    u_frame: frame,
    u_mouse: scaled(pointer),
    u_date: day,
  };
}
