// From the compiler's log to errors on the user's own lines. Every browser's WebGL writes it in ANGLE's format.

import { PREFIX } from "./builtins";

export interface ShaderError {
  /** "image", "common", a buffer's name, or the name of a material's shader. */
  stage: string;
  /** The text that it is in: glslCanvas's buffers share the image's. */
  source: string;
  /** From 1. */
  line: number;
  message: string;
  /** The line itself. */
  text: string;
}

/** One text of a program, under its names in a ShaderError. */
export type Source = Pick<ShaderError, "stage" | "source"> & { code: string };

/** What to say in place of messages that leave a newcomer stuck. */
const HINTS: [RegExp, string][] = [
  [/^'' : syntax error/, "the code ends too soon. Is a } missing?"],
  [
    /mainImage.*(undefined|not defined|no definition|call chain)|(undefined|missing).*main/i,
    "there is no entry point. Write `void mainImage(out vec4 color, in vec2 pixel)` or `void main()`.",
  ],
  [/^'include' : invalid directive/, "#include is not supported. Paste the file's code in its place."],
];

/** At least one error. `sources` are by the number that #line gave each. Any other number means the last, as a whole. */
export function readLog(log: string, sources: (Source | undefined)[]): ShaderError[] {
  const located = [...log.matchAll(/^ERROR: (\d+):(\d+): (.*)/gm)].map((match) => match.slice(1));
  const unlocated = ["-1", "1", log.replace(/^ERROR: (\S*:\S*: )?/, "") || "the driver gave no reason."];
  return (located.length ? located : [unlocated]).map(([number, reported, said]) => {
    const { code, ...names } = sources[Number(number)] ?? sources.at(-1)!;
    const lines = code.trimEnd().split("\n");
    const line = sources[Number(number)] ? Math.min(Math.max(Number(reported), 1), lines.length) : 1;
    const text = lines[line - 1];
    let message = HINTS.find(([pattern]) => pattern.test(said))?.[1] ?? said.replaceAll(PREFIX, "").trim();
    if (/^'texture\w*' : no matching/.test(said) && text.includes("iChannel")) {
      message += ". A cube map's channel needs a Sky.";
    }
    return { ...names, line, message, text };
  });
}

/** The errors of the variant that got furthest, which is the GLSL that the user meant. A tie goes to the first. */
export function likeliest(attempts: ShaderError[][]) {
  const reach = ([{ source, line }]: ShaderError[]) => line - (source === "common" ? 2 ** 30 : 0);
  return attempts.toSorted((a, b) => reach(b) - reach(a))[0];
}

/** Each error once, though passes share code. */
export function distinct(errors: ShaderError[]) {
  const key = ({ source, line, message }: ShaderError) => `${source} ${line} ${message}`;
  return errors.filter((error, index) => errors.findIndex((other) => key(other) === key(error)) === index);
}

/** A stage's name for people. */
export function stageLabel(stage: string) {
  return { image: "Image", common: "Common" }[stage] ?? (stage.length === 1 ? `Buffer ${stage}` : stage);
}
