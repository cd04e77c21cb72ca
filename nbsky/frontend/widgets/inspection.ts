// A widget's hold on the inspector, whose bundle is not loaded until it is opened.

import { copyOf, Pass } from "../gpu/pass";
import { createTarget, resized } from "../gpu/targets";
import { loadBundle } from "../platform/bundles";
import type * as Module from "../inspector/inspector";
import type { Subject } from "../inspector/subject";
import type { View } from "../runtime/view";
import { element, iconButton } from "../platform/dom";
import type { Bundle } from "../platform/bundles";
import { addStyles } from "../ui/styles";

const ICON = "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5l5 5";

export class Inspection {
  /** Once it has loaded. */
  inspector?: Module.Inspector;
  #arrived!: (inspector: Module.Inspector) => void;
  readonly loaded = new Promise<Module.Inspector>((resolve) => (this.#arrived = resolve));

  constructor(readonly subject: Subject) {}

  async load(bundle: Bundle) {
    const { subject } = this;
    const { Inspector } = await loadBundle<typeof Module>(subject.host, bundle);
    this.#arrived((this.inspector ??= new Inspector({ Pass, copyOf, createTarget, resized, addStyles }, subject)));
    return this.inspector;
  }

  /** The inspector, if it is open and Python has sent it. */
  async opened() {
    const { inspector, _inspector: bundle } = this.subject.state.values;
    return inspector && bundle ? (this.inspector ?? this.load(bundle)) : undefined;
  }

  /** Where its controls go, in a view whose first of `panes` is inspected. */
  slot(view: View, panes?: number) {
    const slot = element("div", { hidden: true });
    void this.loaded.then((inspector) => inspector.attach(view, slot, panes));
    return slot;
  }

  /** A button that opens and closes it. `more` are other traits to set as it opens. */
  button(signal: AbortSignal, more = {}) {
    const { state } = this.subject;
    const made = iconButton("Inspect", ICON, () =>
      state.set(state.values.inspector ? { inspector: false } : { inspector: true, ...more }),
    );
    const follow = () => {
      made.ariaPressed = String(Boolean(state.values.inspector));
      void this.opened();
    };
    state.follow(["inspector", "_inspector"], follow, signal);
    return made;
  }
}
