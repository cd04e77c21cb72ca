// A GLSL editor. CodeMirror is a bundle of its own, which Python sends only to widgets that show one.

import type { ShaderError } from "../glsl/errors";
import { unpack } from "../hosts/unpack";
import type { Host } from "../runtime/host";
import type * as CodeMirror from "./codemirror";
import { div, element } from "./dom";

/** Milliseconds after the last key before `onChange`, so that half-typed words do not flash errors. */
const PAUSE = 300;

export interface Bundle {
  id: string;
  digest: string;
}

/** Without `onChange` it is for reading only. */
export interface EditorOptions {
  label: string;
  onChange?: (text: string) => void;
}

export class Editor {
  /** Stands in until CodeMirror arrives, which waits for a busy kernel. */
  #plain = element("textarea", { spellcheck: false, wrap: "off" });
  #rich?: ReturnType<typeof CodeMirror.createEditor>;
  #loading = false;
  #errors: ShaderError[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  readonly element = div("nbsky-code", this.#plain);

  constructor(
    readonly options: EditorOptions,
    readonly signal: AbortSignal,
  ) {
    Object.assign(this.#plain, { ariaLabel: options.label, readOnly: !options.onChange, oninput: () => this.#typed() });
    this.element.dataset.jpSuppressContextMenu = "true";
    this.element.addEventListener("focusout", () => this.flush());
    // Typing that is held back must not be lost with the page or the output.
    addEventListener("pagehide", () => this.flush(), { signal });
    signal.addEventListener("abort", () => {
      this.flush();
      this.#rich?.destroy();
    });
  }

  /** Change over to CodeMirror, once Python has sent it. */
  async upgrade(host: Host, bundle: Bundle | null) {
    if (!bundle || this.#loading) return;
    this.#loading = true;
    const { createEditor } = await unpack<typeof CodeMirror>(bundle.digest, () => host.bytes(bundle.id));
    if (this.signal.aborted) return;
    const { value: text, selectionStart: cursor, readOnly } = this.#plain;
    const hooks = { onEdit: () => this.#typed(), onRun: () => this.flush() };
    this.#rich = createEditor(this.element, { text, cursor, readOnly, label: this.options.label, ...hooks });
    if (this.#plain.matches(":focus")) this.#rich.focus();
    this.#plain.remove();
    this.#rich.mark(this.#errors);
  }

  get text() {
    return this.#rich?.read() ?? this.#plain.value;
  }

  /** Does not call `onChange`. It is ignored while newer typing is waiting for that. */
  set text(text: string) {
    const clean = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    if (this.#timer !== undefined || clean === this.text) return;
    if (this.#rich) this.#rich.write(clean);
    else this.#plain.value = clean;
  }

  #typed() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), PAUSE);
  }

  /** Call `onChange` now, if it is due. */
  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.options.onChange?.(this.text);
  }

  mark(errors: ShaderError[]) {
    if (JSON.stringify(errors) === JSON.stringify(this.#errors)) return;
    this.#errors = errors;
    this.#rich?.mark(errors);
  }

  /** Put the cursor at the end of a line. */
  goTo(line: number) {
    const end = this.text.split("\n").slice(0, line).join("\n").length;
    this.#plain.setSelectionRange(end, end);
    (this.#rich ?? this.#plain).focus();
    this.#rich?.select(end);
  }
}
