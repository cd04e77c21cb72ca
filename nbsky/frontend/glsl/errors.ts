// From the compiler's log to errors on the user's own lines. Every browser's WebGL writes it in ANGLE's format.

import { advise, NO_ENTRY } from "./advice";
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
  /** What to call the stage, if not its usual label. */
  label?: string;
}

/** One text of a program, under its names in a ShaderError. */
export type Source = Pick<ShaderError, "stage" | "source"> & { code: string };

/** Advice reads the whole program, and a long one can have thousands of errors. */
const ADVISED = 20;

/** The errors of programs that lack only their entry point. Those have been read to their end. */
const whole = new WeakSet<ShaderError>();

/** At least one error. `sources` are by the number that #line gave each. Any other number means the last, as a whole. */
export function readLog(log: string, sources: (Source | undefined)[]): ShaderError[] {
  const all = [...log.matchAll(/^ERROR: (\d+):(\d+): (.*)/gm)].map((match) => match.slice(1));
  // After "dimension mismatch" comes an error that names the types.
  const located = all.filter(([, line, said], at) => !said.endsWith("dimension mismatch") || all[at + 1]?.[1] !== line);
  // The linker names no line, but does name the varying or uniform that the two stages disagree about.
  const isNamed = (line: string) =>
    log.split(/\W/).includes(/^\s*(?:flat|varying|in|uniform)\b[^;]*?(\w+)\s*;/.exec(line)?.[1] ?? "?");
  const declared = Math.max(1, sources.at(-1)!.code.split("\n").findIndex(isNamed) + 1);
  const unlocated = [
    `${sources.length - 1}`,
    `${declared}`,
    log.replace(/^ERROR: (\S*:\S*: )?/, "") || "the driver gave no reason.",
  ];
  const program = sources.map((source) => source?.code ?? "").join("\n");
  return (located.length ? located : [unlocated]).map(([number, reported, said], at) => {
    const { code, ...names } = sources[Number(number)] ?? sources.at(-1)!;
    const lines = code.trimEnd().split("\n");
    const blamed = sources[Number(number)] ? Math.min(Math.max(Number(reported), 1), lines.length) : 1;
    const plain = said.replaceAll(PREFIX, "").trim();
    const { message, line = blamed } = at < ADVISED ? advise(plain, code, blamed, program) : { message: plain };
    const error = { ...names, line, message, text: lines[line - 1] };
    if (NO_ENTRY.test(said)) whole.add(error);
    return error;
  });
}

/** The errors of the variant that got furthest, which is the GLSL that the user meant. A tie goes to the first. */
export function likeliest(attempts: ShaderError[][]) {
  const reach = ([first]: ShaderError[]) =>
    whole.has(first) ? 2 ** 30 : first.line - (first.source === "common" ? 2 ** 30 : 0);
  return attempts.toSorted((a, b) => reach(b) - reach(a))[0];
}

/** Each error once, though passes share code. */
export function distinct(errors: ShaderError[]) {
  const key = ({ source, line, message }: ShaderError) => `${source} ${line} ${message}`;
  return errors.filter((error, index) => errors.findIndex((other) => key(other) === key(error)) === index);
}

/** A stage's name for people. */
export function stageLabel(stage: string) {
  return (
    { image: "Image", common: "Common", vertex: "Vertex", sound: "Sound" }[stage] ??
    (stage.length === 1 ? `Buffer ${stage}` : stage)
  );
}
