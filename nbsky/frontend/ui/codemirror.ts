// CodeMirror, set up for GLSL.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { byHandle, handles } from "./codemirror/handles";
import { help } from "./codemirror/help";
import { glsl } from "./codemirror/language";
import { annotate, type Marks, marks } from "./codemirror/marks";
import { theme } from "./codemirror/theme";
import { clamp } from "../platform/numbers";

/** Marks a change that the user did not make. */
const fromOutside = Annotation.define<boolean>();

interface Options {
  text: string;
  cursor: number;
  label: string;
  readOnly: boolean;
  /** The number that the gutter gives the first line. */
  firstLine: number;
  /** `dragged` is for a change that a slider or a swatch made. */
  onEdit(dragged: boolean): void;
  /** The user wants the code run now. */
  onRun(): void;
  onSelect(from: number, to: number): void;
}

export function createEditor(parent: HTMLElement, options: Options) {
  const { text, cursor, label, readOnly, firstLine, onEdit, onRun, onSelect } = options;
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
    { key: "Tab", run: acceptCompletion },
    { key: "Tab", run: indentMore, shift: indentLess },
    ...searchKeymap,
    { key: "Escape", run: leave },
    ...defaultKeymap.filter(({ key }) => key !== "Escape"),
    ...historyKeymap,
  ];
  // A notebook's output would clip tooltips. In marimo's shadow tree they must stay, to have their styles.
  const outside = parent.getRootNode() instanceof ShadowRoot ? undefined : document.body;
  const view: EditorView = new EditorView({
    parent,
    doc: text,
    selection: { anchor: cursor },
    extensions: [
      [glsl, theme, indentUnit.of("    "), indentOnInput(), bracketMatching(), help, tooltips({ parent: outside })],
      [lintGutter(), lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) })],
      [marks(onSelect), history(), keymap.of(keys), readOnly ? EditorState.readOnly.of(true) : handles],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions }) => {
        const edit = transactions.find((each) => each.docChanged && !each.annotation(fromOutside));
        if (edit) onEdit(Boolean(edit.annotation(byHandle)));
      }),
    ],
  });
  return {
    read: () => view.state.doc.toString(),
    write(insert: string) {
      const annotations = [fromOutside.of(true), isolateHistory.of("full")];
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations });
    },
    select: (anchor: number) => view.dispatch({ selection: { anchor }, scrollIntoView: true }),
    annotate: (given: Marks) => annotate(view, given),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
    mark(errors: { line: number; message: string }[]) {
      // Later errors on a line are nearly always the first one's echoes.
      const firsts = errors.filter(({ line }, at) => line !== errors[at - 1]?.line);
      const diagnostics = firsts.map(({ line, message }) => {
        const { from, to, text } = view.state.doc.line(clamp(line + 1 - firstLine, 1, view.state.doc.lines));
        return { from: to - text.trimStart().length, to: Math.max(from, to), severity: "error" as const, message };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
  };
}
