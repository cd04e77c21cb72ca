// The notebook's own file. Only JupyterLab and Notebook 7 let a widget write to it, through their widget manager.

import { type NotebookCell, type NotebookFile, SETTLING } from "../platform/host";

const VERSION = 1;

/** The parts of JupyterLab's DocumentRegistry.Context that are used. */
export interface Context {
  path: string;
  saveState: { connect(listener: (sender: unknown, state: string) => void): void };
  pathChanged: Record<"connect" | "disconnect", (listener: () => void) => void>;
  model?: {
    sharedModel?: { cells: NotebookCell[] };
    getMetadata(key: string): Record<string, unknown> | undefined;
    setMetadata(key: string, value: unknown): void;
  };
}

/** The state is "started" before the document is read. */
const announce = (_: unknown, state: string) => state === "started" && dispatchEvent(new Event(SETTLING));

/** Undefined in other hosts, and for a notebook whose work a later nbsky has written. */
export function notebookFile(context?: Context): NotebookFile | undefined {
  const model = context?.model;
  if (!model?.sharedModel || Number(model.getMetadata("nbsky")?.version) > VERSION) return undefined;
  context!.saveState.connect(announce); // Connecting twice does nothing.
  const read = () => model.getMetadata("nbsky") ?? {};
  return {
    get path() {
      return context!.path;
    },
    read,
    write(changes) {
      model.setMetadata("nbsky", JSON.parse(JSON.stringify({ ...read(), ...changes, version: VERSION })));
    },
    get cells() {
      return model.sharedModel!.cells;
    },
    cell(id) {
      return this.cells.find((cell) => cell.id === id);
    },
    cellAround(element) {
      return this.cells[Number(element.closest<HTMLElement>(".jp-Cell")?.dataset.windowedListIndex)];
    },
    onRenamed(listener, signal) {
      context!.pathChanged.connect(listener);
      signal.addEventListener("abort", () => context!.pathChanged.disconnect(listener));
    },
  };
}
