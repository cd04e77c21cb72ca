// The file that a student hands in. teaching/handin.py writes and reads the same format.

/**
 * Have the browser download an answer. It numbers the file or asks, rather than overwrite one.
 * @param {string} source The student's code.
 * @param {{name: string, exercise: string, score: number | null, passed: boolean | null}} facts For its last line.
 */
export function download(source, facts) {
  const text = `${source}\n// nbsky-answer ${JSON.stringify({ version: 1, ...facts })}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const stem = facts.name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  Object.assign(document.createElement("a"), {
    href,
    download: `${stem || `exercise-${facts.exercise.slice(0, 6)}`}.glsl`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
