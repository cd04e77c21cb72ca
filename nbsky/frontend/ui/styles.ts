import exercise from "../widgets/exercise/exercise.css";
import figures from "../widgets/figures/figures.css";
import shader from "../widgets/shader/shader.css";
import skybox from "../widgets/skybox/skybox.css";
import base from "./base.css";
import controls from "./controls.css";
import { element } from "./dom";

const styled = new WeakSet<Node>();

/** Add nbsky's style sheet, once, to the page or the shadow tree that an element is in. marimo uses those. */
export function addStyles(to: HTMLElement) {
  const root = to.getRootNode();
  const place = root instanceof ShadowRoot ? root : document.head;
  if (!styled.has(place)) place.append(element("style", {}, base, controls, skybox, shader, exercise, figures));
  styled.add(place);
}
