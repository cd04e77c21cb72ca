// The script of a page that is no lesson but has live widgets, as the manual's are.
// docs/generator/live.py writes the elements that it reads.

import { showWidgets } from "./host";

addEventListener("DOMContentLoaded", () => {
  void showWidgets(JSON.parse(document.getElementById("nbsky-widgets")!.textContent), {});
});
