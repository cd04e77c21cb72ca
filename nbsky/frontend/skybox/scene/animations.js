// Plays pythreejs animations on the stage's clock.
//
// Left to pythreejs, each action steps its mixer after every render, so two actions on one mixer play at double
// speed, and a finished one asks for frames for ever.

/** The animations of one scene. */
export class Animations {
  /** Each mixer's actions. */
  #mixers = new Map();

  /** @param {import("../skybox.js").default} stage The skybox. Actions in its `_actions` trait are started. */
  constructor(stage) {
    // `play()` is a message, which a reload or an export loses. The trait is state.
    const started = new Map();
    stage.whileUnchanged("_actions", (refs) => {
      const apply = (model, method) =>
        model.then(
          ({ obj }) => (obj?.[method](), stage.sceneChanged()),
          () => {},
        );
      for (const [ref, model] of started) if (!refs.includes(ref) && started.delete(ref)) apply(model, "stop");
      for (const ref of refs.filter((each) => !started.has(each)))
        apply(started.set(ref, stage.find(ref)).get(ref), "play");
    });
  }

  /** @param {object} scene A three.js scene. pythreejs lists each action on the object it moves. */
  find(scene) {
    const actions = [];
    scene.traverse((object) => actions.push(...(object.animations ?? [])));
    this.#mixers = new Map();
    for (const action of actions)
      this.#mixers.set(action.getMixer(), [...(this.#mixers.get(action.getMixer()) ?? []), action]);
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether any is playing.
   */
  advance(seconds) {
    const playing = [...this.#mixers].filter(
      ([mixer, actions]) => mixer.timeScale && actions.some((action) => action.isRunning()),
    );
    const now = document.timeline.currentTime;
    for (const [mixer] of playing) {
      if (mixer.nbskySteppedAt !== now) mixer.update(seconds); // Once a frame, if several skyboxes share it.
      mixer.nbskySteppedAt = now;
    }
    return playing.length > 0;
  }

  /** @param {import("./loan.js").Loan} loan Keeps pythreejs from stepping the mixers during a draw. */
  freeze(loan) {
    for (const mixer of this.#mixers.keys()) loan.set(mixer, { update: () => mixer });
  }
}
