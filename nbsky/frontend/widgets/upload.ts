// A file button that sends what is chosen, or dropped on it, to widgets/upload.py.

import { MESSAGE_BYTES } from "../platform/host";
import { Widget, type WidgetTraits } from "./base/widget";
import { Panel } from "../ui/controls";
import { button, div, element } from "../platform/dom";

interface Traits extends WidgetTraits {
  status: string;
  /** Whether `status` is an error, and the upload that it is about. */
  _failed: boolean;
  _answered: number;
  _limit: number;
  /** The layouts to choose from once there is a file, and the one chosen. */
  _layouts: string[];
  _layout: string;
}

export class Upload extends Widget<Traits> {
  /** The latest upload, and what to say of it until Python has heard of it. */
  #latest = { id: 0, text: "" };

  /** Send the files end to end, in chunks that each say where they belong. */
  async #send(files: File[], show: () => void) {
    if (!files.length) return;
    const [names, sizes] = [files.map(({ name }) => name), files.map(({ size }) => size)];
    const upload = { type: "chunk", id: Date.now(), names, sizes };
    const text = this.model.live ? "Waiting for the kernel, which is busy." : "There is no kernel. Run the cell again.";
    this.#latest = { id: upload.id, text: `${names.length > 1 ? `${names.length} files` : names[0]}: ${text}` };
    show();
    const all = new Blob(files);
    // Python refuses an upload that is too large on seeing its sizes.
    const end = all.size > this.state.values._limit ? 0 : all.size;
    try {
      for (let offset = 0; offset === 0 || offset < end; offset += MESSAGE_BYTES) {
        const chunk = all.slice(offset, Math.min(offset + MESSAGE_BYTES, end));
        this.model.send({ ...upload, offset }, [await chunk.arrayBuffer()]);
      }
    } catch {
      this.model.send({ ...upload, unreadable: true });
    }
  }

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
      const { status: said, _failed: failed, _answered: answered } = state.values;
      const waiting = this.#latest.id > answered;
      status.textContent = waiting ? this.#latest.text : failed ? "" : said;
      this.messages.set("upload", !waiting && failed && said);
      panel.refresh();
    };
    state.changed.add(show, signal);
    show();

    choose.title = "Choose a panorama, a cube sheet, six faces, a model with its files, or a zip. Or drop them here";
    input.onchange = () => {
      void this.#send([...input.files!], show);
      input.value = ""; // So that the same file, edited, can be chosen again.
    };
    root.ondragover = root.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation(); // Or the notebook would take the drop.
      if (event.type === "drop") void this.#send([...event.dataTransfer!.files], show);
    };
    return [div("nbsky-upload", choose, input, status, panel.element), this.messages.mount(signal)];
  }
}
