import type { Host, Model } from "../../platform/host";
import type { Widget } from "./widget";

const opened = new WeakMap<Model, Promise<Widget>>();

async function start(widget: Widget) {
  await widget.start();
  return widget;
}

/** The page's one widget for a model. `make` is called only if there is none yet. */
export async function openOnce(host: Host, id: string, make: (model: Model) => unknown) {
  const model = await host.model(id);
  if (!opened.has(model)) opened.set(model, start(make(model) as Widget));
  return opened.get(model)!;
}
