// In an editor: choosing what to inspect, the mark on it, and a pinned pixel's values beside their lines.

import { clean } from "../../glsl/text";
import { element, span } from "../../platform/dom";
import type { Editor } from "../../ui/editor";
import { choose, offsetOf, positionOf } from "../code/choosing";
import { shapeOf } from "../code/types";
import type { Inspector } from "../inspector";
import type { Reading } from "../pinned";
import { valueText } from "../scale";
import { colorsFor, extentOf, plot, prepared } from "./graph";

/** In CSS pixels. */
const SPARK = { width: 56, height: 14 };

function sparkline(turns: number[][]) {
  const { width, height } = SPARK;
  const canvas = element("canvas");
  const series = turns[0].map((_, part) => turns.map((turn) => turn[part]));
  const [low, high] = extentOf(series);
  const context = Object.assign(prepared(canvas, width, height), { lineWidth: 1.4 });
  plot(
    context,
    series,
    colorsFor(series.length, "#2b8cff"),
    width,
    (value) => 1 + ((high - value) / (high - low)) * (height - 2),
  );
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  return canvas;
}

function noteOf({ name, type, last, count, turns }: Reading, inspect: () => void) {
  const { scalar } = shapeOf(type)!;
  const note = span("nbsky-note", `${name} = ${valueText(last, scalar, 4)}`);
  if (turns.length) note.append(sparkline(turns), element("small", {}, `\u00d7${count}`));
  note.title = `${type} ${name} = ${valueText(last, scalar)}${count > 1 ? `, the last of ${count} turns` : ""}`;
  note.onmousedown = (event) => {
    event.preventDefault();
    inspect();
  };
  return note;
}

export function annotate(inspector: Inspector, name: string, editor: Editor) {
  const { subject } = inspector;
  const above = subject.firstLine(name) - 1;
  const isStale = () => {
    const { values, pinned } = inspector.painter ?? {};
    return [values?.home, pinned?.home].some((home) => home?.name === name && home.text !== clean(editor.text));
  };
  const inspectAt = (from: number, to: number) => {
    const range = inspector.isOpen && choose(editor.text, from, to);
    if (!range) return;
    editor.flush();
    const { line, column } = positionOf(editor.text, range.from);
    inspector.choose({ expression: editor.text.slice(range.from, range.to), stage: name, line: line + above, column });
  };
  const inspectReading = ({ name: expression, line }: Reading) => {
    if (isStale()) return;
    const start = offsetOf(editor.text, line);
    const at = editor.text.indexOf("return", start);
    if (expression.startsWith("return")) inspectAt(at, at);
    else inspector.choose({ expression, stage: name, line: line + above });
  };

  /** The offsets of what is inspected, or of its line if it is not written there. */
  const marked = () => {
    const { expression = "", column } = inspector.watch;
    const values = inspector.painter?.values;
    if (values?.home.name !== name) return undefined;
    const [{ text }, start] = [editor, offsetOf(editor.text, values.line - above)];
    if (column && text.startsWith(expression, start + column - 1))
      return { from: start + column - 1, to: start + column - 1 + expression.length };
    const escaped = expression.replace(/\W/g, "\\$&");
    const index = text
      .slice(start)
      .split("\n", 1)[0]
      .search(new RegExp(String.raw`(?<![\w.])${escaped}(?!\w)`));
    return { from: start + Math.max(index, 0), to: start + (index < 0 ? 0 : index + expression.length) };
  };

  let shown = "";
  const show = () => {
    const { painter } = inspector;
    if (!editor.element.hidden && inspector.openText !== name) {
      inspector.openText = name;
      subject.frames.redraw();
    }
    // While typing is ahead of what has been compiled, the editor moves the marks that it has.
    if (isStale() && (inspector.watch.pin || !painter?.readings)) return;
    const readings = (inspector.watch.pin && painter?.pinned?.home.name === name && painter.readings) || [];
    const mark = marked();
    const key = JSON.stringify([mark, readings, editor.text.length]);
    if (key === shown) return;
    shown = key;
    const lines = [...new Set(readings.map(({ line }) => line))];
    const notesOn = (line: number) =>
      readings.filter((each) => each.line === line).map((each) => noteOf(each, () => inspectReading(each)));
    editor.annotate({
      mark,
      notes: lines.map((line) => ({ line, element: span("nbsky-notes", ...notesOn(line)) })),
    });
  };
  editor.selected.add(inspectAt);
  editor.shown.add(show);
  inspector.changed.add(show, editor.signal);
  show();
}
