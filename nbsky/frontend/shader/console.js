import { element } from "../stage/dom.js";
import { Bar } from "./bar.js";
import { ErrorList } from "./editor/errors.js";
import { Workbench } from "./workbench.js";

/** Everything around one view's picture: the editor, the bar, the errors and what an import lacks. */
export class Console {
  /**
   * @param {import("./shader.js").default} stage The shader.
   * @param {HTMLElement} host Its element, which has no box: the parts are laid out beside the picture.
   * @param {AbortSignal} signal Aborts when it is removed.
   */
  constructor(stage, host, signal) {
    const { model, code } = stage;
    const workbench = new Workbench(stage);
    const bar = new Bar(stage);
    const lacking = element("div", "nbsky-note nbsky-lacking");
    const errors = new ErrorList({
      onPick: ({ source, line }) => {
        stage.adjust("editor", true);
        workbench.open(source, line);
      },
    });
    host.replaceChildren(workbench.element, bar.element, errors.element, lacking);

    const refresh = () => {
      host.style.setProperty("--nbsky-width", model.get("width") ? `${model.get("width")}px` : "100%");
      host.style.setProperty("--nbsky-height", `${model.get("height")}px`);
      lacking.textContent = model.get("_lacking");
      errors.show(code.errors);
      workbench.refresh();
      bar.refresh();
    };
    let marked = code.errors;
    const follow = () => {
      if (marked === code.errors) return bar.follow();
      marked = code.errors;
      refresh();
    };
    stage.listen(model, "change", refresh, signal);
    stage.events.addEventListener("change", follow, { signal });
    refresh();
  }
}
