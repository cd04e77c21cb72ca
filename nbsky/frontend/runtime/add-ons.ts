// Bundles that load on demand, and use the engine's copy of three.js. bundle.mjs builds them.

import { unpack } from "../hosts/unpack";
import * as three from "../scene/exports";
import type { Bundle } from "../ui/editor";
import type { Host } from "./host";

const started = new Map<string, unknown>();

export async function loadAddOn<Module>(host: Host, { id, digest }: Bundle) {
  const { default: start } = await unpack<{ default(shared: object): Module }>(digest, () => host.bytes(id));
  if (!started.has(digest)) started.set(digest, start(three));
  return started.get(digest) as Module;
}
