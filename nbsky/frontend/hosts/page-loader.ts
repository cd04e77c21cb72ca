// The script of an exported page. output/page.py writes the elements that it reads.

import type * as Engine from "../engine";
import { unpack } from "./unpack";
import type { Description } from "./page";

const description: Description = JSON.parse(document.getElementById("nbsky-description")!.textContent);
const { id, digest } = description.engine;

function decode(model: string) {
  const text = atob(description.bytes[model]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

const engine = await unpack<typeof Engine>(digest, async () => decode(id));
await engine.openInPage(description, decode, document.querySelector("main")!);
