/** A sky or picture that loads in the background and tells its users when it has improved. */
export class Asset {
  /** @type {import("../gpu/texture.js").Texture | null} The best version so far. */
  texture = null;
  /** Why it cannot be shown, if so. */
  error = "";
  /** The Asset model, once it has arrived. */
  model = null;
  disposed = false;
  #users = new Set();
  #loading = true;
  #changed = () => this.refresh();

  /**
   * @param {import("../gpu/gpu.js").Gpu} gpu The context.
   * @param {Promise<object>} model The Asset model.
   * @param {{flip: boolean, onDispose: () => void}} options How to load it, and what to call at the end.
   */
  constructor(gpu, model, options) {
    Object.assign(this, { gpu, options });
    const arrived = (found) => {
      this.model = found;
      this.#loading = false;
      if (!this.disposed) found.on("change", this.#changed);
      this.refresh();
    };
    // A model that has already been closed was swapped for another, which is on its way.
    model.then(arrived, () => (this.#loading = false));
  }

  /** @returns {boolean} Whether nothing better is coming. */
  get settled() {
    return (
      !this.#loading && (!this.model || Boolean(this.error) || (Boolean(this.model.get("full")) && !this.nextLoad()))
    );
  }

  /**
   * Hook: the next step that is wanted and possible.
   * @returns {(() => Promise<boolean | void>) | null} It gives false if there is nothing new to draw yet.
   */
  nextLoad() {
    return null;
  }

  /** Load whatever is wanted, one step at a time. */
  async refresh() {
    if (this.#loading || !this.model) return;
    this.#loading = true;
    try {
      for (let load; !this.disposed && !this.error && (load = this.nextLoad());)
        if ((await load()) !== false) this.announce();
    } catch (error) {
      this.error = error.message;
    }
    this.error ||= this.model.get("error");
    this.#loading = false;
    this.announce();
  }

  /** Have every user draw again. */
  announce() {
    this.#users.forEach((stage) => stage.hurry());
  }

  /** @param {import("../gpu/texture.js").Texture} texture Takes the place of the last version. */
  replace(texture) {
    this.texture?.dispose();
    this.texture = texture;
    if (this.disposed) texture.dispose();
  }

  /**
   * @param {import("../stage/stage.js").Stage} stage A new user.
   * @returns {this} The asset.
   */
  retain(stage) {
    this.#users.add(stage);
    return this;
  }

  /** @param {import("../stage/stage.js").Stage} stage A user that is done with it. */
  release(stage) {
    this.#users.delete(stage);
    if (!this.#users.size) this.dispose();
  }

  /** Free the GPU memory. */
  dispose() {
    this.disposed = true;
    this.model?.off("change", this.#changed);
    this.texture?.dispose();
    this.options.onDispose();
  }
}
