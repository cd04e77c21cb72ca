// The host for any notebook that runs anywidget. It needs only what anywidget 0.9, 0.11 and marimo all offer.

import type { Host, Model } from "../platform/host";
import { openWidget } from "../widgets/open";
import { askKernel, bytesOf, fetchWithheld } from "./notebook-bytes";
import { type Context, notebookFile } from "./notebook-file";

export interface NotebookModel {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  send(content: object, callbacks: undefined, buffers: ArrayBuffer[]): void;
  /** False without a kernel. marimo's models lack it. */
  comm_live?: boolean;
  widget_manager: { get_model(id: string): Promise<NotebookModel>; context?: Context };
}

export type Manager = NotebookModel["widget_manager"];

const CELL = ".jp-Cell, .code_cell";
const OUTPUT = ".jp-Notebook .jp-OutputArea-output, .jp-Notebook .jp-InputArea-editor";

const models = new WeakMap<NotebookModel, Model>();

function adapt(theirs: NotebookModel): Model {
  return {
    get live() {
      return theirs.comm_live ?? true;
    },
    get: (key) => theirs.get(key),
    on(key, listener, signal) {
      theirs.on(`change:${key}`, listener);
      signal.addEventListener("abort", () => theirs.off(`change:${key}`, listener));
    },
    set(values) {
      for (const [key, value] of Object.entries(values)) theirs.set(key, value);
      if (this.live) theirs.save_changes();
    },
    send(message, buffers = []) {
      if (this.live) theirs.send(message, undefined, buffers);
    },
  };
}

function notebookHost(manager: Manager): Host {
  const model = async (id: string) => {
    const theirs = await manager.get_model(id);
    if (!models.has(theirs)) models.set(theirs, adapt(theirs));
    return models.get(theirs)!;
  };
  return {
    model,
    bytes: (id) => bytesOf(model, id),
    request: askKernel,
    // JupyterLab may keep the cells that are out of sight off the page. They are as wide as those in sight.
    expectedWidth: () => [...document.querySelectorAll(OUTPUT)].find((output) => output.clientWidth)?.clientWidth ?? 0,
    // JupyterHub and Binder give each user a base URL.
    user: JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}").baseUrl ?? "",
    notebook: notebookFile(manager.context),
    isFramed: parent !== window,
  };
}

/** Saving and running a cell are the notebook's. Any other key, such as D twice, must not edit the notebook. */
function shareKeys(element: HTMLElement, event: KeyboardEvent) {
  const modified = event.ctrlKey || event.metaKey;
  const saves = modified && event.key.toLowerCase() === "s";
  const runs = event.key === "Enter" && (modified || event.shiftKey || event.altKey) && !event.defaultPrevented;
  const leaves = event.key === "Escape" && !event.defaultPrevented;
  const focused = event.target as HTMLElement;
  if (saves || runs || leaves) {
    // Notebook 6 hears no key while a widget has the focus, and JupyterLab runs no cell from a text field.
    focused.blur();
    element.closest<HTMLElement>(CELL)?.focus({ preventScroll: true });
    if (saves) setTimeout(() => focused.focus({ preventScroll: true }));
  } else if (event.key !== "Tab") {
    event.stopPropagation();
  }
}

/** The still picture that follows a widget's output stands in for it, so it goes while the widget can draw. */
function hideStill(id: string, signal: AbortSignal) {
  const style = document.createElement("style");
  style.textContent = `:root:not(:has(.nbsky-failed)) .nbsky-still[data-widgets~="${CSS.escape(id)}"] { display: none }`;
  document.head.append(style);
  signal.addEventListener("abort", () => style.remove());
}

/** Start the widget whose Box has this id. Returns the function that shows it in an element. */
export async function openInNotebook(manager: Manager, id: string, engine: string) {
  const host = notebookHost(manager);
  void fetchWithheld(host.model, engine);
  const widget = await openWidget(host, id);
  return (element: HTMLElement, signal: AbortSignal) => {
    if (signal.aborted) return;
    element.addEventListener("keydown", (event) => shareKeys(element, event), { signal });
    // The notebook would move the focus to the cell, start dragging it, or paste cells.
    for (const type of ["mousedown", "copy", "cut", "paste"]) {
      element.addEventListener(type, (event) => event.stopPropagation(), { signal });
    }
    hideStill(id, signal);
    widget.mount(element, signal);
  };
}
