// A sky out of focus, to stand behind objects.

import { CubeCamera, Scene, type WebGLCubeRenderTarget } from "three";
import type { LightingSky } from "../assets/sky";
import type { Gpu } from "../gpu/gpu";
import { createCube } from "../gpu/targets";
import { linearCube } from "./linear-cube";

const SIDE = 256;

/** three.js blurs a scene's background. This photographs that on a cube, which any projection can then show. */
export class BlurredSky {
  #scene = new Scene();
  #from?: LightingSky["cube"];
  #sharp?: WebGLCubeRenderTarget;
  #blurred = createCube(SIDE, { format: "rgba16f", filter: "linear" });

  constructor(readonly gpu: Gpu) {}

  /** In linear light without the sky's gain, and in the world's axes. `blur` is from 0 to 1. */
  of(sky: LightingSky, blur: number) {
    const scene = this.#scene;
    if (this.#from === sky.cube && scene.backgroundBlurriness === blur) return this.#blurred.texture;
    if (this.#from !== sky.cube) {
      this.#sharp?.dispose();
      [this.#from, this.#sharp] = [sky.cube, linearCube(this.gpu, sky, true)];
    }
    Object.assign(scene, { background: this.#sharp!.texture, backgroundBlurriness: blur });
    new CubeCamera(0.1, 10, this.#blurred).update(this.gpu.renderer, scene);
    return this.#blurred.texture;
  }

  dispose() {
    this.#sharp?.dispose();
    this.#blurred.dispose();
  }
}
