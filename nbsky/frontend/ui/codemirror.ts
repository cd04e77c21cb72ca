// The entry of the editor's bundle: CodeMirror, set up for GLSL.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { CANVAS, CHANNELS, SHADERTOY } from "../glsl/builtins";

const KEYWORDS = `attribute break case const continue default discard do else flat for highp if in inout layout lowp
  mediump out precision return struct switch uniform varying while`;
const FUNCTIONS = `abs acos all any asin atan ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot equal
  exp exp2 faceforward floor fract fwidth greaterThan inverse inversesqrt isinf isnan length lessThan log log2 max min
  mix mod normalize pow radians reflect refract round sign sin sinh smoothstep sqrt step tan tanh texelFetch texture
  texture2D textureCube textureGrad textureLod textureSize transpose trunc`;
const INPUTS = [...Object.keys(SHADERTOY), ...CHANNELS, ...CANVAS, "gl_FragCoord", "gl_FragColor", "true", "false"];
const TYPE = /^(void|bool|u?int|float|[biu]?vec[234]|mat[234](x[234])?|sampler(2D|3D|Cube))$/;

const setOf = (words: string) => Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));

const glsl = StreamLanguage.define(
  clike({
    name: "glsl",
    keywords: setOf(KEYWORDS),
    blockKeywords: setOf("for while do if else struct switch"),
    types: ((word: string) => TYPE.test(word)) as never,
    builtin: setOf(FUNCTIONS),
    atoms: setOf(INPUTS.join(" ")),
    hooks: { "#": (stream: { match(pattern: RegExp): unknown }) => (stream.match(/\s*\w*/) ? "meta" : false) },
  }),
);

/** Mixed with the text's own colour, to read on a light page and on a dark one. */
const tint = (color: string) => `color-mix(in srgb, ${color} 76%, currentcolor)`;
const colors = HighlightStyle.define([
  { tag: tags.comment, color: "var(--jp-mirror-editor-comment-color, #408080)" },
  { tag: tags.meta, color: "var(--jp-mirror-editor-meta-color, #a2f)" },
  { tag: tags.keyword, color: "var(--jp-mirror-editor-keyword-color, #1a9b4a)" },
  { tag: tags.number, color: tint("#f08c00") },
  { tag: tags.typeName, color: tint("#2b8cff") },
  { tag: tags.standard(tags.variableName), color: tint("#b15cff") },
  { tag: tags.atom, color: tint("#f0508c") },
]);

/** Marks a change that the user did not make. */
const fromOutside = Annotation.define<boolean>();

interface Options {
  text: string;
  cursor: number;
  label: string;
  readOnly: boolean;
  onEdit(): void;
  /** The user wants the code run now. */
  onRun(): void;
}

export function createEditor(parent: HTMLElement, { text, cursor, label, readOnly, onEdit, onRun }: Options) {
  const run = () => {
    onRun();
    return true;
  };
  // Tab indents, so Escape is the keyboard's way out.
  const leave = () => {
    view.contentDOM.blur();
    return false;
  };
  const keys = [
    { key: "Shift-Enter", run },
    { key: "Mod-Enter", run },
    { key: "Tab", run: indentMore, shift: indentLess },
    ...searchKeymap,
    { key: "Escape", run: leave },
    ...defaultKeymap.filter(({ key }) => key !== "Escape"),
    ...historyKeymap,
  ];
  const view: EditorView = new EditorView({
    parent,
    doc: text,
    selection: { anchor: cursor },
    extensions: [
      [glsl, syntaxHighlighting(colors), indentUnit.of("    "), indentOnInput(), bracketMatching()],
      [lintGutter(), lineNumbers(), history(), keymap.of(keys), EditorState.readOnly.of(readOnly)],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(fromOutside))) onEdit();
      }),
    ],
  });
  return {
    read: () => view.state.doc.toString(),
    write: (insert: string) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: fromOutside.of(true) }),
    select: (anchor: number) => view.dispatch({ selection: { anchor }, scrollIntoView: true }),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
    mark(errors: { line: number; message: string }[]) {
      const diagnostics = errors.map(({ line, message }) => {
        const { from, to, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
        return { from: to - text.trimStart().length, to: Math.max(from, to), severity: "error" as const, message };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
  };
}
