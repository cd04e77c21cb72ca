// Typesets the formulas that teaching/formulas.py has marked, with JupyterLab's library and its packages. As SVG
// they need no fonts. It is a bundle of its own, which only a formula loads.

import { AssistiveMmlHandler } from "mathjax-full/js/a11y/assistive-mml";
import { browserAdaptor } from "mathjax-full/js/adaptors/browserAdaptor";
import { HTMLHandler } from "mathjax-full/js/handlers/html/HTMLHandler";
import { TeX } from "mathjax-full/js/input/tex";
import { AllPackages } from "mathjax-full/js/input/tex/AllPackages";
import { mathjax } from "mathjax-full/js/mathjax";
import { SVG } from "mathjax-full/js/output/svg";
import { SafeHandler } from "mathjax-full/js/ui/safe/SafeHandler";

/** Nobody types these. */
const [INLINE, BLOCK] = [
  ["\ue000", "\ue001"],
  ["\ue002", "\ue003"],
];

mathjax.handlers.register(SafeHandler(AssistiveMmlHandler(new HTMLHandler(browserAdaptor()))));

/** All at once, since a formula may use another's macros, or refer to a later one. */
export function typeset(elements: Element[]) {
  for (const formula of elements) {
    const [open, close] = formula.matches(".block") ? BLOCK : INLINE;
    // Every package is here already, and there is no network to ask.
    formula.textContent = open + formula.textContent.replace(/\\require\s*\{[^}]*\}/g, "") + close;
  }
  const InputJax = new TeX({ packages: AllPackages, inlineMath: [INLINE], displayMath: [BLOCK] });
  mathjax.document(document, { InputJax, OutputJax: new SVG({ fontCache: "local" }), elements }).render();
}
