// Compile errors as text: the stage, the user's line number, the message and the line itself.
//
//   const list = new ErrorList({ onPick: (error) => editor.goTo(error.line) });
//   host.append(list.element);  // It takes no room while empty.
//   list.show(await pipeline.load(description));

import { addStyle, element } from "../../stage/dom.js";
import css from "./editor.css";

/** One slip often sets off dozens of errors, and only the first few help. */
const MAX_SHOWN = 3;

/**
 * @param {string} stage "image", "common" or a buffer's name.
 * @returns {string} Its name for people.
 */
export function stageLabel(stage) {
  return { image: "Image", common: "Common" }[stage] ?? (stage.length === 1 ? `Buffer ${stage}` : stage);
}

/** A list of errors. */
export class ErrorList {
  element = Object.assign(element("div", "nbsky-note nbsky-errors"), { role: "alert" });
  #shown;
  #onPick;

  /** @param {{onPick?: (error: object) => void}} [options] Called when an error's place is clicked. */
  constructor({ onPick = () => {} } = {}) {
    addStyle(css);
    this.#onPick = onPick;
  }

  /** @param {import("../pipeline/errors.js").ShaderError[]} errors In place of those before. */
  show(errors) {
    if (errors === this.#shown) return;
    this.#shown = errors;
    // Later errors on a line are nearly always the first one's echoes.
    const firsts = errors.filter(
      ({ source, line }, index) => errors[index - 1]?.line !== line || errors[index - 1].source !== source,
    );
    const rows = firsts.slice(0, MAX_SHOWN).map((error) => {
      const place = element("button", "", `${stageLabel(error.stage)}, line ${error.line}`);
      Object.assign(place, { type: "button", onclick: () => this.#onPick(error) });
      const row = element("div", "nbsky-error");
      row.append(place, ` ${error.message}`, element("code", "", error.text.trim()));
      return row;
    });
    const more = firsts.length - rows.length;
    this.element.replaceChildren(...rows, ...(more ? [element("div", "nbsky-error-more", `and ${more} more`)] : []));
  }
}
