// The pointer and the keyboard, as Shadertoy and glslCanvas give them to a shader.

const KEYS = 256;
/** The rows of the keyboard texture. */
const [HELD, PRESSED, TOGGLED] = [0, KEYS, 2 * KEYS];

/** Collects events from any number of views. A press counts for exactly one frame, however brief it was. */
export class Devices {
  /** Counts the changes that the shader can see. */
  version = 0;
  #hover = [0, 0];
  #drag = [0, 0];
  #press = [0, 0];
  #held = false;
  #justPressed = false;
  #keys = new Uint8Array(3 * KEYS);
  /** Whether the latest frame saw a press, which the next one must see the end of. */
  #pulsed = false;

  /** @param {import("./shader.js").default} stage Whose input this is. */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {import("../stage/view.js").View} view Listen to it. */
  attach(view) {
    const { stage } = this;
    const place = (event) => {
      const { width = 1, height = 1 } = stage.pipeline ?? {};
      const [x, y] = view.locate(event);
      const within = (share, side) => Math.min(Math.max(share * side, 0), side - 0.001);
      this.#hover = [within(x, width), within(1 - y, height)];
      if (this.#held) this.#drag = this.#hover.map(Math.floor);
      this.#changed(stage.pipeline?.uses("u_mouse") || (this.#held && stage.pipeline?.uses("iMouse")));
    };
    view.on("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      this.#held = this.#justPressed = true;
      place(event);
      this.#press = this.#drag;
      if (event.isTrusted) view.canvas.setPointerCapture(event.pointerId);
    });
    view.on("pointermove", (event) => event.isPrimary && place(event));
    const release = (event) => {
      if (!this.#held || !event.isPrimary) return;
      this.#held = false;
      // While paused there is no next frame for the press to wait for.
      this.#justPressed &&= !stage.get("paused");
      this.#changed(stage.pipeline?.uses("iMouse"));
    };
    view.on("pointerup", release);
    view.on("pointercancel", release);

    // keyCode is deprecated, but it is what shaders index the texture with.
    view.on("keydown", ({ keyCode: key }) => {
      if (key >= KEYS || this.#keys[HELD + key]) return;
      this.#setKeys((keys) => {
        keys[HELD + key] = keys[PRESSED + key] = 255;
        keys[TOGGLED + key] ^= 255;
      });
    });
    view.on("keyup", ({ keyCode: key }) => key < KEYS && this.#setKeys((keys) => (keys[HELD + key] = 0)));
    view.on("blur", () => this.#setKeys((keys) => keys.fill(0, HELD, PRESSED)));
  }

  #setKeys(edit) {
    this.#keys = this.#keys.slice();
    edit(this.#keys);
    this.#changed(this.stage.pipeline?.readsKeys);
  }

  #changed(matters) {
    if (!matters) return;
    this.version++;
    this.stage.invalidate();
  }

  get #keyPressed() {
    return this.#keys.subarray(PRESSED, TOGGLED).includes(255);
  }

  /** @returns {boolean} Whether a press needs another frame, to begin or to end. */
  get wantsFrame() {
    const { pipeline } = this.stage;
    return this.#pulsed || (this.#justPressed && pipeline.uses("iMouse")) || (pipeline.readsKeys && this.#keyPressed);
  }

  /**
   * @param {boolean} isNewFrame Whether this is for the next frame, rather than the present one again.
   * @returns {import("./pipeline/inputs.js").Inputs} The mouse, the pointer and the keys.
   */
  read(isNewFrame) {
    const pressed = isNewFrame && this.#justPressed;
    const [x, y] = this.#press;
    const mouse = [...this.#drag, this.#held || pressed ? x : -x, pressed ? y : -y];
    const keys = this.#keys;
    const later = this.#keyPressed ? keys.slice().fill(0, PRESSED, TOGGLED) : keys;
    if (isNewFrame) {
      this.#pulsed = false;
      this.#pulsed = this.wantsFrame;
      this.#justPressed = false;
      this.#keys = later;
    }
    return { mouse, pointer: this.#hover, keys: isNewFrame ? keys : later };
  }
}
