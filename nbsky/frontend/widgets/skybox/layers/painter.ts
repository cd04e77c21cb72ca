// Layers, their trails and the guides on the GPU.

import { MaxEquation, OneFactor, type Texture, type WebGLRenderTarget } from "three";
import type { Size } from "../../../gpu/gpu";
import { Pass } from "../../../gpu/pass";
import type { Frame, PainterContext } from "../../../runtime/painter";
import { CUBE_BYTES, SIDE_PER_ROW } from "../../../assets/levels";
import { Lens } from "../../../scene/lens";
import type { SkyboxTraits } from "../skybox";
import type { Description } from "./description";
import { guideUniforms } from "./guides";
import guides from "./guides.frag.glsl";
import { colorsTexture, colorTable, goesRound, numbersTexture } from "./numbers";
import type { Overlays } from "./overlays";
import { Paint } from "./paint";
import { assemble, type Drawn, LAYERS_A_PASS } from "./program";
import vertex from "./ray.vert.glsl";
import trails from "./trails.frag.glsl";

type SkyFrame = Frame<SkyboxTraits>;

export class OverlayPainter {
  #ready: Drawn[] = [];
  #textures = new Map<string, Texture>();
  #paints = new Map<string, Paint>();

  constructor(
    readonly context: PainterContext,
    readonly overlays: Overlays,
  ) {}

  /** On screen, a layer joins the picture when it has loaded. A capture waits for all. */
  prepare(frame: SkyFrame) {
    const { _layers: layers, _tuning: tunings, guides: hasGuides, _seams: seams, _sky: sky } = frame.traits;
    const before = this.#textures;
    this.#textures = new Map();
    const kept = (key: string, make: () => Texture) =>
      this.#textures.set(key, this.#textures.get(key) ?? before.get(key) ?? make()).get(key)!;
    const loaded = layers.map((layer) => this.#load(layer, frame, kept));
    for (const [key, texture] of before) if (!this.#textures.has(key)) texture.dispose();
    this.#ready = layers.flatMap((layer, at) =>
      loaded[at] ? { layer, tuning: tunings[layer.id], ...loaded[at] } : [],
    );
    this.#followStrokes(frame.traits);

    const causes = (hasGuides && seams[sky]?.causes) || [];
    const said = causes.map((cause) => ({ text: `Bad seam: ${cause}.`, warning: true }));
    this.overlays.skybox.messages.set("seams", said);
    this.overlays.forgetNumbers(layers);
    return !frame.capture || loaded.every(Boolean);
  }

  #load(layer: Description, { traits, size, capture }: SkyFrame, kept: (key: string, make: () => Texture) => Texture) {
    const { assets, gpu } = this.context;
    if (layer.kind === "sky") {
      const { width, height } = capture?.size ?? size;
      const zoomed = 1.99 * new Lens(traits, width / height).pixelsPerRadian(height);
      const { cube, hdr, gain } = assets.sky(layer.source, Math.max(SIDE_PER_ROW * height, zoomed), CUBE_BYTES);
      return cube && { source: cube.texture, tone: { hdr, scale: gain * 2 ** traits.exposure } };
    }
    if (layer.kind === "picture") {
      const { target } = assets.picture(layer.source, { flip: false, wrap: goesRound(layer) ? "around" : "clamp" });
      return target && { source: target.texture };
    }
    const numbers = this.overlays.numbersOf(layer, assets.onChange);
    if (!numbers) return undefined;
    const key = [layer.source, layer.kind, layer.size, goesRound(layer)].join();
    const source = kept(key, () => numbersTexture(gpu, layer, numbers));
    const areMany = layer.kind === "labels" && layer.dtype !== "u1";
    const colors = areMany ? kept(layer.colors, () => colorsTexture(layer)) : colorTable(layer);
    return { source, colors };
  }

  #followStrokes({ _layers: layers, _painted: painted, _tuning: tunings }: SkyboxTraits) {
    const { skybox } = this.overlays;
    for (const [id, { trail }] of this.#paints) {
      if ([...layers, ...skybox.state.values._layers].some((layer) => layer.id === id && layer.reveal)) continue;
      trail.clear();
      this.#paints.delete(id);
    }
    const deeds = this.overlays.brush.deeds.take();
    for (const { id } of layers.filter(({ reveal }) => reveal)) {
      if (!this.#paints.has(id)) this.#paints.set(id, new Paint(this.context.gpu, skybox, id));
      this.#paints.get(id)!.follow(
        painted[id],
        tunings[id].decay,
        deeds.filter((deed) => deed.layers.includes(id)),
      );
    }
  }

  /** Returns whether any trail is still changing. */
  advance({ traits }: SkyFrame, seconds: number) {
    // A stroke that would be over before its layer had loaded waits for it.
    const loaded = [...this.#paints].filter(([id]) => this.#ready.some(({ layer }) => layer.id === id));
    return loaded.map(([id, paint]) => paint.advance(seconds, traits._tuning[id]?.decay ?? 1)).includes(true);
  }

  /** What to draw over a sky, in order. */
  passes(traits: SkyboxTraits, lens: Lens, sky: string, { height }: Size) {
    const { gpu } = this.context;
    const shown = this.#ready.flatMap((drawn) => {
      const { cube, gain = 1 } = this.#paints.get(drawn.layer.id)?.trail ?? {};
      if (!drawn.tuning.visible || !drawn.tuning.opacity || (drawn.layer.reveal && !cube)) return [];
      return { ...drawn, trail: cube && { texture: cube.texture, scale: 1 / gain } };
    });
    const programs = [];
    while (shown.length) programs.push(assemble(shown.splice(0, LAYERS_A_PASS), lens.pixelsPerRadian(height)));
    if (traits.guides) programs.push({ fragment: guides, uniforms: guideUniforms(gpu, traits._seams[sky]) });
    return programs.map(({ fragment, uniforms }, order) => {
      // Two passes with the same text must still have their own uniforms.
      const defines = { [lens.projection.toUpperCase()]: true, [`PASS_${order}`]: true };
      const pass = Pass.shared(gpu, { vertex, fragment, blend: true }, defines);
      pass.mesh.renderOrder = order - 1e9; // Among objects: after the sky, and before them.
      return pass.set({ ...uniforms, rotation: lens.rotation, reach: [lens.reach * lens.aspect, lens.reach] });
    });
  }

  /** All the paint, as a panorama in the red channel. */
  drawTrails(target: WebGLRenderTarget) {
    const { gpu } = this.context;
    gpu.clear(target, [0, 0, 0, 1]);
    const painted = [...this.#paints.values()].map(({ trail }) => trail).filter(({ cube }) => cube);
    for (const [at, { cube, gain }] of painted.entries()) {
      // Not every GPU blends floats, so the first is drawn without.
      const pass = Pass.shared(gpu, { fragment: trails, blend: at > 0 });
      pass.material.setValues({ blendEquation: MaxEquation, blendDst: OneFactor });
      pass.set({ trail: cube!.texture, scale: 1 / gain }).draw(target);
    }
  }

  dispose() {
    for (const texture of this.#textures.values()) texture.dispose();
    for (const { trail } of this.#paints.values()) trail.clear();
  }
}
