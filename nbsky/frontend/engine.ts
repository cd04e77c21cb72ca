// The bundle's entry: one function for each kind of host.

export { openInNotebook } from "./hosts/notebook";
export { openInPage } from "./hosts/page";
export { Headless } from "./hosts/headless";
export { checkComputer, rendererName } from "./hosts/known-answers";
// A site has its host in a script of its own.
export { openWidget } from "./widgets/open";
