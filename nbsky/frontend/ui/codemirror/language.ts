// GLSL's words, and their colours.

import { HighlightStyle, StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { FUNCTIONS } from "../../glsl/advice";
import { wordsOf } from "../../glsl/text";
import { REFERENCE } from "./reference";

export const KEYWORDS = wordsOf(`attribute break case const continue default discard do else flat for highp if in inout
  layout lowp mediump out precision return struct switch uniform varying while`);
const TYPE = /^(void|bool|u?int|float|[biu]?vec[234]|mat[234](x[234])?|sampler(2D|3D|Cube))$/;
const INPUTS = [...REFERENCE].flatMap(([name, { kind }]) => (kind === "variable" ? name : []));

const setOf = (words: string[]) => Object.fromEntries(words.map((word) => [word, true]));

const language = StreamLanguage.define(
  clike({
    name: "glsl",
    keywords: setOf(KEYWORDS),
    blockKeywords: setOf(wordsOf("for while do if else struct switch")),
    types: ((word: string) => TYPE.test(word)) as never,
    builtin: setOf([...FUNCTIONS, "texture2D", "textureCube"]),
    atoms: setOf([...INPUTS, "true", "false"]),
    hooks: { "#": (stream: { match(pattern: RegExp): unknown }) => (stream.match(/\s*\w*/) ? "meta" : false) },
  }),
);

/** With enough of the text's own colour for a contrast of 4.5, on a light page or a dark one. */
const tint = (color: string) => `color-mix(in srgb, ${color} 54%, currentcolor)`;
const colors = HighlightStyle.define([
  { tag: tags.comment, color: `var(--jp-mirror-editor-comment-color, ${tint("#5a9696")})` },
  { tag: tags.meta, color: `var(--jp-mirror-editor-meta-color, ${tint("#d43cff")})` },
  { tag: tags.keyword, color: `var(--jp-mirror-editor-keyword-color, ${tint("#1fb155")})` },
  { tag: tags.number, color: tint("#f08c00") },
  { tag: tags.typeName, color: tint("#2b8cff") },
  { tag: tags.standard(tags.variableName), color: tint("#b15cff") },
  { tag: tags.atom, color: tint("#f0508c") },
]);

export const glsl = [language, syntaxHighlighting(colors)];

export const inComment = (state: EditorState, position: number) =>
  syntaxTree(state).resolveInner(position, -1).name === "comment";
