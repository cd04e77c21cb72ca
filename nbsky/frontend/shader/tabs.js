import { element } from "../stage/dom.js";

/** A row of buttons of which one is chosen. */
export class Tabs {
  #drawn;

  /**
   * @param {string} className For its element.
   * @param {string} label What is being chosen, for screen readers.
   * @param {(value: string) => void} onChoose Called on a click.
   */
  constructor(className, label, onChoose) {
    this.element = Object.assign(element("div", className), { role: "group", ariaLabel: label });
    this.onChoose = onChoose;
  }

  /**
   * @param {{value: string, text: string, title?: string, wrong?: boolean}[]} choices The buttons.
   * @param {string} chosen The value of one.
   */
  show(choices, chosen) {
    const drawn = JSON.stringify(choices);
    if (drawn !== this.#drawn) {
      this.#drawn = drawn;
      const make = ({ value, text, title = "", wrong }) =>
        Object.assign(element("button", wrong ? "nbsky-wrong" : "", text), {
          type: "button",
          value,
          title,
          onclick: () => this.onChoose(value),
        });
      this.element.replaceChildren(...choices.map(make));
    }
    for (const button of this.element.children) button.ariaPressed = String(button.value === chosen);
  }
}
