// Changing the code by hand: a slider for the number that is clicked, Alt+drag on any number, and a swatch for a colour.

import { isolateHistory } from "@codemirror/commands";
import { Annotation, type EditorState, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, showTooltip, type Tooltip } from "@codemirror/view";
import { ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { div, element } from "../../platform/dom";
import { inComment } from "./language";
import { COLOR, hexOf, nudged, numberAt, recolored } from "./literals";

/** Marks a change that a handle made, which the picture follows at once. */
export const byHandle = Annotation.define<boolean>();

/** Returns a function that writes over some text again and again, as one step to undo. */
function rewriter(view: EditorView, from: number, text: string) {
  let [length, isFirst] = [text.length, true];
  const time = Transaction.time.of(Date.now()); // The history joins changes that are close in time.
  return (written: string) => {
    const insert = written[0] === "-" && view.state.sliceDoc(from - 1, from) === "-" ? ` ${written}` : written;
    if (insert === view.state.sliceDoc(from, from + length)) return;
    const annotations = [byHandle.of(true), time, ...(isFirst ? [isolateHistory.of("before")] : [])];
    view.dispatch({ changes: { from, to: from + length, insert }, annotations });
    [length, isFirst] = [insert.length, false];
  };
}

function numberIn(state: EditorState, position: number) {
  const line = state.doc.lineAt(position);
  const found = numberAt(line.text, position - line.from);
  if (!found || inComment(state, line.from + found.to)) return undefined;
  return { from: line.from + found.from, text: found.text };
}

function sliderFor({ from, text }: { from: number; text: string }): Tooltip {
  const create = (view: EditorView) => {
    const write = rewriter(view, from, text);
    const range = { type: "range", min: "-100", max: "100", value: "0" };
    const slider = element("input", { ...range, ariaLabel: "Change the number", title: "Or Alt+drag the number" });
    slider.oninput = () => write(nudged(text, slider.valueAsNumber));
    slider.onpointerup = () => view.focus();
    return { dom: div("nbsky-number", slider) };
  };
  return { pos: from, above: true, create };
}

const slider = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, change) {
    if (change.annotation(byHandle) || !(change.selection || change.docChanged)) return shown;
    const { empty, head } = change.newSelection.main;
    const number = change.isUserEvent("select.pointer") && empty && numberIn(change.state, head);
    return number ? sliderFor(number) : null;
  },
  provide: (field) => showTooltip.from(field),
});

const drag = EditorView.domEventHandlers({
  mousedown(down, view) {
    const number = down.altKey && !down.button && numberIn(view.state, view.posAtCoords(down, false));
    if (!number) return false;
    view.dispatch({ selection: { anchor: number.from } });
    view.focus();
    const write = rewriter(view, number.from, number.text);
    const released = new AbortController();
    const options = { signal: released.signal, capture: true };
    addEventListener("mousemove", ({ x }) => write(nudged(number.text, (x - down.x) / 2)), options);
    addEventListener("mouseup", () => released.abort(), options);
    return true;
  },
  // The slider is outside the editor, so it goes when the focus moves anywhere else.
  blur({ relatedTarget }, view) {
    const isToSlider = (relatedTarget as Element | null)?.closest(".nbsky-number");
    if (view.state.field(slider) && !isToSlider) setTimeout(() => view.dispatch({ selection: view.state.selection }));
  },
});

class Swatch extends WidgetType {
  constructor(readonly hex: string) {
    super();
  }

  eq({ hex }: Swatch) {
    return hex === this.hex;
  }

  toDOM(view: EditorView) {
    const input = element("input", { type: "color", className: "nbsky-swatch", value: this.hex });
    input.title = input.ariaLabel = "Pick a colour";
    let pick: ((hex: string) => void) | undefined;
    input.oninput = () => {
      if (!pick) {
        const from = view.posAtDOM(input);
        const line = view.state.doc.lineAt(from);
        const [text] = [...line.text.matchAll(COLOR)].find(({ index }) => line.from + index >= from)!;
        const write = rewriter(view, from, text);
        pick = (hex) => write(recolored(text, hex));
      }
      pick(input.value);
    };
    input.onchange = input.onclick = () => void (pick = undefined);
    return input;
  }

  /** A new element would close the browser's picker. */
  updateDOM(input: HTMLElement) {
    (input as HTMLInputElement).value = this.hex;
    return true;
  }
}

const colors = new MatchDecorator({
  regexp: COLOR,
  decorate(add, from, _, [text]) {
    const hex = hexOf(text);
    if (hex) add(from, from, Decoration.widget({ widget: new Swatch(hex), side: -1 }));
  },
});

const swatches = ViewPlugin.define(
  (view) => ({
    decorations: colors.createDeco(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.decorations = colors.createDeco(update.view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);

export const handles = [slider, drag, swatches];
