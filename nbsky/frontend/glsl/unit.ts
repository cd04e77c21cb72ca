// One stage of one pass, with the files that it includes, as a compiler for one version of GLSL sees it.
// See also nbsky/glsl/unit.py.

import { scan, type Variable } from "./declarations";
import { type Member, uniformsIn } from "./members";
import { Preprocessor, type Token } from "./preprocessor";
import { lineAt, withoutComments, wordsOf } from "./text";

/** See nbsky/glsl/includes.py. `chunks` are those of three.js, for `#include <name>`. */
export interface Includes {
  files?: Record<string, string>;
  links?: Record<string, Record<string, { name?: string; error?: string }>>;
  chunks?: Record<string, string>;
}

/** One text. In the compiler's log, source string 0 is nbsky's head and string n is part n - 1. */
export interface Part {
  name: string;
  source: string;
  /** Without comments. Offsets agree. */
  code: string;
  /** The number of the part that each line includes, by line from 1. */
  included: Map<number, number>;
}

const EXTENSIONS = ["GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod"];
const ALWAYS_DEFINED = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH", ...EXTENSIONS];
const MAX_PARTS = 2000;
const NO_CHUNK = "three.js has no such chunk, or the shader is not on a mesh";
const NOT_SENT = "this page does not have that file. A Shader reads its files in Python, by a path in quotes";

/** A preprocessor with the macros that a compiler of this version has, and any `others`, defined as 1. */
export function preprocessorFor(version: 100 | 300, ...others: string[]) {
  const preprocessor = new Preprocessor();
  for (const name of [...ALWAYS_DEFINED, ...others]) preprocessor.macros.set(name, { body: ["1"] });
  preprocessor.macros.set("__VERSION__", { body: [String(version)] });
  return preprocessor;
}

export class Unit {
  /** The macros that nbsky defines for it. */
  readonly defines: Record<string, string>;
  readonly macros: Preprocessor["macros"];
  /** The common code, the pass's own, and then what they include. */
  readonly parts: Part[];
  /** The includes that fail, in the form of a compiler's log. */
  log = "";
  readonly code: string;
  readonly tokens: Token[];
  readonly words: Set<string>;
  readonly variables: Variable[];
  readonly uniforms: Member[];
  readonly functions: string[];
  readonly declared: Set<string>;
  /** Whether the code brings its own `main()`. Otherwise it is Shadertoy's. */
  readonly hasMain: boolean;

  /** `sources` are by name. `selector` is a macro to define, such as BUFFER_0. */
  constructor(
    sources: Record<string, string>,
    { files = {}, links = {}, chunks = {} }: Includes,
    readonly version: 100 | 300,
    selector?: string,
  ) {
    this.defines = { HW_PERFORMANCE: "1", ...(selector && { [selector]: "1" }) };
    const preprocessor = preprocessorFor(version, ...Object.keys(this.defines));
    const partOf = ([name, source]: string[]) => ({ name, source, code: withoutComments(source), included: new Map() });
    const parts: Part[] = (this.parts = Object.entries(sources).map(partOf));
    const read = (number: number, open: string[]) =>
      preprocessor.read(parts[number].source, number, (word, tokens) => {
        if (word !== "include") return;
        const { name: own, code, included } = parts[number];
        const line = lineAt(code, tokens[0].from);
        const quoted = code.slice(tokens[1].to, tokens.at(-1)!.to).trim();
        const written = quoted.slice(1, -1);
        const link = links[own in files ? own : ""]?.[written];
        const isChunk = quoted[0] === "<" && Object.hasOwn(chunks, written);
        const name = isChunk ? quoted : link?.name;
        const fail = (why: string) => (this.log += `ERROR: ${number + 1}:${line}: cannot include ${quoted}: ${why}.\n`);
        if (!name) fail(/^<\w*>/.test(quoted) ? NO_CHUNK : (link?.error ?? NOT_SENT));
        else if (open.includes(name)) fail(`that makes a cycle, ${[...open, name].join(" > ")}`);
        else if (parts.length > MAX_PARTS) fail(`there are over ${MAX_PARTS} includes`);
        // As in glslViewer, a file is read once. In a function it is a snippet, to be repeated.
        else if (preprocessor.depth || !parts.some((part) => part.name === name)) {
          included.set(line, parts.length);
          read(parts.push(partOf([name, isChunk ? chunks[written] : files[name]])) - 1, [...open, name]);
        }
      });

    ({ macros: this.macros, tokens: this.tokens } = preprocessor);
    for (const number of [0, 1]) read(number, []);
    this.code = parts.map(({ code }) => code).join("\n");
    this.words = new Set(wordsOf(this.code));
    const { variables, functions, structs } = scan(this.tokens);
    [this.variables, this.functions, this.uniforms] = [variables, functions, uniformsIn(variables, structs)];
    this.declared = new Set([...this.variables.map(({ name }) => name), ...this.functions]);
    const has = (...words: string[]) => words.some((word) => this.words.has(word));
    this.hasMain =
      this.declared.has("main") || (!has("mainImage", "mainCubemap", "mainSound") && has("main", "gl_FragColor"));
  }

  /** The variables that have one of these qualifiers. */
  having(...wanted: string[]) {
    return this.variables.filter(({ qualifiers }) => wanted.some((word) => qualifiers.includes(word)));
  }
}
