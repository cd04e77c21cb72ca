import { Choices } from "../../ui/controls";
import { div } from "../../platform/dom";
import { loadBundle } from "../../platform/bundles";
import { Editor } from "../../ui/editor";
import type * as Workbench from "../workbench";
import { addStyles } from "../../ui/styles";
import type { Shader } from "./shader";

/** The editor beside the picture, with a tab for each text. */
export class CodePane {
  #tabs = new Choices("nbsky-tabs", "Code", (name) => this.#open(name));
  readonly element = div("nbsky-code-pane", this.#tabs.element);
  #current = "image";
  /** One for each text, made on first sight, so that each keeps its own undo history. */
  #editors = new Map<string, Editor>();
  #hasBar = false;

  constructor(
    readonly shader: Shader,
    readonly signal: AbortSignal,
    readonly onUse: () => void,
  ) {
    shader.errorPicked.add(({ source, line }) => this.#open(source)?.goTo(line), signal);
    // What is inspected comes into view. glslCanvas's buffers are in the image's text.
    let inspected: string | undefined;
    const follow = () => {
      const { inspector } = shader.state.values;
      const stage = typeof inspector === "object" && inspector.expression ? (inspector.stage ?? "image") : undefined;
      this.#open(stage && stage !== inspected ? stage : this.#current);
      inspected = stage;
    };
    shader.state.changed.add(follow, signal);
    this.element.hidden = true;
    queueMicrotask(follow); // CodeMirror must know the page that it is in.
  }

  #open(wanted: string) {
    const { shader } = this;
    const traits = shader.state.values;
    this.element.hidden = !traits.editor;
    if (!traits.editor) return undefined;
    // An included file shows, for reading only, when an error or the inspector points into it.
    const included = traits._includes?.files?.[wanted];
    const texts = { ...shader.texts, ...(included !== undefined && { [wanted]: included }) };
    const name = (this.#current = wanted in texts ? wanted : "image");
    const errorsIn = (text: string) => shader.errors.filter(({ source }) => source === text);
    // Common is of no use to a single pass, unless it has code already.
    const names = Object.keys(texts).filter(
      (text) => text !== "common" || texts.common || text === name || shader.program.passes.length > 1,
    );
    const classOf = (text: string) => (errorsIn(text).length ? "nbsky-wrong" : "");
    const tab = (value: string) => ({ value, text: shader.labelOf(value), className: classOf(value) });
    this.#tabs.show(names.map(tab), name);
    this.#tabs.element.hidden = names.length === 1;

    const onChange = (text: string, before: string) => {
      this.onUse();
      shader.edits.work.edit({ ...shader.texts, [name]: text }, { ...shader.texts, [name]: before });
    };
    const options = {
      label: `${shader.labelOf(name)} code`,
      onChange: included === undefined ? onChange : undefined,
      firstLine: shader.firstLine(name),
    };
    const editor = this.#editors.get(name) ?? new Editor(options, this.signal);
    if (!this.#editors.has(name)) {
      this.#tabs.element.after(editor.element);
      void shader.inspection.loaded.then((inspector) => inspector.attachEditor(name, editor));
    }
    for (const [text, each] of this.#editors.set(name, editor)) each.element.hidden = text !== name;
    editor.text = texts[name];
    editor.mark(errorsIn(name));
    void editor.upgrade(shader.host, traits._editor);
    editor.shown.call();
    void this.#addBar();
    return editor;
  }

  async #addBar() {
    const { host, state, edits } = this.shader;
    if (this.#hasBar || !state.values._editor) return;
    this.#hasBar = true;
    const { shaderBar, styles } = await loadBundle<typeof Workbench>(host, state.values._editor);
    addStyles(this.element, styles);
    this.element.append(shaderBar(edits.work, () => [this.#current, this.#editors.get(this.#current)!], this.signal));
  }
}
