import { stageLabel } from "../../glsl/errors";
import { Choices } from "../../ui/controls";
import { div } from "../../ui/dom";
import { Editor, loadWorkbench } from "../../ui/editor";
import { addStyles } from "../../ui/styles";
import { codeOf, type Shader } from "./shader";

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
  ) {
    shader.errorPicked.add(({ source, line }) => this.#open(source)?.goTo(line), signal);
    shader.state.changed.add(() => this.#open(this.#current), signal);
    this.element.hidden = true;
    queueMicrotask(() => this.#open(this.#current)); // CodeMirror must know the page that it is in.
  }

  #open(wanted: string) {
    const { shader } = this;
    const traits = shader.state.values;
    this.element.hidden = !traits.editor;
    if (!traits.editor) return undefined;
    const { texts } = codeOf(traits);
    const name = (this.#current = wanted in texts ? wanted : "image");
    const errorsIn = (text: string) => shader.errors.filter(({ source }) => source === text);
    // Common is of no use to a single pass, unless it has code already.
    const all = Object.keys(texts);
    const names = all.filter((text) => text !== "common" || texts.common || text === name || all.length > 2);
    const classOf = (text: string) => (errorsIn(text).length ? "nbsky-wrong" : "");
    const tab = (value: string) => ({ value, text: stageLabel(value), className: classOf(value) });
    this.#tabs.show(names.map(tab), name);
    this.#tabs.element.hidden = names.length === 1;

    const onChange = (text: string) => shader.work.edit({ ...codeOf(shader.state.values).texts, [name]: text });
    const options = { label: `${stageLabel(name)} code`, onChange, firstLine: shader.firstLine(name) };
    const editor = this.#editors.get(name) ?? new Editor(options, this.signal);
    if (!this.#editors.has(name)) this.#tabs.element.after(editor.element);
    for (const [text, each] of this.#editors.set(name, editor)) each.element.hidden = text !== name;
    editor.text = texts[name];
    editor.mark(errorsIn(name));
    void editor.upgrade(shader.host, traits._editor);
    void this.#addBar();
    return editor;
  }

  async #addBar() {
    const { host, state, work } = this.shader;
    if (this.#hasBar || !state.values._editor) return;
    this.#hasBar = true;
    const { shaderBar, styles } = await loadWorkbench(host, state.values._editor);
    addStyles(this.element, styles);
    this.element.append(shaderBar(work, () => [this.#current, this.#editors.get(this.#current)!], this.signal));
  }
}
