// What stands behind a skybox's objects: the sky, sharp or blurred, or else a colour or nothing.

import { Color, type Texture } from "three";
import type { LightingSky, SkyAsset } from "../../assets/sky";
import type { Gpu, Surface } from "../../gpu/gpu";
import { type Defines, Pass } from "../../gpu/pass";
import { BlurredSky } from "../../scene/blurred-sky";
import type { Lens } from "../../scene/lens";
import { curveOfSky } from "../../scene/tone-maps";
import fragment from "../../shaders/sky.frag.glsl";
import vertex from "../../shaders/sky.vert.glsl";
import { type detailOf, isShrunk, MAX_UNFILTERED } from "./detail";
import { FlatLight, type FlatSky, isHdr, lookupOf } from "./flat";
import type { SkyboxTraits } from "./skybox";

/** What one draw is of. */
export interface Shot {
  traits: SkyboxTraits;
  lens: Lens;
  /** In pixels. */
  height: number;
  /** Whether it is to hold light, in floats, and not what the screen shows. */
  isLinear: boolean;
}

/** A sky for one draw. */
export interface Backdrop {
  /** Changes whenever its sun may. */
  id: string;
  draw(surface: Surface): void;
  /** Set if passes can draw all of it from inside a scene. */
  passes?: () => Pass[];
  /** Those of a sky that is not shown, which glass still lets through. */
  hidden?: () => Pass[];
  light(): LightingSky;
}

/** Whether the sky shows sharp and where it was photographed, which is all that its tiles can do. */
export const showsTiles = ({ background, background_blur: blur, ground }: SkyboxTraits) =>
  background === true && !blur && ground !== "projected";

/** How sky.frag.glsl takes a sky's texels to the target. Those of an 8-bit sky are in sRGB unless it says otherwise. */
function toneOf({ traits, isLinear }: Shot, hdr: boolean, gain: number, isEncoded = !hdr) {
  const scale = isLinear ? gain : gain * 2 ** traits.exposure;
  if (isEncoded && scale === 1 && !isLinear) return { scale, defines: {} };
  return { scale, defines: { DEVELOP: true, ENCODED: isEncoded, AS_LIGHT: isLinear, ...curveOfSky(traits, hdr) } };
}

export class Backdrops {
  #flatLight: FlatLight;
  #blurred = new Map<string, BlurredSky>();

  /** `redraw` asks for another frame. */
  constructor(
    readonly gpu: Gpu,
    readonly redraw: () => void,
  ) {
    this.#flatLight = new FlatLight(gpu);
  }

  #lookUp(lens: Lens, tone: { scale: number; defines: Defines }, defines: Defines, blend?: boolean) {
    const pass = Pass.shared(this.gpu, { vertex, fragment, blend }, { ...tone.defines, ...defines, ...lens.defines });
    return pass.set({ ...lens.uniforms, scale: tone.scale });
  }

  /** Lays a see-through cube of objects over a picture, bent by a lens that is in the world's axes. */
  bent(lens: Lens, cube: Texture) {
    const defines = { WORLD_AXES: true, SEE_THROUGH: true, SHRUNK: true };
    return this.#lookUp(lens, { scale: 1, defines: {} }, defines, true).set({ sky: cube });
  }

  flat(sky: FlatSky, shot: Shot): Backdrop {
    const { defines, uniforms, density } = lookupOf(sky);
    const SHRUNK = density > MAX_UNFILTERED * shot.lens.pixelsPerRadian(shot.height) || Boolean(shot.lens.dome);
    const tone = toneOf(shot, isHdr(sky), sky.note.gain);
    const pass = () => this.#lookUp(shot.lens, tone, { ...defines, SHRUNK }).set(uniforms);
    const id = JSON.stringify(sky.note.lighting?.sun ?? null);
    return {
      id,
      passes: () => [pass()],
      draw: (surface) => pass().draw(surface),
      light: () => this.#flatLight.of(sky),
    };
  }

  /** `detail` is the tiles to draw over its cube. */
  tiled(id: string, sky: SkyAsset, shot: Shot, detail?: ReturnType<typeof detailOf>): Backdrop {
    const [{ lens }, { patches = [], hidesCube = false }] = [shot, detail ?? {}];
    const SHRUNK = isShrunk(sky, sky.level, lens, shot) || Boolean(lens.dome);
    const tone = toneOf(shot, sky.hdr, sky.gain);
    const cubePass = () => this.#lookUp(lens, tone, { SHRUNK }).set({ sky: sky.cube!.texture });
    const draw = (surface: Surface) => {
      const drawCube = () => hidesCube || cubePass().draw(surface);
      if (SHRUNK) drawCube();
      else this.gpu.withoutMipmaps(drawCube);
      for (const { uniforms, scissor, soft } of patches) {
        const isFading = uniforms.opacity < 1;
        this.#lookUp(lens, tone, { TILE: true, SOFT: Boolean(soft) }, isFading || Boolean(soft))
          .set({ ...uniforms, ...soft })
          .draw(surface, { scissor });
        if (isFading) this.redraw();
      }
    };
    return { id, draw, passes: patches.length ? undefined : () => [cubePass()], light: () => sky };
  }

  /** A sky, hidden or blurred as the traits ask. Its light stays. Two that fade into each other need a `slot` each. */
  styled(sky: Backdrop, shot: Shot, slot = "shown"): Backdrop {
    const { background, background_blur: blur } = shot.traits;
    if (!background)
      return { ...sky, draw: (surface) => this.gpu.clear(surface), passes: () => [], hidden: sky.passes };
    if (background !== true) {
      const color = shot.isLinear ? new Color(background) : new Color(background).convertLinearToSRGB();
      return { ...sky, draw: (surface) => this.gpu.clear(surface, [...color, 1]), passes: undefined };
    }
    if (!blur) return sky;
    if (!this.#blurred.has(slot)) this.#blurred.set(slot, new BlurredSky(this.gpu));
    const light = sky.light();
    const uniforms = { sky: this.#blurred.get(slot)!.of(light, blur) };
    const pass = () => this.#lookUp(shot.lens, toneOf(shot, light.hdr, light.gain, false), { WORLD_AXES: true });
    return { ...sky, draw: (surface) => pass().set(uniforms).draw(surface), passes: () => [pass().set(uniforms)] };
  }

  dispose() {
    for (const each of [this.#flatLight, ...this.#blurred.values()]) each.dispose();
  }
}
