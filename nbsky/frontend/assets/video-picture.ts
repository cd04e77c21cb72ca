// The frame that a <video> element shows, as a texture.

import { type Texture, VideoFrameTexture } from "three";
import type { Size } from "../gpu/gpu";

export class VideoPicture {
  /** With its top row at v = 0. Undefined until there is a frame. */
  latest?: Size & { texture: Texture };
  #texture = Object.assign(new VideoFrameTexture(), { flipY: false });
  #callback?: number;

  constructor(
    readonly video: HTMLVideoElement,
    readonly onFrame: () => void,
  ) {
    const watch = () => {
      this.#callback = video.requestVideoFrameCallback?.(() => {
        this.refresh();
        watch();
      });
    };
    watch();
  }

  /** The element has another frame. It goes to the GPU when it is next drawn. */
  refresh() {
    const { readyState, videoWidth: width, videoHeight: height } = this.video;
    if (readyState < HTMLMediaElement.HAVE_CURRENT_DATA) return;
    this.#texture.setFrame(this.video as never); // WebGL takes either.
    this.latest = { texture: this.#texture, width, height };
    this.onFrame();
  }

  /** Call with each frame while it plays. Firefox before 132 does not say when it has another. */
  poll() {
    if (this.#callback === undefined || !this.latest) this.refresh();
  }

  dispose() {
    if (this.#callback !== undefined) this.video.cancelVideoFrameCallback(this.#callback);
    this.#texture.dispose();
  }
}
