// Draws a skybox: the sky, then any objects, then markers.

import type { WebGLRenderTarget } from "three";
import type { LightingSky, SkyAsset } from "../../assets/sky";
import { sameSize, type Size, type Surface } from "../../gpu/gpu";
import { copyOf, type Defines, Pass } from "../../gpu/pass";
import { createTarget, resized } from "../../gpu/targets";
import type { Command } from "../../runtime/commands";
import type { Frame, Painter, PainterContext } from "../../runtime/painter";
import type { View } from "../../runtime/view";
import fragment from "../../shaders/sky.frag.glsl";
import vertex from "../../shaders/sky.vert.glsl";
import { CUBE_BYTES, SIDE_PER_ROW } from "../../assets/levels";
import { detailOf, isShrunk, MAX_UNFILTERED, SKY_BYTES } from "./detail";
import { FlatLight, type FlatSky, isHdr, lookupOf } from "./flat";
import { MovingSky } from "./moving";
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

/** A sky for one draw. */
interface Backdrop {
  /** Changes whenever its sun may. */
  id: string;
  draw(surface: Surface): void;
  /** Set if one pass draws all of it. */
  pass?: () => Pass;
  light(): LightingSky;
}

export class SkyboxPainter implements Painter<SkyboxTraits> {
  /** What goes over the sky, and under the objects. */
  #overlay: OverlayPainter;
  #prefetch = new Prefetch();
  #moving: MovingSky;
  #flatLight: FlatLight;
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
    this.#flatLight = new FlatLight(context.gpu);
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
      this.#drawUnder(this.#tiled(tour.fade.from, traits, lens, surface, !view), traits, lens, surface);
      this.#drawUnder(this.#tiled(this.#shown!, traits, lens, surface, !view), traits, lens, this.#fading);
      copyOf(gpu, this.#fading.texture, { opacity: tour.opacity }).draw(surface);
    } else {
      this.#fading?.dispose();
      const { flat } = this.#moving;
      const sky = flat
        ? this.#flat(flat, traits, lens, surface)
        : this.#tiled(this.#shown!, traits, lens, surface, !view);
      this.#drawUnder(sky, traits, lens, surface);
    }
    const dots = this.#dots.draw(gpu, surface, markers, lens, surface.height / (view?.size.height || traits.height));
    parts.get(view!)?.labels.show(dots);
    view?.element.classList.toggle("nbsky-waiting", this.#skies.get(this.#shown!)?.tiles.isLate ?? false);
  }

  #lookUp(lens: Lens, scale: number, defines: Defines, blend = defines.OBJECTS) {
    const pass = Pass.shared(
      this.context.gpu,
      { vertex, fragment, blend },
      { ...defines, [lens.projection.toUpperCase()]: true },
    );
    return pass.set({ rotation: lens.rotation, reach: [lens.reach * lens.aspect, lens.reach], scale });
  }

  #flat(sky: FlatSky, { exposure }: SkyboxTraits, lens: Lens, { height }: Size): Backdrop {
    const { defines, uniforms, density } = lookupOf(sky);
    const SHRUNK = density > MAX_UNFILTERED * lens.pixelsPerRadian(height);
    const tone = { EXPOSED: !isHdr(sky) && exposure !== 0, HDR: isHdr(sky) };
    const pass = () => this.#lookUp(lens, sky.note.gain * 2 ** exposure, { ...defines, ...tone, SHRUNK }).set(uniforms);
    const id = JSON.stringify(sky.note.lighting?.sun ?? null);
    return { id, pass, draw: (surface) => pass().draw(surface), light: () => this.#flatLight.of(sky) };
  }

  #tiled(id: string, traits: SkyboxTraits, lens: Lens, size: Size, isCapture: boolean): Backdrop {
    const sky = this.#skies.get(id)!;
    const [scale, SHRUNK] = [sky.gain * 2 ** traits.exposure, isShrunk(sky, sky.level, lens, size)];
    const tone = { EXPOSED: !sky.hdr && traits.exposure !== 0, HDR: sky.hdr };
    const cubePass = () => this.#lookUp(lens, scale, { ...tone, SHRUNK }).set({ sky: sky.cube!.texture });
    const { patches, hidesCube, side } = this.#detail(sky, traits, size, isCapture);
    if (!isCapture && id === this.#shown) this.#prefetch.follow(sky, side, lens.ray(0, 0));
    const draw = (surface: Surface) => {
      const drawCube = () => hidesCube || cubePass().draw(surface);
      if (SHRUNK) drawCube();
      else this.context.gpu.withoutMipmaps(drawCube);
      for (const { uniforms, scissor, soft } of patches) {
        const isFading = uniforms.opacity < 1;
        this.#lookUp(lens, scale, { ...tone, TILE: true, SOFT: Boolean(soft) }, isFading || Boolean(soft))
          .set({ ...uniforms, ...soft })
          .draw(surface, { scissor });
        if (isFading) this.skybox.frames.redraw();
      }
    };
    return { id, draw, pass: patches.length ? undefined : cubePass, light: () => sky };
  }

  /** Draw a sky, its layers and the objects under it. */
  #drawUnder(sky: Backdrop, traits: SkyboxTraits, lens: Lens, surface: Surface) {
    const { gpu } = this.context;
    const over = this.#overlay.passes(traits, lens, sky.id in traits._seams ? sky.id : traits._sky, surface);
    const drawBehind = () => {
      sky.draw(surface);
      for (const pass of over) pass.draw(surface);
    };
    if (!this.skybox.scene.things.length) return drawBehind();

    const objects = (this.#objects ??= new Objects(gpu, this.skybox));
    objects.light(traits, sky.id, sky.light(), () => {
      if (lens.projection === "perspective") {
        if (!sky.pass) sky.draw((this.#behind = resized(this.#behind, surface, createTarget)));
        const backdrop = sky.pass?.() ?? copyOf(gpu, this.#behind!.texture);
        return copyOf(gpu, objects.render(traits, surface, backdrop, ...over)).draw(surface);
      }
      // GPUs draw only straight lines. So objects go onto a cube around the camera, which then bends like the sky.
      const cube = objects.renderCube(traits, lens.faceSize(surface.height));
      drawBehind();
      this.#lookUp(lens, 1, { OBJECTS: true, SHRUNK: true }).set({ sky: cube }).draw(surface);
    });
  }

  dispose() {
    this.#prefetch.stop();
    this.#moving.dispose();
    this.#flatLight.dispose();
    this.#overlay.dispose();
    this.#dots.dispose();
    this.#objects?.dispose();
    this.#fading?.dispose();
    this.#behind?.dispose();
  }
}
