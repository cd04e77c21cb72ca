// Binds stock ipywidgets controls to values, in the page alone.

import { struggling } from "./frames.js";

/** Milliseconds between a slider's moves on a slow page, where each repaint takes from the picture. */
const SLOW_FOLLOW = 250;

/**
 * Keep a control and a value in step. The control never talks to the kernel, and a slider's range and step
 * never alter a value that it only follows.
 * @param {object} control The model of a slider, checkbox, colour picker or row of toggle buttons.
 * @param {() => unknown} read Gives the value.
 * @param {(value: unknown) => void} write Takes what the user chose.
 * @param {AbortSignal} signal Ends the binding.
 * @returns {() => void} Call it when the value has changed.
 */
export function bindControl(control, read, write, signal) {
  const words = control.get("_options_labels");
  const key = words ? "index" : "value";
  const isSlider = control.has("step");
  const wanted = () => {
    if (words) return words.indexOf(read());
    return isSlider ? Math.min(Math.max(read(), control.get("min")), control.get("max")) : read();
  };
  let following = false;
  const follow = () => {
    following = true;
    control.set(key, wanted());
    following = false;
  };
  const lead = () => {
    const value = control.get(key);
    // A slider's view rounds what it is given to a step and reports that as a change.
    const rounded = isSlider && Math.abs(value - wanted()) <= control.get("step") * 0.501;
    if (!following && !rounded) write(words ? words[value] : value);
  };
  control.save_changes = () => {};
  control.set_state = ((apply) => (state) => {
    // Python sets the trait as well, and an echo of another page's rounding means nothing.
    delete state[key];
    apply(state);
  })(control.set_state.bind(control));
  follow();
  control.on(`change:${key}`, lead);
  signal.addEventListener("abort", () => control.off(`change:${key}`, lead));
  return follow;
}

/**
 * Bind the controls that a stage's `_bindings` trait names, now and whenever it changes.
 * @param {import("./stage.js").Stage} stage The stage.
 */
export function bindPanel(stage) {
  stage.whileUnchanged("_bindings", (bindings, signal) => {
    for (const [trait, ref] of Object.entries(bindings)) {
      const connect = (control) => {
        if (signal.aborted) return;
        const follow = bindControl(
          control,
          () => stage.model.get(trait),
          (value) => stage.adjust(trait, value),
          signal,
        );
        let isDue = false;
        const followSoon = () => {
          if (!struggling() || !control.has("step")) return follow();
          if (!isDue) setTimeout(() => ((isDue = false), follow()), SLOW_FOLLOW);
          isDue = true;
        };
        stage.listen(stage.model, `change:${trait}`, followSoon, signal);
      };
      stage.find(ref).then(connect, () => {}); // Closed already: a newer panel is on its way.
    }
  });
}
