// Sends files that are chosen or dropped to widgets/receiving.py, and says how that goes.

import { MESSAGE_BYTES } from "../platform/host";
import { Listeners } from "../platform/listeners";
import type { Widget, WidgetTraits } from "./base/widget";

export interface ReceivingTraits extends WidgetTraits {
  /** The latest upload that Python has heard of, and the most bytes that it takes. */
  _reception: { id: number; text: string; failed: boolean; done: boolean; limit: number };
}

export class Sending<Traits extends ReceivingTraits> {
  readonly changed = new Listeners();
  /** The latest upload from this page. */
  #latest = { id: 0, text: "", failed: false, done: false };

  constructor(readonly widget: Pick<Widget<Traits>, "state" | "model">) {
    widget.state.follow(["_reception"], () => this.changed.call());
  }

  /** Python's word, once it has heard of the latest. */
  get status() {
    const reception = this.widget.state.values._reception;
    return this.#latest.id > reception.id ? this.#latest : reception;
  }

  get isOwn() {
    return this.#latest.id > 0 && this.status.id === this.#latest.id;
  }

  /** Send the files end to end, in chunks that each say where they belong. */
  async send(files: File[]) {
    const { model, state } = this.widget;
    if (!files.length) return;
    const [names, sizes] = [files.map(({ name }) => name), files.map(({ size }) => size)];
    const upload = { type: "chunk", id: Date.now(), names, sizes };
    const label = names.length > 1 ? `${names.length} files` : names[0];
    const text = model.live
      ? `${label}: Waiting for the kernel, which is busy.`
      : `${label} cannot be opened: there is no kernel. Run the cell in a notebook, and try again.`;
    this.#latest = { id: upload.id, text, failed: !model.live, done: !model.live };
    this.changed.call();
    const all = new Blob(files);
    // Python refuses an upload that is too large on seeing its sizes.
    const end = all.size > state.values._reception.limit || !model.live ? 0 : all.size;
    try {
      for (let offset = 0; offset === 0 || offset < end; offset += MESSAGE_BYTES) {
        const chunk = all.slice(offset, Math.min(offset + MESSAGE_BYTES, end));
        model.send({ ...upload, offset }, [await chunk.arrayBuffer()]);
      }
    } catch {
      model.send({ ...upload, unreadable: true });
    }
  }

  /** Take files that are dropped on an element. */
  acceptDrops(element: HTMLElement, signal: AbortSignal) {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // Or the notebook would take the drop.
      element.classList.toggle("nbsky-dropping", event.type === "dragover");
      if (event.type === "drop") void this.send([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) element.addEventListener(type, onDrag, { signal });
  }
}
