// Draws a skybox: the sky, then any objects, then markers.

import type { Texture, WebGLRenderTarget } from "three";
import type { SkyAsset } from "../../assets/sky";
import { sameSize, type Size, type Surface } from "../../gpu/gpu";
import { copyOf, type Defines, Pass } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import fragment from "../../shaders/sky.frag.glsl";
import vertex from "../../shaders/sky.vert.glsl";
import { CUBE_BYTES, SIDE_PER_ROW } from "../../assets/levels";
import { detailOf, isShrunk, SKY_BYTES } from "./detail";
import { OverlayPainter } from "./layers/painter";
import { Prefetch } from "./prefetch";
import { Lens } from "../../scene/lens";
import { Dots } from "./markers";
import type { Goal } from "./motion";
import { Objects } from "./objects";
import type { Pose } from "./poses";
import type { Skybox, SkyboxTraits } from "./skybox";

/** The pixels of a large screen. */
const SCREEN_PIXELS = 2560 * 1440;

type SkyFrame = Frame<SkyboxTraits>;
type SkyCommand = Command<SkyboxTraits> & { goal?: Goal; duration?: number; pose?: Partial<Pose> };

export class SkyboxPainter implements Painter<SkyboxTraits> {
  /** What goes over the sky, and under the objects. */
  #overlay: OverlayPainter;
  #prefetch = new Prefetch();
  #dots = new Dots();
  #objects?: Objects;
  #skies = new Map<string, SkyAsset>();
  /** The sky on show. It stays until the one that the traits name has loaded. */
  #shown?: string;
  #fading?: WebGLRenderTarget;
  /** The sky behind objects, when it takes more than one pass. */
  #behind?: WebGLRenderTarget;

  constructor(
    readonly context: PainterContext,
    readonly skybox: Skybox,
  ) {
    this.#overlay = new OverlayPainter(context, skybox.overlays);
  }

  prepare(frame: SkyFrame) {
    const hasSkies = this.#prepareSkies(frame);
    return this.#overlay.prepare(frame) && hasSkies;
  }

