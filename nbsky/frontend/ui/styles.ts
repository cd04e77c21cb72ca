import { element } from "../platform/dom";

const styled = new WeakMap<Node, Set<string>>();

/** Add a style sheet, once, to the page or the shadow tree that an element is in. marimo uses those. */
export function addStyles(to: HTMLElement, sheet: string) {
  const root = to.getRootNode();
  const place = root instanceof ShadowRoot ? root : document.head;
  const added = styled.get(place) ?? new Set();
  if (!added.has(sheet)) place.append(element("style", {}, sheet));
  styled.set(place, added.add(sheet));
}
