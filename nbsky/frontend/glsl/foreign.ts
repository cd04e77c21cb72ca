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

/** What to write for a directive of VS Code's Shader Toy extension, if a line has one. */
export function forVsCode(line: string) {
  const [, name, rest] = /^\s*#\s*(i[A-Z]\w*|StrictCompatibility)\b(.*)/.exec(line) ?? [];
  if (!name) return undefined;
  const said = `#${name} is for VS Code's Shader Toy extension.`;
  if (name === "iUniform") {
    const declaration = /^\s*(\w+)\s+(\w+)\s*(?:=\s*(\w+\s*\([^)]*\)|[^\s;]+))?\s*(?:in\s*\{([^,]*),([^}]*)\})?/;
    const [, type = "float", called = "name", given = "", low, high] = declaration.exec(rest) ?? [];
    const value = given.replace(/^\w+\s*\(|\)$/g, "");
    const size = Number(type.at(-1)) || 1;
    const parts = value.includes(",") || !value ? value : Array(size).fill(value).join(", ");
    const comment = [parts, low && `in [${low.trim()}, ${high.trim()}]`].filter(Boolean).join(" ");
    return `${said} Write uniform ${type.replace("color", "vec")} ${called};${comment && ` // ${comment}`}`;
  }
  if (name === "iKeyboard") return `${said} Remove it, pass channels=["keyboard"], and read the keys with texelFetch.`;
  const [, number] = /^iChannel(\d)$/.exec(name) ?? [];
  if (!number) return `${said} Remove it.`;
  if (rest.startsWith("::")) return `${said} Remove it, and pass a nbsky.Channel(source, filter, wrap) in channels=.`;
  const file = /"(?:file:\/\/)?([^"]*)"/.exec(rest)?.[1] ?? "picture.png";
  const before = "None, ".repeat(Number(number));
  if (file === "self") {
    return `${said} Remove it, and to read the last frame run this code as buffers={"A": nbsky.Buffer(code, channels=[${before}"A"])}.`;
  }
  const isCode = /\.(glsl|frag|fs)$/i.test(file);
  return `${said} Remove it, and pass channels=[${before}"${isCode ? `A"], with that file's code as buffers={"A": code}` : `${file}"]`}.`;
}
