// Draws a skybox: the sky, then any objects, then markers.

import type { Texture, WebGLRenderTarget } from "three";
import type { SkyAsset } from "../../assets/sky";
import type { Surface } from "../../gpu/gpu";
import { copyOf, type Defines, Pass } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import fragment from "../../shaders/sky.frag.glsl";
import vertex from "../../shaders/sky.vert.glsl";
import { Lens } from "./lens";
import { Dots } from "./markers";
import type { Goal } from "./motion";
import { Objects } from "./objects";
import type { Pose } from "./poses";
import type { Skybox, SkyboxTraits } from "./skybox";

/** Up to this many texels a pixel, sky.frag.glsl's bias would pick the first mipmap anyway, so it skips them. */
const MAX_UNFILTERED = 1.5;

type SkyFrame = Frame<SkyboxTraits>;
type SkyCommand = Command<SkyboxTraits> & { goal?: Goal; duration?: number; pose?: Partial<Pose> };

export class SkyboxPainter implements Painter<SkyboxTraits> {
  /** What goes over the sky, and under the objects. */
  overlay?: { passes(traits: SkyboxTraits, lens: Lens, sky: string): Pass[] };
  #dots = new Dots();
  #objects?: Objects;
  #skies = new Map<string, SkyAsset>();
  /** The sky on show. It stays until the one that the traits name has loaded. */
  #shown?: string;
  #fading?: WebGLRenderTarget;

  constructor(
    readonly context: PainterContext,
    readonly skybox: Skybox,
  ) {}

  prepare({ traits, size, capture }: SkyFrame) {
    const { skybox } = this;
    const { width, height } = capture?.size ?? size;
    const side = new Lens(traits, width / height).faceSize(height);
    const load = (id: string) => this.#skies.set(id, this.context.assets.sky(id, side)).get(id)!;
    // Objects are lit by the full sky alone: lighting takes too long to work out twice.
    const usable = (sky: SkyAsset) =>
      skybox.scene.things.length ? Boolean(sky.complete && sky.lighting) : sky.drawable;
    skybox.framing.update();
    this.#skies.clear();
    skybox.readySkies = new Set(skybox.tour.skies.filter((id) => usable(load(id)) || load(id).error));
    if (usable(load(traits._sky))) this.#shown = traits._sky;
    if (capture && this.#shown !== traits._sky) return false;
    if (skybox.tour.fade && !usable(load(skybox.tour.fade.from))) skybox.tour.fade = undefined;
    return this.#shown !== undefined && usable(load(this.#shown));
  }

  /** A capture shows where a `look_at` before it arrives. */
  postpones({ name }: Command) {
    const { motion, tour, frames } = this.skybox;
    if (name !== "capture" || !motion.flight || tour.playing) return false;
    if (!frames.inSight) motion.advance(Infinity);
    return frames.inSight;
  }

  perform(_: SkyFrame, { name, goal, duration, pose }: SkyCommand) {
    const { motion, tour, state } = this.skybox;
    if (name === "look_at") {
      tour.stop();
      motion.fly(goal!, duration!);
    } else if (name === "play") {
      tour.play(true);
    } else {
      motion.interrupt();
      state.set(pose!, { automatic: true });
    }
  }

  draw({ traits: pinned }: SkyFrame, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const { tour, markers, parts, state } = this.skybox;
    // A camera that nobody has placed may have stepped back from the objects since.
    const traits = pinned._placed ? pinned : { ...pinned, position: state.values.position };
    const lens = new Lens(traits, surface.width / surface.height);
    if (tour.fade) {
      // Two whole pictures are mixed, so light, shadows and tone map fade along with the sky.
      this.#fading = resized(this.#fading, surface, createTarget);
      this.#drawUnder(tour.fade.from, traits, lens, surface);
      this.#drawUnder(this.#shown!, traits, lens, this.#fading);
      copyOf(gpu, this.#fading.texture, { opacity: tour.opacity }).draw(surface);
    } else {
      this.#fading?.dispose();
      this.#drawUnder(this.#shown!, traits, lens, surface);
    }
    const dots = this.#dots.draw(gpu, surface, markers, lens, surface.height / (view?.size.height || traits.height));
    parts.get(view!)?.labels.show(dots);
  }

  #drawUnder(id: string, traits: SkyboxTraits, lens: Lens, surface: Surface) {
    const { gpu } = this.context;
    const sky = this.#skies.get(id)!;
    const { panorama, hdr, gain } = sky;
    const lookUp = (cube: Texture | null, defines: Defines) => {
      const sources = { vertex, fragment, blend: defines.OBJECTS };
      const pass = Pass.shared(gpu, sources, { ...defines, [lens.projection.toUpperCase()]: true });
      return pass.set({ sky: cube, rotation: lens.rotation, reach: [lens.reach * lens.aspect, lens.reach] });
    };
    const SHRUNK = sky.detail > MAX_UNFILTERED * lens.pixelsPerRadian(surface.height);
    const EXPOSED = !hdr && traits.exposure !== 0;
    const backdrop = lookUp(sky.cube?.texture ?? null, { ...panorama?.defines, SHRUNK, EXPOSED, HDR: hdr });
    backdrop.set({ ...panorama?.uniforms, scale: gain * 2 ** traits.exposure });
    const drawSky = () => backdrop.draw(surface);
    const over = this.overlay?.passes(traits, lens, id) ?? [];
    if (!this.skybox.scene.things.length) {
      if (SHRUNK || panorama) drawSky();
      else gpu.withoutMipmaps(drawSky);
      return over.forEach((pass) => pass.draw(surface));
    }

    const objects = (this.#objects ??= new Objects(gpu, this.skybox));
    objects.light(traits, id, sky, () => {
      const isFlat = lens.projection === "perspective";
      if (isFlat) return copyOf(gpu, objects.render(traits, surface, backdrop, ...over)).draw(surface);
      // GPUs draw only straight lines. So objects go onto a cube around the camera, which then bends like the sky.
      const cube = objects.renderCube(traits, lens.faceSize(surface.height));
      drawSky();
      for (const pass of over) pass.draw(surface);
      lookUp(cube, { OBJECTS: true, SHRUNK: true }).draw(surface);
    });
  }

  dispose() {
    this.#dots.dispose();
    this.#objects?.dispose();
    this.#fading?.dispose();
  }
}
