/** Changes to the user's objects that last for one draw: other skyboxes and renderers may share those objects. */
export class Loan {
  #debts = [];

  /**
   * @param {object} object What to change.
   * @param {object} values The properties to give it.
   */
  set(object, values) {
    for (const [name, value] of Object.entries(values)) {
      this.#debts.push([object, name, object[name]]);
      object[name] = value;
    }
  }

  /** Put everything back. */
  repay() {
    for (const [object, name, value] of this.#debts.splice(0).reverse()) object[name] = value;
  }
}
