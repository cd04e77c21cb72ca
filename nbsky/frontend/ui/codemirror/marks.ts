// The inspector's part in an editor: what the user points out, the mark on it, and notes at the ends of lines.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

export interface Marks {
  /** Offsets. If they are equal, only the line is marked. */
  mark?: { from: number; to: number };
  /** Lines count from 1. */
  notes: { line: number; element: HTMLElement }[];
}

class Note extends WidgetType {
  constructor(readonly element: HTMLElement) {
    super();
  }

  toDOM() {
    return this.element;
  }
}

const set = StateEffect.define<Marks>();

const shown = StateField.define({
  create: () => ({ decorations: Decoration.none, hasNotes: false, from: -1 }),
  update(value, { effects, changes, newDoc: doc }) {
    const given = effects.find((each) => each.is(set))?.value as Marks | undefined;
    if (!given) return { ...value, decorations: value.decorations.map(changes) };
    const { from = -1, to = -1 } = given.mark && given.mark.to <= doc.length ? given.mark : {};
    const notes = given.notes.filter(({ line }) => line <= doc.lines);
    const ranges = [
      ...(from >= 0 ? [Decoration.line({ class: "nbsky-marked-line" }).range(doc.lineAt(from).from)] : []),
      ...(to > from ? [Decoration.mark({ class: "nbsky-marked" }).range(from, to)] : []),
      ...notes.map(({ line, element }) =>
        Decoration.widget({ widget: new Note(element), side: 1 }).range(doc.line(line).to),
      ),
    ];
    return { decorations: Decoration.set(ranges, true), hasNotes: notes.length > 0, from };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ decorations }) => decorations),
    // Lines wrap, so that no note is out of sight.
    EditorView.contentAttributes.from(field, ({ hasNotes }) => ({ class: hasNotes ? "cm-lineWrapping" : "" })),
  ],
});

/** A new mark comes into view. The editor scrolls by itself: CodeMirror's own way would move the notebook too. */
export function annotate(view: EditorView, given: Marks) {
  const before = view.state.field(shown);
  view.dispatch({ effects: set.of(given) });
  const { from, hasNotes } = view.state.field(shown);
  if (from < 0 || view.hasFocus || (from === before.from && hasNotes === before.hasNotes)) return;
  view.requestMeasure({
    read: () => ({ line: view.lineBlockAt(from), top: view.scrollDOM.scrollTop, height: view.scrollDOM.clientHeight }),
    write({ line, top, height }) {
      if (line.top < top || line.bottom > top + height) view.scrollDOM.scrollTop = line.top - height / 2;
    },
  });
}

/** `onSelect` is called when a click or a drag ends, and when Shift is let go of after selecting with the keys. */
export function marks(onSelect: (from: number, to: number) => void) {
  const report = ({ state }: EditorView) => onSelect(state.selection.main.from, state.selection.main.to);
  const events = EditorView.domEventObservers({
    mousedown({ button, target }, view) {
      const isText = !(target as Element).closest("[contenteditable=false]:not(.cm-content)");
      if (!button && isText) addEventListener("mouseup", () => setTimeout(() => report(view)), { once: true });
    },
    keyup: ({ key }, view) => void (key === "Shift" && !view.state.selection.main.empty && report(view)),
  });
  return [shown, events];
}
