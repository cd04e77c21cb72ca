// The bytes of a notebook's models. A page that has just loaded or reconnected must ask for them: see Blob in shared.py.

import { PRIORITY, queueFor } from "../assets/requests";
import type { Model, Request } from "../platform/host";

/** A notebook's models by their ids. */
type Find = (id: string) => Promise<Model>;

/** Python answers by counting up the model's turn. It ignores a request from an earlier turn, which has had its answer. */
export const askKernel: Request = (model, items, signal) =>
  new Promise((resolve) => {
    model.on("turn", resolve, signal);
    model.send({ type: "request", turn: model.get("turn"), items, ratio: devicePixelRatio });
  });

const followed = new WeakSet<Model>();

const valueOf = (model: Model) => model.get("value") as DataView<ArrayBuffer>;
const isMissing = (model: Model) => Boolean(model.get("withheld")) && !valueOf(model).byteLength;

async function read(find: Find, id: string, priority: number) {
  const model = await find(id);
  const lacking = () => (isMissing(model) && model.live ? ["value"] : []);
  await queueFor(askKernel).until(
    { id, model, priority, lacking, canAsk: () => model.live },
    new AbortController().signal,
  );
  if (isMissing(model)) throw new DOMException("its data was not saved. Run the cell again.", "NotFoundError");
  return valueOf(model);
}

export async function bytesOf(find: Find, id: string) {
  // What is too large for a message comes as several models.
  const [view, ...rest] = await Promise.all(id.split("+").map((part) => read(find, part, PRIORITY.inView)));
  if (rest.length) return new Uint8Array(await new Blob([view, ...rest]).arrayBuffer());
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** Fetch what nobody needs yet too, for Save Widget State and for a cell that runs long. */
export async function fetchWithheld(find: Find, engineId: string) {
  const engine = await find(engineId);
  if (followed.has(engine)) return;
  followed.add(engine);
  const fetchAll = () => {
    // Python may have closed some of them since.
    for (const id of (engine.get("others") ?? []) as string[]) read(find, id, PRIORITY.ahead).catch(() => {});
  };
  engine.on("others_at", fetchAll, new AbortController().signal);
  fetchAll();
}