  #prepareSkies({ traits, size, capture }: SkyFrame) {
    const { skybox } = this;
    const skyAt = (id: string, at: Size, isCapture: boolean) => {
      const sky = this.context.assets.sky(id, SIDE_PER_ROW * at.height, CUBE_BYTES / this.#sharers);
      this.#detail(sky, traits, at, isCapture);
      return sky;
    };
    const load = (id: string) => {
      if (this.#skies.has(id)) return this.#skies.get(id)!;
      // A capture at another size must not take away what the screen has.
      if (capture && !sameSize(size, capture.size)) skyAt(id, size, false);
      return this.#skies.set(id, skyAt(id, capture?.size ?? size, Boolean(capture))).get(id)!;
    };
    // Objects are lit by the full sky alone: lighting takes too long to work out twice.
    const usable = (sky: SkyAsset) => Boolean(skybox.scene.things.length ? sky.complete && sky.lighting : sky.cube);
    skybox.framing.update();
    this.#skies.clear();
    skybox.readySkies = new Set(skybox.tour.skies.filter((id) => usable(load(id)) || load(id).error));
    if (usable(load(traits._sky))) this.#shown = traits._sky;
    if (capture && this.#shown !== traits._sky) return false;
    if (skybox.tour.fade && !usable(load(skybox.tour.fade.from))) skybox.tour.fade = undefined;
    return this.#shown !== undefined && usable(load(this.#shown));
  }

  /** How many skies share the memory. A tour has two at a time, and briefly a third. */
  get #sharers() {
    return this.skybox.state.values._tour?.stops.some(({ sky }) => sky) ? 2.5 : 1;
  }

  /** A capture does not wait for a fade, and may borrow more memory than a screen keeps. */
  #detail(sky: SkyAsset, traits: SkyboxTraits, size: Size, isCapture: boolean) {
    const cube = sky.tiles.weight(6 * (sky.sides[sky.wanted] ?? 0) ** 2);
    const isLarge = size.width * size.height > SCREEN_PIXELS;
    const bytes = (SKY_BYTES / this.#sharers - cube) * (isCapture && isLarge ? 3 : 1);
    return detailOf(this.context.assets, sky, new Lens(traits, size.width / size.height), size, bytes, !isCapture);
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

  advance(frame: SkyFrame, seconds: number) {
    return this.#overlay.advance(frame, seconds);
  }

  capture(frame: SkyFrame, target: WebGLRenderTarget) {
    if (frame.capture!.buffer) this.#overlay.drawTrails(target);
    else this.draw(frame, target);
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
      this.#drawUnder(tour.fade.from, traits, lens, surface, !view);
      this.#drawUnder(this.#shown!, traits, lens, this.#fading, !view);
      copyOf(gpu, this.#fading.texture, { opacity: tour.opacity }).draw(surface);
    } else {
      this.#fading?.dispose();
      this.#drawUnder(this.#shown!, traits, lens, surface, !view);
    }
    const dots = this.#dots.draw(gpu, surface, markers, lens, surface.height / (view?.size.height || traits.height));
    parts.get(view!)?.labels.show(dots);
    view?.element.classList.toggle("nbsky-waiting", this.#skies.get(this.#shown!)!.tiles.isLate);
  }

  #drawUnder(id: string, traits: SkyboxTraits, lens: Lens, surface: Surface, isCapture: boolean) {
    const { gpu } = this.context;
    const sky = this.#skies.get(id)!;
    const { hdr, gain } = sky;
    const lookUp = (cube: Texture | null, defines: Defines, blend = defines.OBJECTS) => {
      const pass = Pass.shared(gpu, { vertex, fragment, blend }, { ...defines, [lens.projection.toUpperCase()]: true });
      const scale = gain * 2 ** traits.exposure;
      return pass.set({ sky: cube, rotation: lens.rotation, reach: [lens.reach * lens.aspect, lens.reach], scale });
    };
    const SHRUNK = isShrunk(sky, sky.level, lens, surface);
    const tone = { EXPOSED: !hdr && traits.exposure !== 0, HDR: hdr };
    const cubePass = () => lookUp(sky.cube!.texture, { ...tone, SHRUNK });
    const { patches, hidesCube, side } = this.#detail(sky, traits, surface, isCapture);
    if (!isCapture && id === this.#shown) this.#prefetch.follow(sky, side, lens.ray(0, 0));
    const drawSky = (on = surface) => {
      const drawCube = () => hidesCube || cubePass().draw(on);
      if (SHRUNK) drawCube();
      else gpu.withoutMipmaps(drawCube);
      for (const { uniforms, scissor, soft } of patches) {
        const isFading = uniforms.opacity < 1;
        lookUp(null, { ...tone, TILE: true, SOFT: Boolean(soft) }, isFading || Boolean(soft))
          .set({ ...uniforms, ...soft })
          .draw(on, { scissor });
        if (isFading) this.skybox.frames.redraw();
      }
    };
    const over = this.#overlay.passes(traits, lens, id, surface);
    const drawBehind = () => {
      drawSky();
      for (const pass of over) pass.draw(surface);
    };
    if (!this.skybox.scene.things.length) return drawBehind();

    const objects = (this.#objects ??= new Objects(gpu, this.skybox));
    objects.light(traits, id, sky, () => {
      const isFlat = lens.projection === "perspective";
      if (isFlat) {
        if (patches.length) drawSky((this.#behind = resized(this.#behind, surface, createTarget)));
        const backdrop = patches.length ? copyOf(gpu, this.#behind!.texture) : cubePass();
        return copyOf(gpu, objects.render(traits, surface, backdrop, ...over)).draw(surface);
      }
      // GPUs draw only straight lines. So objects go onto a cube around the camera, which then bends like the sky.
      const cube = objects.renderCube(traits, lens.faceSize(surface.height));
      drawBehind();
      lookUp(cube, { OBJECTS: true, SHRUNK: true }).draw(surface);
    });
  }

  dispose() {
    this.#prefetch.stop();
    this.#overlay.dispose();
    this.#dots.dispose();
    this.#objects?.dispose();
    this.#fading?.dispose();
    this.#behind?.dispose();
  }
}
