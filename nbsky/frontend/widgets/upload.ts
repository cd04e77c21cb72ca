// A file button that sends what is chosen, or dropped on it, to widgets/upload.py.

import { Widget } from "./base/widget";
import { Panel } from "../ui/controls";
import { button, div, element } from "../platform/dom";
import { type ReceivingTraits, Sending } from "./sending";

interface Traits extends ReceivingTraits {
  status: string;
  /** The layouts to choose from once there is a file, and the one chosen. */
  _layouts: string[];
  _layout: string;
}

export class Upload extends Widget<Traits> {
  #sending = new Sending<Traits>(this);

  protected build(root: HTMLElement, signal: AbortSignal) {
    const { state } = this;
    const input = element("input", { type: "file", multiple: true, hidden: true });
    const choose = button("Upload a sky or model", () => input.click());
    const status = element("span", { role: "status" });
    const layout = { kind: "menu", label: "read as", help: "How the sky is stored in the file." } as const;
    const [read, write] = [() => state.values._layout, (value: unknown) => state.set({ _layout: String(value) })];
    const menu = (options: string[]) => (options.length ? [{ ...layout, read, write, options }] : []);
    const panel = new Panel(() => menu(state.values._layouts));
    const show = () => {
      const { id, text, failed } = this.#sending.status;
      status.textContent = failed ? "" : id > state.values._reception.id ? text : state.values.status;
      this.messages.set("upload", failed && text);
      panel.refresh();
    };
    state.changed.add(show, signal);
    this.#sending.changed.add(show, signal);
    show();

    choose.title = "Choose a panorama, a cube sheet, six faces, a model with its files, or a zip. Or drop them here";
    input.onchange = () => {
      void this.#sending.send([...input.files!]);
      input.value = ""; // So that the same file, edited, can be chosen again.
    };
    this.#sending.acceptDrops(root, signal);
    return [div("nbsky-upload", choose, input, status, panel.element), this.messages.mount(signal)];
  }
}
