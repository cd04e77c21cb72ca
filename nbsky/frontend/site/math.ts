// Typesets the formulas that teaching/site/text.py has marked. Only pages that have one load this.

import katex from "katex";
import styles from "katex/dist/katex.min.css";
import { element } from "../platform/dom";

document.head.append(element("style", {}, styles));
const macros = {}; // One formula may define them for the next.
for (const formula of document.querySelectorAll<HTMLElement>(".math")) {
  const options = { displayMode: formula.tagName === "DIV", throwOnError: false, macros, globalGroup: true };
  katex.render(formula.textContent, formula, options);
}
