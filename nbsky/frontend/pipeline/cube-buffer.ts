import type { WebGLCubeRenderTarget } from "three";
import { CUBE_SIDE } from "../glsl/builtins";
import { sameSize, type Size } from "../gpu/gpu";
import { Pass } from "../gpu/pass";
import { createCube, type Sampling } from "../gpu/targets";
import fragment from "../shaders/cube-sheet.frag.glsl";
import { Buffer } from "./buffer";

/** Shadertoy's Cube A: two half-float cubes. Its flat targets show their faces, to look at and to capture. */
export class CubeBuffer extends Buffer {
  /** The latest, and where the next goes. */
  cubes: WebGLCubeRenderTarget[] = [];
  /** The inputs of the latest, if only they can change it. */
  drawnWith?: string;
  #filter: Sampling["filter"];

  reshape(size: Size, { filter = "linear" }: Sampling = {}) {
    const isSame = sameSize(this.pair.read, size) && filter === this.#filter;
    super.reshape(size);
    if (filter !== this.#filter) this.#renew(filter);
    if (!isSame) this.changed();
  }

  #renew(filter?: Sampling["filter"]) {
    for (const cube of this.cubes) cube.dispose();
    this.cubes = filter ? [0, 1].map(() => createCube(CUBE_SIDE, { format: "rgba16f", filter })) : [];
    [this.#filter, this.drawnWith] = [filter, undefined];
  }

  exchange() {
    super.exchange();
    this.cubes.reverse();
  }

  changed() {
    Pass.shared(this.gpu, { fragment }).set({ source: this.texture() }).draw(this.pair.read);
  }

  texture() {
    return this.cubes[0].texture;
  }

  clear() {
    this.#renew(this.#filter);
    super.clear();
  }

  dispose() {
    this.#renew();
    super.dispose();
  }
}
