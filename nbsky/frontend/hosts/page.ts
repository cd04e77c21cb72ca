// The host for a web page with no kernel. Every model is plain data that never changes.

import { type Host, type Model, NO_PYTHON } from "../platform/host";
import { openWidget } from "../widgets/open";
import { placeOfPage } from "../work/places";
import { type Bundle, fromBase64 } from "../platform/bundles";

/** What output/page.py writes. */
export interface Description {
  /** Tells an exported page from others, wherever it is put. */
  id?: string;
  widget: string;
  engine: Bundle;
  models: Record<string, Record<string, unknown>>;
  /** In base64. */
  bytes: Record<string, string>;
}

/** A model that nobody listens to. */
export function fixedModel(state: () => Record<string, unknown> | undefined): Model {
  return { live: false, get: (key) => state()?.[key], on() {}, set() {}, send() {} };
}

function pageHost({ id, models, bytes }: Description): Host {
  const all = new Map(Object.entries(models).map(([id, state]) => [id, fixedModel(() => state)]));
  return {
    model: async (id) => all.get(id) ?? Promise.reject(new Error("a part of the widget is missing from this page.")),
    bytes: async (id) => fromBase64(bytes[id]),
    expectedWidth: () => document.body.clientWidth,
    request: NO_PYTHON,
    user: "",
    place: id ? placeOfPage(id, location.pathname + location.search, location.pathname) : undefined,
  };
}

/** Show a description's widget in an element. */
export async function openInPage(description: Description, element: HTMLElement) {
  const widget = await openWidget(pageHost(description), description.widget);
  widget.mount(element, new AbortController().signal);
  return widget;
}
