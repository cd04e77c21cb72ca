// The entry of the inspector's bundle. code/ rewrites the user's GLSL, painter.ts runs that, and ui/ shows the results.

import type { Texts } from "../glsl/program";
import type { Pipeline } from "../pipeline/pipeline";
import { Listeners } from "../platform/listeners";
import type { View } from "../runtime/view";
import type { Editor } from "../ui/editor";
import { moved, offsetOf, positionOf } from "./code/choosing";
import { type Occasion, Painter } from "./painter";
import type { Kit, Subject, Watch } from "./subject";
import styles from "./ui/inspector.css";
import { annotate } from "./ui/notes";
import { Overlay } from "./ui/overlay";
import { Panel } from "./ui/panel";
import { reasonOf, Values } from "./values";

export class Inspector {
  /** Called when there is something new to show. */
  readonly changed = new Listeners();
  /** While it is open and has drawn. */
  painter?: Painter;
  /** While it is over the picture: 0 to 1 from the top left. */
  pointer?: number[];
  /** The text whose editor is in sight. A pinned pixel is followed through that. */
  openText?: string;
  #texts: Texts;

  constructor(
    readonly kit: Kit,
    readonly subject: Subject,
  ) {
    this.#texts = subject.texts;
    subject.state.changed.add((changes, sender) => {
      if (sender === "here") this.#followEdit();
      this.#texts = subject.texts;
      if (!this.isOpen) this.release();
      this.changed.call();
    });
  }

  get isOpen() {
    return Boolean(this.subject.state.values.inspector);
  }

  get watch(): Watch {
    const { inspector } = this.subject.state.values;
    return typeof inspector === "object" ? inspector : {};
  }

  /** Undefined takes a setting away. */
  change(changes: Watch) {
    const settings = Object.entries({ ...this.watch, ...changes }).filter(([, value]) => value !== undefined);
    this.subject.state.set({ inspector: settings.length ? Object.fromEntries(settings) : true });
  }

  /** Inspect something else. A range and a view belong to one expression. */
  choose(choice: Pick<Watch, "expression" | "stage" | "line" | "column">) {
    const isSame = choice.expression === this.watch.expression;
    this.change({ column: undefined, ...choice, ...(!isSame && { view: undefined, range: undefined }) });
  }

  /** What is inspected stays with its code as lines come and go above it. */
  #followEdit() {
    const { subject, watch } = this;
    const name = watch.stage ?? subject.inspects.text;
    const [before, after] = [this.#texts[name], subject.texts[name]];
    this.#texts = subject.texts;
    if (before === after || watch.line === undefined) return;
    const above = subject.firstLine(name) - 1;
    const offset = moved(before, after, offsetOf(before, watch.line - above, watch.column));
    const { line, column } =
      offset === undefined ? { line: watch.line - above, column: undefined } : positionOf(after, offset);
    this.change({ line: line + above, column: watch.column && column });
  }

  /** Fill `slot` with the controls. The inspected picture is the first of `panes` side by side. */
  attach(view: View, slot: HTMLElement, panes = 1) {
    this.kit.addStyles(view.root, styles);
    const parts = [new Panel(this, slot), new Overlay(this, view, panes)];
    const show = () => parts.forEach((part) => part.show());
    this.changed.add(show, view.signal);
    show();
  }

  attachEditor(name: string, editor: Editor) {
    annotate(this, name, editor);
  }

  /** Follow a pipeline's latest step. Returns the painter, if it has values to show in place of the picture. */
  async update(pipeline: Pipeline, signal: AbortSignal, occasion: Occasion) {
    if (this.painter?.pipeline !== pipeline) this.release();
    if (!this.isOpen || !pipeline.ready) return undefined;
    const painter = (this.painter ??= new Painter(this, pipeline));
    return (await painter.update(signal, occasion)) && painter === this.painter ? painter : undefined;
  }

  /** For Python: the values at the pipeline's latest step, or the reason that there are none. */
  async read(pipeline: Pipeline, watch: Watch) {
    let values: Values | undefined;
    try {
      values = await Values.compile(this.kit, pipeline, this.subject, watch);
      return await values.read(this.subject.signal);
    } catch (error) {
      return { refusal: reasonOf(error), bytes: "" };
    } finally {
      values?.dispose();
    }
  }

  /** Free the GPU memory. */
  release() {
    this.painter?.dispose();
    this.painter = undefined;
  }
}
