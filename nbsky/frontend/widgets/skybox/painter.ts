// Draws a skybox: the sky, then any objects, then markers.

import type { WebGLRenderTarget } from "three";
import { CUBE_BYTES, SIDE_PER_ROW } from "../../assets/levels";
import type { SkyAsset } from "../../assets/sky";
import { sameSize, type Size, type Surface } from "../../gpu/gpu";
import { copyOf } from "../../gpu/pass";
import { formatOf, matching } from "../../gpu/targets";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import { Lens, worldLens } from "../../scene/lens";
import { type Backdrop, Backdrops, type Shot, showsTiles } from "./backdrops";
import { detailOf, SKY_BYTES } from "./detail";
import { MovingSky } from "./moving";
import { OverlayPainter } from "./layers/painter";
import { Prefetch } from "./prefetch";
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
  #moving: MovingSky;
  #backdrops: Backdrops;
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
    this.#moving = new MovingSky(context.assets, skybox);
    this.#backdrops = new Backdrops(context.gpu, () => skybox.frames.redraw());
  }

  prepare(frame: SkyFrame) {
    const { playhead } = this.skybox;
    playhead.begin();
    const hasSkies = this.#prepareSkies(frame);
    const hasLayers = this.#overlay.prepare(frame);
    playhead.end();
    return hasLayers && hasSkies;
  }

  #prepareSkies(frame: SkyFrame) {
    const { traits, size, capture } = frame;
    const { skybox } = this;
    const skyAt = (id: string, at: Size, isCapture: boolean) => {
      // Tiles cannot be projected, so the cube itself must be as fine as the view, and the ground is seen from closer.
      const projected = traits.ground === "projected" ? 3 * new Lens(traits, 1).pixelsPerRadian(at.height) : 0;
      const sky = this.context.assets.sky(
        id,
        Math.max(SIDE_PER_ROW * at.height, projected),
        CUBE_BYTES / this.#sharers,
      );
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
    const usable = (sky: SkyAsset) => Boolean(skybox.isLit(traits) ? sky.complete && sky.lighting : sky.cube);
    skybox.framing.update();
    this.#skies.clear();
    skybox.readySkies = new Set(skybox.tour.skies.filter((id) => usable(load(id)) || load(id).error));
    this.#moving.prepare(frame, usable(load(traits._sky)) && load(traits._sky).settled);
    if (this.#moving.flat) {
      this.#shown = skybox.tour.fade = undefined;
      return true;
    }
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
    if (!showsTiles(traits)) return undefined;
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

  isTransparent({ traits }: SkyFrame) {
    return traits.background === false;
  }

  capture(frame: SkyFrame, target: WebGLRenderTarget) {
    const { buffer } = frame.capture!;
    if (buffer === "trail") return this.#overlay.drawTrails(target);
    const { renderer, filtersFloats } = this.context.gpu;
    if (buffer && !(filtersFloats && renderer.extensions.has("EXT_float_blend")))
      throw new Error("this GPU cannot filter and blend 32-bit floats, which a picture of linear light needs.");
    this.draw(frame, target);
  }

  draw({ traits: pinned }: SkyFrame, surface: Surface, view?: View) {
    const { gpu } = this.context;
    const { tour, markers, parts, state } = this.skybox;
    // A camera that nobody has placed may have stepped back from the objects since.
    const traits = pinned._placed ? pinned : { ...pinned, position: state.values.position };
    const lens = this.skybox.lens(surface, traits);
    const shot = { traits, lens, height: surface.height, isLinear: formatOf(surface) === "rgba32f" };
    const tiled = (id: string) => this.#tiled(id, shot, surface, !view);
    if (tour.fade) {
      // Two whole pictures are mixed, so light, shadows and tone map fade along with the sky.
      this.#fading = matching(this.#fading, surface);
      this.#drawUnder(this.#backdrops.styled(tiled(tour.fade.from), shot, "fading"), shot, surface);
      this.#drawUnder(this.#backdrops.styled(tiled(this.#shown!), shot), shot, this.#fading);
      copyOf(gpu, this.#fading.texture, { opacity: tour.opacity }).draw(surface);
    } else {
      this.#fading?.dispose();
      const { flat } = this.#moving;
      const sky = flat ? this.#backdrops.flat(flat, shot) : tiled(this.#shown!);
      this.#drawUnder(this.#backdrops.styled(sky, shot), shot, surface);
    }
    if (shot.isLinear) return; // Markers, like layers, are no part of the scene's light.
    const dots = this.#dots.draw(gpu, surface, markers, lens, surface.height / (view?.size.height || traits.height));
    parts.get(view!)?.labels.show(dots);
    view?.element.classList.toggle("nbsky-waiting", this.#skies.get(this.#shown!)?.tiles.isLate ?? false);
  }

  #tiled(id: string, shot: Shot, size: Size, isCapture: boolean) {
    const sky = this.#skies.get(id)!;
    const detail = this.#detail(sky, shot.traits, size, isCapture);
    if (detail && !isCapture && id === this.#shown) this.#prefetch.follow(sky, detail.side, shot.lens.ray(0, 0));
    return this.#backdrops.tiled(id, sky, shot, detail);
  }

  /** Draw a sky, its layers and the objects under it. */
  #drawUnder(sky: Backdrop, shot: Shot, surface: Surface) {
    const [{ gpu }, { traits, lens }] = [this.context, shot];
    const seams = sky.id in traits._seams ? sky.id : traits._sky;
    const over = shot.isLinear ? [] : this.#overlay.passes(traits, lens, seams, surface);
    const drawBehind = () => {
      sky.draw(surface);
      for (const pass of over) pass.draw(surface);
    };
    if (!this.skybox.isLit(traits)) return drawBehind();

    const objects = (this.#objects ??= new Objects(gpu, this.skybox));
    objects.light(shot, sky.id, sky.light(), () => {
      if (lens.projection === "perspective") {
        if (!sky.passes) sky.draw((this.#behind = matching(this.#behind, surface)));
        const backdrop = sky.passes?.() ?? [copyOf(gpu, this.#behind!.texture)];
        copyOf(gpu, objects.render(traits, surface, [...backdrop, ...over], sky.hidden?.() ?? [])).draw(surface);
      } else {
        // GPUs draw only straight lines. So objects go onto a cube around the camera, which then bends like the sky.
        const cube = objects.renderCube(traits, lens.faceSize(surface.height), formatOf(surface));
        drawBehind();
        this.#backdrops.bent(worldLens(traits, surface), cube).draw(surface);
      }
      objects.drawBalls(traits, surface);
    });
  }

  dispose() {
    this.#prefetch.stop();
    this.#moving.dispose();
    this.#backdrops.dispose();
    this.#overlay.dispose();
    this.#dots.dispose();
    this.#objects?.dispose();
    this.#fading?.dispose();
    this.#behind?.dispose();
  }
}
