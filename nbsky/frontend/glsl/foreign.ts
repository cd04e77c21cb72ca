// Kinds of shader that nbsky does not run. Their errors would not tell the user why.

import type { Unit } from "./unit";

const ISF =
  "this is an ISF shader, which nbsky does not run. Declare its INPUTS as uniforms, and use u_time and u_resolution " +
  "for TIME and RENDERSIZE.";
const TWIGL =
  "this is in one of twigl's short modes (geek, geeker or geekest), which nbsky does not run. Write it in classic " +
  "mode, with main() and the uniforms resolution, mouse, time and backbuffer for r, m, t and b.";

/** The one short mode that compiles, and would draw a flat picture. `bare` tells the uniforms that have no comment. */
export function geekMode({ hasMain, words }: Unit, bare: (name: string, type: string) => boolean) {
  const isGeek = hasMain && words.has("gl_FragCoord") && bare("r", "vec2") && !/resolution/i.test([...words].join());
  return isGeek ? TWIGL : undefined;
}

/** Why code that has failed to compile, with this log, was never going to. */
export function refusal({ parts, words, declared, code }: Unit, log: string) {
  if (/^\s*\/\*\s*\{\s*"/.test(parts[1].source) || /\b(isf_FragNormCoord|IMG_\w+_PIXEL)\b/.test(code)) return ISF;
  const isBare = !["uniform", "precision", "mainImage", "mainCubemap"].some((word) => words.has(word));
  const isShort = declared.has("main")
    ? log.includes("'r' : undeclared")
    : !words.has("main") && /[^.\w][rot]\b/.test(code);
  return isBare && isShort && /\b(FC|gl_FragCoord)\b/.test(code) ? TWIGL : undefined;
}
