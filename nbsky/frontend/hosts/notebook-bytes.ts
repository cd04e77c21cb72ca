// The bytes of a notebook's models. A page that has just loaded or reconnected must ask for them: see Blob in sharing.py.

import type { Manager, NotebookModel } from "./notebook";

/** Milliseconds after which a request may have been lost, and no longer holds up others. */
const PATIENCE = 10_000;

const followed = new WeakSet<NotebookModel>();
/** Requests go a few at a time, so that the link is never full of answers. */
const lanes: Promise<unknown>[] = [1, 2, 3].map(() => Promise.resolve());

const valueOf = (model: NotebookModel) => model.get("value") as DataView<ArrayBuffer>;
const isMissing = (model: NotebookModel) => model.get("withheld") && !valueOf(model).byteLength;

function ask(model: NotebookModel) {
  const answered = new Promise<void>((resolve) => {
    for (const event of ["change:value", "comm:close"]) model.on(event, () => resolve());
  });
  const send = () => {
    if (isMissing(model) && model.comm_live) model.send({}, undefined, []);
    return Promise.race([answered, new Promise((wake) => setTimeout(wake, PATIENCE))]);
  };
  lanes.push(lanes.shift()!.then(send));
  return answered;
}

async function read(manager: Manager, id: string) {
  const model = await manager.get_model(id);
  if (isMissing(model) && model.comm_live) await ask(model);
  if (isMissing(model)) throw new DOMException("its data was not saved. Run the cell again.", "NotFoundError");
  return valueOf(model);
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
