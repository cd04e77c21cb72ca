// The host for a page of a site. Its widgets share their models, so that linked cameras and sliders work.

import type * as Engine from "../engine";
import { fromBase64, loadBundle } from "../platform/bundles";
import { type Host, type Model, NO_PYTHON, type Place } from "../platform/host";
import { Listeners } from "../platform/listeners";
import { element } from "../platform/dom";
import type { Exercise } from "../widgets/exercise/exercise";
import type { Listed } from "./answers";

/** What teaching/site/widgets.py writes. */
export interface Widgets {
  engine: string;
  models: Record<string, Record<string, unknown>>;
  /** The address of the script that holds each model's bytes. */
  files: Record<string, string>;
  links: [from: string, key: string, to: string, key: string][];
}

/** A page on a disk may not fetch a file, but it may run one. */
export function load(src: string) {
  return new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
    const script: HTMLScriptElement & { bytes?: string } = element("script", { src });
    script.onerror = () => reject(new Error(`${src} is missing. Copy the site's whole folder.`));
    script.onload = () => {
      resolve(fromBase64(script.bytes!));
      script.remove();
    };
    document.head.append(script);
  });
}

export const loadScript = <Module>(address: string) =>
  loadBundle<Module>({ bytes: load }, { id: address, digest: address });

export const loadEngine = loadScript<typeof Engine>;

function linkedModels({ models, links }: Widgets) {
  const changed = new Listeners<[id: string, key: string]>();
  function set(id: string, key: string, value: unknown) {
    if (!models[id] || models[id][key] === value) return;
    models[id][key] = value;
    changed.call(id, key);
    for (const link of links) if (link[0] === id && link[1] === key) set(link[2], link[3], value);
  }
  const model = (id: string): Model => ({
    live: false,
    get: (key) => models[id][key],
    on: (key, listener, signal) => changed.add((...which) => which[0] === id && which[1] === key && listener(), signal),
    set: (values) => Object.entries(values).forEach(([key, value]) => set(id, key, value)),
    send() {},
  });
  for (const [from, key, to, own] of links) if (models[from]) set(to, own, models[from][key]);
  return new Map(Object.keys(models).map((id) => [id, model(id)]));
}

function tie(input: HTMLInputElement, model: Model, signal: AbortSignal) {
  const isBox = input.type === "checkbox";
  const show = () => {
    const value = model.get("value");
    Object.assign(input, isBox ? { checked: value } : { value });
    input.nextElementSibling!.textContent = isBox ? "" : String(Number(Number(value).toPrecision(4)));
  };
  input.oninput = () => model.set({ value: isBox ? input.checked : input.valueAsNumber });
  model.on("value", show, signal);
  show();
}

type Keeping = Pick<Host, "place" | "handIn">;

function hostOf(widgets: Widgets, models: Map<string, Model>, keeping: Keeping): Host {
  return {
    model: async (id) => models.get(id) ?? Promise.reject(new Error("a part of the widget is missing from this page.")),
    bytes: (id) => load(widgets.files[id]),
    expectedWidth: () => document.querySelector("main, [role=main]")!.clientWidth,
    request: NO_PYTHON,
    user: "",
    ...keeping,
  };
}

/** Open an exercise of any page without showing it. It marks the answer that is stored, and notes the score there. */
export async function markStored(engine: string, { id, widgets: address }: Listed, place: Place) {
  const widgets: Widgets = JSON.parse(new TextDecoder().decode(await load(address)));
  const host = hostOf(widgets, linkedModels(widgets), { place });
  const { state } = (await (await loadEngine(engine)).openWidget(host, id)) as unknown as Exercise;
  await new Promise<void>((resolve) => state.follow(["_verdict"], () => state.values._verdict && resolve()));
  state.setLocally({ _closed: true });
}

/** Show the page's widgets. Returns them by their ids. */
export async function showWidgets(widgets: Widgets, keeping: Keeping) {
  const models = linkedModels(widgets);
  const { signal } = new AbortController();
  const host = hostOf(widgets, models, keeping);
  for (const input of document.querySelectorAll<HTMLInputElement>("[data-model]")) {
    tie(input, models.get(input.dataset.model!)!, signal);
  }
  const shown = new Map<string, Awaited<ReturnType<typeof Engine.openWidget>>>();
  for (const place of document.querySelectorAll<HTMLElement>("[data-widget]")) {
    try {
      const engine = await loadEngine(widgets.engine);
      const widget = await engine.openWidget(host, place.dataset.widget!);
      widget.mount(place, signal);
      shown.set(place.dataset.widget!, widget);
    } catch (error) {
      place.textContent = `nbsky cannot start: ${(error as Error).message}`;
    }
  }
  return shown;
}
