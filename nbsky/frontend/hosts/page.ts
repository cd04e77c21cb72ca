// The host for a web page with no kernel. Every model is plain data that never changes.

import type { Host, Model } from "../runtime/host";
import { openWidget } from "../widgets/open";

/** What output/page.py writes. */
export interface Description {
  widget: string;
  engine: { id: string; digest: string };
  models: Record<string, Record<string, unknown>>;
  /** In base64. */
  bytes: Record<string, string>;
}

function pageHost({ models }: Description, decode: (id: string) => Uint8Array<ArrayBuffer>): Host {
  const model = (state: Record<string, unknown>): Model => ({
    live: false,
    get: (key) => state[key],
    on() {},
    set() {},
    send() {},
  });
  const all = new Map(Object.entries(models).map(([id, state]) => [id, model(state)]));
  return {
    model: async (id) => all.get(id) ?? Promise.reject(new Error("a part of the widget is missing from this page.")),
    bytes: async (id) => decode(id),
    expectedWidth: () => document.body.clientWidth,
    user: "",
  };
}

/** Show a description's widget in an element. */
export async function openInPage(
  description: Description,
  decode: (id: string) => Uint8Array<ArrayBuffer>,
  element: HTMLElement,
) {
  const widget = await openWidget(pageHost(description, decode), description.widget);
  widget.mount(element, new AbortController().signal);
}
