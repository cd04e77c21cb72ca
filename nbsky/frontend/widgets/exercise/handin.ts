// The file that a student hands in. teaching/handin.py writes and reads the same format.

import { element } from "../../ui/dom";

/** Have the browser download an answer. It numbers the file or asks, rather than overwrite one. */
export function download(source: string, facts: { name: string; exercise: string; score: unknown; passed: unknown }) {
  const text = `${source}\n// nbsky-answer ${JSON.stringify({ version: 1, ...facts })}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const stem = (facts.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
  element("a", { href, download: `${stem || `exercise-${facts.exercise.slice(0, 6)}`}.glsl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
