// The clock and the sky, for each ShaderMaterial that declares them and has no value of its own for them.

import { Matrix3, Matrix4, type ShaderMaterial, type Texture } from "three";
import type { LightingSky } from "../assets/sky";
import { withoutComments, wordsOf } from "../glsl/text";
import type { Gpu } from "../gpu/gpu";
import { Pass } from "../gpu/pass";
import { createCube } from "../gpu/targets";
import fragment from "../shaders/copy-cube.frag.glsl";
import type { SceneGraph } from "./graph";
import { skyTurn } from "./lens";
import type { LightingTraits } from "./lighting";
import { curveOfSky } from "./tone-maps";

const TIMES = ["iTime", "u_time", "uTime", "time"];
const MAX_SIDE = 1024;

/** The sky as the screen shows it, to be looked up with a direction in the world: such a material draws as written. */
function asSeen(gpu: Gpu, { cube, derived, hdr, gain }: LightingSky, traits: LightingTraits) {
  if (!derived.has("seen")) derived.set("seen", createCube(Math.min(cube!.width, MAX_SIDE), { filter: "mipmap" }));
  const seen = derived.get("seen")!;
  const look = [traits.exposure, traits.tone_map, traits.sky_yaw].join();
  if (seen.texture.userData.look !== look) {
    const turn = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(skyTurn(-traits.sky_yaw)));
    const level = Math.log2(cube!.width / seen.width);
    Pass.shared(gpu, { fragment }, { SEEN: true, ...curveOfSky(traits, hdr) })
      .set({ source: cube!.texture, gain: gain * 2 ** traits.exposure, hdr, level, turn })
      .fillCube(seen);
  }
  seen.texture.userData.look = look;
  return seen.texture;
}

export class Given {
  #time = 0;
  #wanted: { material: ShaderMaterial; name: string; isSky: boolean }[] = [];
  #version?: number;

  constructor(readonly graph: SceneGraph) {}

  get #all() {
    if (this.#version === this.graph.version) return this.#wanted;
    this.#version = this.graph.version;
    return (this.#wanted = (this.graph.materials as ShaderMaterial[]).flatMap((material) => {
      const { sources = {}, uniforms: own } = material.userData;
      const code = withoutComments(Object.values(sources).join("\n"));
      return [...code.matchAll(/\buniform\s+(?:\w+p\s+)?(float|samplerCube)\s([\w\s,]+);/g)].flatMap(
        ([, type, names]) =>
          wordsOf(names)
            .map((name) => ({ material, name, isSky: type !== "float" }))
            .filter(({ name, isSky }) => (isSky || TIMES.includes(name)) && !own.includes(name)),
      );
    }));
  }

  /** Returns whether any material has the clock. */
  advance(seconds: number) {
    const runs = this.graph.widget.autoplay.permits(this.#all.some(({ isSky }) => !isSky));
    if (runs) this.#time += seconds;
    return runs;
  }

  apply(gpu: Gpu, sky: LightingSky, traits: LightingTraits) {
    for (const { material, name, isSky } of this.#all) {
      const value: Texture | number = isSky ? asSeen(gpu, sky, traits) : this.#time;
      (material.uniforms[name] ??= { value }).value = value;
    }
  }
}
