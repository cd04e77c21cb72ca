// Python's commands, in order. Each arrives as a key of the model's state; see widgets/stage/synced.py.

const PREFIX = "_command_";

/** The commands that wait for a stage. */
export class Commands {
  #waiting = [];
  #done = [];
  #last = 0;

  /** @param {import("./sync.js").Sync} sync The stage's link to Python. */
  constructor(sync) {
    this.sync = sync;
    this.collect();
  }

  /** Move new commands from the model to the queue. */
  collect() {
    const { attributes } = this.sync.model;
    const keys = Object.keys(attributes).filter((key) => key.startsWith(PREFIX));
    for (const command of keys.map((key) => attributes[key]).sort((a, b) => a.id - b.id)) {
      // After a reconnection Python sends again those it has not heard back about.
      if (command.id > this.#last) this.#waiting.push(command);
      this.#last = Math.max(this.#last, command.id);
    }
    keys.forEach((key) => delete attributes[key]);
  }

  /** @returns {object | undefined} The oldest waiting command. */
  get next() {
    return this.#waiting[0];
  }

  /** @returns {boolean} Whether Python expects a reply, which is worth working for even out of sight. */
  get urgent() {
    return this.#waiting.some(({ name }) => name === "capture");
  }

  /** Drop the oldest command as carried out. */
  finish() {
    this.#done.push(this.#waiting.shift().id);
  }

  /** @param {...string} names The kinds of waiting command to forget. */
  drop(...names) {
    this.#waiting = this.#waiting.filter(({ name }) => !names.includes(name));
  }

  /** Tell Python what has been carried out, so that a reload does not repeat it. */
  acknowledge() {
    if (this.#done.length) this.sync.send("done", { ids: this.#done.splice(0) });
  }
}
