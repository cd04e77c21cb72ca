// The anywidget module. anywidget sends it again with every widget, so it only fetches the engine, which is sent once.

import type * as Engine from "../engine";
import type { NotebookModel } from "./notebook";
import { type Bundle, loadBundle } from "../platform/bundles";

async function open(view: NotebookModel) {
  const bundle = view.get("engine") as Bundle;
  const manager = view.widget_manager;
  const bytes = async (id: string) => (await manager.get_model(id)).get("value") as Blob;
  const engine = await loadBundle<typeof Engine>({ bytes }, bundle);
  return engine.openInNotebook(manager, view.get("widget") as string, bundle.id);
}

export default {
  initialize({ model }: { model: NotebookModel }) {
    // Not awaited: anywidget gives this hook only two seconds.
    if (model.get("eager")) open(model).catch(console.error);
  },

  render({ model, el }: { model: NotebookModel; el: HTMLElement }) {
    const removed = new AbortController();
    open(model).then(
      (mount) => mount(el, removed.signal),
      (error: Error) => {
        el.classList.add("nbsky-failed");
        el.textContent = `nbsky cannot start: ${error.message}. Run the cell again.`;
      },
    );
    return () => removed.abort();
  },
};
