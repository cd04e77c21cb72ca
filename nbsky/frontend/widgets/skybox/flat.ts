// A sky that moves is one flat picture. This is how it is looked up, and what lights objects under it.

import type { Texture, WebGLCubeRenderTarget } from "three";
import type { PackedPicture } from "../../assets/decode";
import type { Lighting, LightingSky } from "../../assets/sky";
import type { Gpu, Size } from "../../gpu/gpu";
import { Pass } from "../../gpu/pass";
import { createCube, createTarget, samplerOptions, type Sampling } from "../../gpu/targets";
import { RADIAN } from "../../scene/lens";
import means from "../../shaders/cube-means.frag.glsl";
import fragment from "../../shaders/flat-cube.frag.glsl";

/** See sky/io/flat.py. */
export interface Mapping {
  boxes: number[][];
  turns: number[];
  span: number[];
  turn: number[];
  angular?: boolean;
}

export interface FlatNote extends PackedPicture {
  flat: Mapping;
  gain: number;
  lighting?: Lighting | null;
}

export interface FlatSky extends Size {
  texture: Texture;
  note: Pick<FlatNote, "flat" | "gain" | "lighting" | "format">;
  /** Changes with the picture. */
  version: unknown;
}

/** The side of the cube that lights objects. It is made anew for each frame, so it is small. */
const SIDE = 128;

const goesRound = ({ boxes, span }: Mapping) => boxes.length === 1 && boxes[0][2] === 1 && span[1] - span[0] >= 360;

export const samplingOf = ({ flat }: Pick<FlatNote, "flat">): Sampling => ({
  filter: "linear",
  wrap: goesRound(flat) ? "around" : "clamp",
});

export const isHdr = ({ note }: FlatSky) => note.format === "halves";

/** For flat.glsl, and its texels a radian. */
export function lookupOf({ texture, width, height, note }: FlatSky) {
  const { boxes, turns, span, turn, angular } = note.flat;
  const { wrapS } = samplerOptions(samplingOf(note));
  if (texture.wrapS !== wrapS) Object.assign(texture, { wrapS, needsUpdate: true });
  const axes = boxes.flatMap(([, , across, down], at) => {
    const [cos, sin] = [[1, 0, -1, 0][turns[at]], [0, 1, 0, -1][turns[at]]];
    return [cos * across, sin * down, sin * across, -cos * down].map((part) => part / 2);
  });
  const texels = [boxes[0][2] * width, boxes[0][3] * height];
  const SHEET = boxes.length > 1;
  const limit = texels.map((count) => 1 - 1 / (SHEET ? Math.min(...texels) : count));
  const padded = (values: number[], length: number) => Array.from({ length }, (_, at) => values[at] ?? 0);
  return {
    defines: { FLAT: true, SHEET, ANGULAR: angular },
    density: SHEET ? texels[0] / (90 * RADIAN) : texels[0] / ((span[1] - span[0]) * RADIAN),
    uniforms: {
      ...{ flatPicture: texture, flatTurn: turn, flatSpan: span.map((degrees) => degrees / 360) },
      flatMiddles: padded(
        boxes.flatMap(([x, y, across, down]) => [x + across / 2, y + down / 2]),
        12,
      ),
      flatAxes: padded(axes, 24),
      flatLimit: [goesRound(note.flat) ? 1 : limit[0], limit[1]],
    },
  };
}

export class FlatLight {
  #lit?: LightingSky & { version: unknown };

  constructor(readonly gpu: Gpu) {}

  of(sky: FlatSky) {
    const [old, hdr] = [this.#lit, isHdr(sky)];
    if (old && old.version === sky.version) return old;
    this.dispose();
    const cube = createCube(SIDE, { format: hdr ? "rgba16f" : "rgba8", filter: "mipmap" });
    const { defines, uniforms } = lookupOf(sky);
    Pass.shared(this.gpu, { fragment }, defines).set(uniforms).fillCube(cube);
    const lighting = sky.note.lighting ?? this.#measure(cube);
    return (this.#lit = {
      cube,
      hdr,
      lighting,
      gain: sky.note.gain,
      derived: new Map(),
      side: SIDE,
      version: sky.version,
    });
  }

  /** Python has not seen a video's frames, so there is no sun, and all their light is in the environment. */
  #measure(cube: WebGLCubeRenderTarget): Lighting {
    const { gpu } = this;
    const target = gpu.shared("cube means", () => createTarget({ width: 6, height: 4 }, { format: "rgba32f" }));
    const quarters = new Float32Array(4 * 24);
    Pass.shared(gpu, { fragment: means }).set({ source: cube.texture }).draw(target);
    gpu.renderer.readRenderTargetPixels(target, 0, 0, 6, 4, quarters);
    const ambient = [0, 0, 0];
    let overhead = 0;
    for (let at = 0; at < 24; at++) {
      const [face, isUpper] = [at % 6, at < 12];
      // The top face gives 55% of the light on the ground, and the upper halves of the sides the rest.
      const share = face === 2 ? 0.554 / 4 : face !== 3 && isUpper ? 0.446 / 8 : 0;
      for (let channel = 0; channel < 3; channel++) {
        ambient[channel] += (Math.PI * quarters[4 * at + channel]) / 24;
        overhead += (Math.PI * quarters[4 * at + channel] * share) / 3;
      }
    }
    return { ambient, overhead, sun: null };
  }

  dispose() {
    for (const each of this.#lit ? [this.#lit.cube, ...this.#lit.derived.values()] : []) each?.dispose();
    this.#lit = undefined;
  }
}
