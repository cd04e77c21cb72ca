// The script of an exported page. output/page.py writes the elements that it reads.

import type * as Engine from "../engine";
import { fromBase64, loadBundle } from "../platform/bundles";
import type { Description } from "./page";

const description: Description = JSON.parse(document.getElementById("nbsky-description")!.textContent);
const bytes = async (id: string) => fromBase64(description.bytes[id]);

const engine = await loadBundle<typeof Engine>({ bytes }, description.engine);
const main = document.querySelector("main")!;
main.classList.toggle("nbsky-alone", main.matches(".nbsky-fill") && parent === window);
await engine.openInPage(description, main);
