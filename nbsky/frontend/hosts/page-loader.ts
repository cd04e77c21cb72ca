// The script of an exported page. output/page.py writes the elements that it reads.

import type * as Engine from "../engine";
import { fromBase64, unpack } from "./unpack";
import type { Description } from "./page";

const description: Description = JSON.parse(document.getElementById("nbsky-description")!.textContent);
const { id, digest } = description.engine;

const engine = await unpack<typeof Engine>(digest, async () => fromBase64(description.bytes[id]));
const main = document.querySelector("main")!;
main.classList.toggle("nbsky-alone", main.matches(".nbsky-fill") && parent === window);
await engine.openInPage(description, main);
