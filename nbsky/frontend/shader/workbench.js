import { element } from "../stage/dom.js";
import { Editor } from "./editor/editor.js";
import { stageLabel } from "./editor/errors.js";
import { Tabs } from "./tabs.js";

/** The editor beside the picture, with a tab for each stage. */
export class Workbench {
  element = element("div", "nbsky-workbench");
  #current = "image";
  /** One for each stage, made on first sight, so that each keeps its own undo history. */
  #editors = new Map();
  #tabs = new Tabs("nbsky-stages", "Code", (name) => this.open(name));

  /** @param {import("./shader.js").default} stage The shader. */
  constructor(stage) {
    this.stage = stage;
    this.element.append(this.#tabs.element);
  }

  /**
   * @param {string} name The stage to show.
   * @param {number} [line] Where to put the cursor.
   */
  open(name, line) {
    this.#current = name;
    this.refresh();
    if (line) this.#editors.get(name)?.goTo(line);
  }

  /** Follow the traits and the errors. */
  refresh() {
    const { code, model } = this.stage;
    this.element.hidden = !model.get("editor");
    if (this.element.hidden) return;
    const { sources, errors } = code;
    const own = (name) => errors.filter(({ source }) => source === name);
    // Common is of no use to a single pass, unless it has code already.
    const names = Object.keys(sources).filter(
      (name) => name !== "common" || sources.common || name === this.#current || Object.keys(sources).length > 2,
    );
    if (!names.includes(this.#current)) this.#current = "image";
    this.#tabs.show(
      names.map((value) => ({ value, text: stageLabel(value), wrong: own(value).length > 0 })),
      this.#current,
    );
    this.#tabs.element.hidden = names.length === 1;

    const name = this.#current;
    if (!this.#editors.has(name)) {
      this.#editors.set(
        name,
        new Editor({ label: `${stageLabel(name)} code`, onChange: (text) => code.edit(name, text) }),
      );
      this.element.append(this.#editors.get(name).element);
    }
    this.#editors.forEach((editor, each) => (editor.element.hidden = each !== name));
    this.#editors.get(name).text = sources[name];
    this.#editors.get(name).mark(own(name));
  }
}
