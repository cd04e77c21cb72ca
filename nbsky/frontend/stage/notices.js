/** The messages over a stage's picture, one for each topic. */
export class Notices {
  #texts = new Map();

  /** @param {Set<import("./view.js").View>} views Where they show. */
  constructor(views) {
    this.views = views;
  }

  /**
   * @param {string} topic What it is about.
   * @param {string} text Empty to take the message away.
   */
  set(topic, text) {
    if ((this.#texts.get(topic) ?? "") === text) return;
    this.#texts.set(topic, text);
    this.show();
  }

  /** Bring every view up to date. */
  show() {
    const text = [...this.#texts.values()].filter(Boolean).join("\n");
    this.views.forEach((view) => (view.notice.textContent = text));
  }
}
