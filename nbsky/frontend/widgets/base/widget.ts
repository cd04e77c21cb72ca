import base from "../../ui/base.css";
import controls from "../../ui/controls.css";
import figures from "../figures/figures.css";
import shader from "../shader/shader.css";
import layers from "../skybox/layers/layers.css";
import skybox from "../skybox/skybox.css";
import { Messages } from "../../ui/messages";
import { addStyles } from "../../ui/styles";
import type { Host, Model } from "../../platform/host";
import { firstOf } from "../../platform/signals";
import { State } from "../../runtime/state";

const STYLES = base + controls + skybox + layers + shader + figures;

export interface WidgetTraits {
  _closed: boolean;
}

/** One Python widget in one page. It may be shown in any number of places, or in none. */
export abstract class Widget<Traits extends WidgetTraits = WidgetTraits> {
  readonly state: State<Traits>;
  readonly messages = new Messages();
  /** Aborts when Python closes the widget. */
  readonly signal: AbortSignal;

  constructor(
    readonly host: Host,
    readonly model: Model,
  ) {
    const life = new AbortController();
    this.signal = life.signal;
    this.state = new State(model, life.signal);
    this.state.changed.add(({ _closed }) => {
      if (_closed) life.abort();
    });
  }

  /** Fetch whatever the widget cannot be shown without. */
  async start() {}

  /** Show the widget in an element until the signal aborts. */
  mount(root: HTMLElement, removed: AbortSignal) {
    const signal = firstOf(removed, this.signal);
    if (signal.aborted) return;
    addStyles(root, STYLES);
    root.classList.add("nbsky");
    const parts = this.build(root, signal);
    root.append(...parts);
    signal.addEventListener("abort", () => parts.forEach((part) => part.remove()));
  }

  /** Make the elements of one showing. */
  protected abstract build(root: HTMLElement, signal: AbortSignal): HTMLElement[];
}
