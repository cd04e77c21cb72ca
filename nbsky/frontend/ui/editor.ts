// A GLSL editor. CodeMirror is a bundle of its own, which Python sends only to widgets that show one.

import type { ShaderError } from "../glsl/errors";
import { type Bundle, loadBundle } from "../platform/bundles";
import { type Host, SETTLING } from "../platform/host";
import { Listeners } from "../platform/listeners";
import type { Marks } from "./codemirror/marks";
import { div, element } from "../platform/dom";
import type * as CodeMirror from "./codemirror";

/** Milliseconds after the last key before `onChange`, so that half-typed words do not flash errors. */
const PAUSE = 300;
/** The same while a number or a colour is dragged. */
const DRAG_PAUSE = 40;

/** Without `onChange` it is for reading only. */
export interface EditorOptions {
  label: string;
  /** `before` is the text that was typed over. */
  onChange?: (text: string, before: string) => void;
  /** The number of the first line, in the gutter, in errors and for `goTo`. */
  firstLine?: number;
}

export class Editor {
  /** Stands in until CodeMirror arrives, which waits for a busy kernel. */
  #plain = element("textarea", { spellcheck: false });
  #rich?: ReturnType<typeof CodeMirror.createEditor>;
  #loading = false;
  #before = "";
  #errors: ShaderError[] = [];
  #marks?: Marks;
  #timer?: ReturnType<typeof setTimeout>;
  readonly element = div("nbsky-code", this.#plain);
  /** Called with the offsets of a click or a selection, and when its tab is opened. */
  readonly selected = new Listeners<[from: number, to: number]>();
  readonly shown = new Listeners();

  constructor(
    readonly options: EditorOptions,
    readonly signal: AbortSignal,
  ) {
    Object.assign(this.#plain, { ariaLabel: options.label, readOnly: !options.onChange, oninput: () => this.#typed() });
    this.element.dataset.jpSuppressContextMenu = "true";
    this.element.addEventListener("focusout", () => this.flush());
    // Typing that is held back must not miss a save, or be lost with the page or the output.
    for (const type of ["pagehide", "visibilitychange", SETTLING])
      addEventListener(type, () => this.flush(), { signal });
    signal.addEventListener("abort", () => {
      this.flush();
      this.#rich?.destroy();
    });
  }

  /** Change over to CodeMirror, once Python has sent it. */
  async upgrade(host: Host, bundle: Bundle | null) {
    if (!bundle || this.#loading) return;
    this.#loading = true;
    const { createEditor } = await loadBundle<typeof CodeMirror>(host, bundle);
    if (this.signal.aborted) return;
    const { value: text, selectionStart: cursor, readOnly } = this.#plain;
    const { label, firstLine = 1 } = this.options;
    const hooks = {
      onEdit: (dragged: boolean) => this.#typed(dragged),
      onRun: () => this.flush(),
      onSelect: (from: number, to: number) => this.selected.call(from, to),
    };
    this.#rich = createEditor(this.element, { text, cursor, readOnly, label, firstLine, ...hooks });
    if (this.#plain.matches(":focus")) this.#rich.focus();
    this.#plain.remove();
    this.#rich.mark(this.#errors);
    if (this.#marks) this.annotate(this.#marks);
  }

  get text() {
    return this.#rich?.read() ?? this.#plain.value;
  }

  /** Does not call `onChange`. It is ignored while newer typing is waiting for that. */
  set text(text: string) {
    const clean = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    if (this.#timer !== undefined) return;
    this.#before = text;
    if (clean === this.text) return;
    if (this.#rich) this.#rich.write(clean);
    else this.#plain.value = clean;
  }

  #typed(dragged = false) {
    if (dragged && this.#timer !== undefined) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), dragged ? DRAG_PAUSE : PAUSE);
  }

  /** Call `onChange` now, if it is due. */
  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const before = this.#before;
    this.options.onChange?.((this.#before = this.text), before);
  }

  mark(errors: ShaderError[]) {
    if (JSON.stringify(errors) === JSON.stringify(this.#errors)) return;
    this.#errors = errors;
    this.#rich?.mark(errors);
  }

  /** Show what the inspector has to say. */
  annotate(marks: Marks) {
    this.#marks = marks;
    this.#rich?.annotate(marks);
  }

  /** Put the cursor at the end of a line. */
  goTo(line: number) {
    const end = this.text
      .split("\n")
      .slice(0, line + 1 - (this.options.firstLine ?? 1))
      .join("\n").length;
    this.#plain.setSelectionRange(end, end);
    (this.#rich ?? this.#plain).focus();
    this.#rich?.select(end);
  }
}
