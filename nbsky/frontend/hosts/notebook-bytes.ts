// The bytes of a notebook's models. A page that has just loaded or reconnected must ask for them: see Blob in sharing.py.

import type { Manager, NotebookModel } from "./notebook";

const followed = new WeakSet<NotebookModel>();

function ask(model: NotebookModel) {
  return new Promise<void>((resolve) => {
    for (const event of ["change:value", "comm:close"]) model.on(event, () => resolve());
    model.send({}, undefined, []);
  });
}

async function read(manager: Manager, id: string) {
  const model = await manager.get_model(id);
  const value = () => model.get("value") as DataView<ArrayBuffer>;
  const isMissing = () => model.get("withheld") && !value().byteLength;
  if (isMissing() && model.comm_live) await ask(model);
  if (isMissing()) throw new Error("its data never reached this page. Run the cell again.");
  return value();
}

export async function bytesOf(manager: Manager, id: string) {
  // What is too large for a message comes as several models.
  const [view, ...rest] = await Promise.all(id.split("+").map((part) => read(manager, part)));
  if (rest.length) return new Uint8Array(await new Blob([view, ...rest]).arrayBuffer());
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** Fetch what nobody needs yet too, for Save Widget State and for a cell that runs long. One at a time, it blocks nothing. */
export async function fetchWithheld(manager: Manager, engineId: string) {
  const engine = await manager.get_model(engineId);
  if (followed.has(engine)) return;
  followed.add(engine);
  const fetchAll = async () => {
    // Python may have closed some of them since.
    for (const id of (engine.get("others") ?? []) as string[]) await read(manager, id).catch(() => {});
  };
  engine.on("change:others_at", fetchAll);
  await fetchAll();
}
