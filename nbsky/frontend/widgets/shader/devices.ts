// The pointer and the keyboard, as Shadertoy and glslCanvas give them to a shader.

import { KEYBOARD } from "../../pipeline/channels";
import { HOVER_UNIFORMS } from "../../pipeline/inputs";
import type { Pipeline } from "../../pipeline/pipeline";
import type { View } from "../../runtime/view";
import { clamp } from "../../platform/numbers";
import type { Shader } from "./shader";

/** Where each row of the keyboard texture starts. */
const [HELD, PRESSED, TOGGLED] = [0, KEYBOARD.width, 2 * KEYBOARD.width];

/** Collects events from any number of views. A press counts for exactly one frame, however brief it was. */
export class Devices {
  /** Counts the changes that the shader can see. */
  version = 0;
  #hover = [0, 0];
  #drag = [0, 0];
  #press = [0, 0];
  #held = false;
  #justPressed = false;
  #keys = new Uint8Array(KEYBOARD.width * KEYBOARD.height);
  /** Whether the latest frame saw a press, which the next one must see the end of. */
  #sawPress = false;

  constructor(readonly shader: Shader) {}

  get #pipeline(): Pipeline | undefined {
    return this.shader.player?.pipeline;
  }

  attach(view: View) {
    const place = (event: PointerEvent) => {
      const { width, height } = this.shader.size;
      const [x, y] = view.locate(event);
      this.#hover = [clamp(x * width, 0, width - 0.001), clamp((1 - y) * height, 0, height - 0.001)];
      if (this.#held) this.#drag = this.#hover.map(Math.floor);
      this.#changed(this.#pipeline?.uses(...HOVER_UNIFORMS) || (this.#held && this.#pipeline?.uses("iMouse")));
    };
    const release = (event: PointerEvent) => {
      if (!this.#held || !event.isPrimary) return;
      this.#held = false;
      // While paused there is no next frame for the press to wait for.
      this.#justPressed &&= !this.shader.state.values.paused;
      this.#changed(this.#pipeline?.uses("iMouse"));
    };
    view.on("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      this.#held = this.#justPressed = true;
      place(event);
      this.#press = this.#drag;
      if (event.isTrusted) view.canvas.setPointerCapture(event.pointerId);
    });
    view.on("pointermove", (event) => event.isPrimary && place(event));
    view.on("pointerup", release);
    view.on("pointercancel", release);

    // keyCode is deprecated, but it is what shaders index the texture with.
    view.on("keydown", ({ keyCode: key }) => {
      if (key >= KEYBOARD.width || this.#keys[HELD + key]) return;
      const keys = this.#keys.slice();
      keys[HELD + key] = keys[PRESSED + key] = 255;
      keys[TOGGLED + key] ^= 255;
      this.#setKeys(keys);
    });
    view.on("keyup", ({ keyCode: key }) => key < KEYBOARD.width && this.#setKeys(this.#keys.with(HELD + key, 0)));
    view.on("blur", () => this.#setKeys(this.#keys.slice().fill(0, HELD, PRESSED)));
  }

  #setKeys(keys: Uint8Array<ArrayBuffer>) {
    this.#keys = keys;
    this.#changed(this.#pipeline?.readsKeys);
  }

  #changed(matters?: boolean) {
    if (!matters) return;
    this.version++;
    this.shader.frames.redraw();
  }

  get #keyPressed() {
    return this.#keys.subarray(PRESSED, TOGGLED).includes(255);
  }

  get #hasPress() {
    const pipeline = this.#pipeline;
    return Boolean((this.#justPressed && pipeline?.uses("iMouse")) || (this.#keyPressed && pipeline?.readsKeys));
  }

  /** Whether a press needs another frame, to begin or to end. */
  get wantsFrame() {
    return this.#sawPress || this.#hasPress;
  }

  /** The mouse, the pointer and the keys: for the next frame, or for the present one again. */
  read(isNewFrame: boolean) {
    const pressed = isNewFrame && this.#justPressed;
    const [x, y] = this.#press;
    const mouse = [...this.#drag, this.#held || pressed ? x : -x, pressed ? y : -y];
    const later = this.#keyPressed ? this.#keys.slice().fill(0, PRESSED, TOGGLED) : this.#keys;
    const keys = isNewFrame ? this.#keys : later;
    if (isNewFrame) {
      this.#sawPress = this.#hasPress;
      this.#justPressed = false;
      this.#keys = later;
    }
    return { mouse, pointer: this.#hover, keys };
  }
}
