// From the compiler's log to errors on the user's own lines. Every browser's WebGL writes it in ANGLE's format.

/**
 * @typedef {object} ShaderError
 * @property {string} stage "image", "common" or a buffer's name.
 * @property {string} source Which of the description's sources it is in: glslCanvas's buffers share the image's.
 * @property {number} line From 1.
 * @property {string} message What is wrong.
 * @property {string} text The line itself.
 */

/** What to add to messages that leave a newcomer stuck. */
const HINTS = [
  [/^'' : syntax error/, "the code ends too soon. Is a } missing?"],
  [
    /mainImage.*(undefined|not defined|no definition|call chain)|(undefined|missing).*main/i,
    "there is no entry point. Write `void mainImage(out vec4 color, in vec2 pixel)` or `void main()`.",
  ],
  [/^'include' : invalid directive/, "#include is not supported. Paste the file's code in its place."],
];

/**
 * @param {string} log The compiler's or the linker's log.
 * @param {Record<string, string>} sources The user's code, by stage.
 * @param {{name: string, stages: string[]}} pass The pass that was compiled.
 * @returns {ShaderError[]} At least one.
 */
export function readLog(log, sources, { name, stages }) {
  const located = [...log.matchAll(/^ERROR: (\d+):(\d+): (.*)/gm)].map(([, string, line, message]) => [
    +string,
    +line,
    message,
  ]);
  const entries = located.length
    ? located
    : [[0, 1, log.replace(/^ERROR: (\S*:\S*: )?/, "") || "the driver gave no reason."]];
  return entries.map(([string, number, said]) => {
    const source = stages[string - 1] ?? stages.at(-1);
    const lines = sources[source].trimEnd().split("\n");
    const line = string ? Math.min(Math.max(number, 1), lines.length) : 1;
    let message = HINTS.find(([pattern]) => pattern.test(said))?.[1] ?? said.replaceAll("nbsky_", "").trim();
    if (/^'texture\w*' : no matching/.test(said) && lines[line - 1].includes("iChannel"))
      message += ". A cube map's channel needs a Sky.";
    return { stage: source === "common" ? source : name, source, line, message, text: lines[line - 1] };
  });
}

/**
 * @param {ShaderError[][]} attempts The errors of each variant of a pass.
 * @returns {ShaderError[]} Those of the variant that got furthest, which is the GLSL that the user meant.
 */
export function likeliest(attempts) {
  const reach = ([{ source, line }]) => line - (source === "common" ? 2 ** 30 : 0);
  // Sorting is stable, so a tie goes to the variant that was tried first.
  return attempts.toSorted((a, b) => reach(b) - reach(a))[0];
}

/**
 * @param {ShaderError[]} errors Those of every pass.
 * @returns {ShaderError[]} Each once, though passes share code.
 */
export function distinct(errors) {
  const seen = new Set();
  return errors.filter(({ source, line, message }) => {
    const key = `${source} ${line} ${message}`;
    return !seen.has(key) && seen.add(key);
  });
}
