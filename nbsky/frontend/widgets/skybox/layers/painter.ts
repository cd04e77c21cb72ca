// Layers, their trails and the guides on the GPU.

import { MaxEquation, OneFactor, type Texture, type WebGLRenderTarget } from "three";
import { Frames } from "../../../assets/frames";
import { asTarget, type Disposable, type Realise } from "../../../assets/picture";
import type { Size } from "../../../gpu/gpu";
import { Pass } from "../../../gpu/pass";
import type { Frame, PainterContext } from "../../../runtime/painter";
import { CUBE_BYTES, SIDE_PER_ROW } from "../../../assets/levels";
import { Lens } from "../../../scene/lens";
import { curveOfSky } from "../../../scene/tone-maps";
import type { SkyboxTraits } from "../skybox";
import type { Description } from "./description";
import { guideUniforms } from "./guides";
import guides from "./guides.frag.glsl";
import { asNumbers, colorsTexture, colorTable, goesRound, type Numbers, type NumbersNote } from "./numbers";
import type { Overlays } from "./overlays";
import { Paint } from "./paint";
import { assemble, type Drawn, LAYERS_A_PASS } from "./program";
import vertex from "./ray.vert.glsl";
import trails from "./trails.frag.glsl";

type SkyFrame = Frame<SkyboxTraits>;

interface Loaded extends Pick<Drawn, "tone"> {
  texture: Texture;
  numbers?: Numbers;
  note?: NumbersNote;
}

/** `read` gives what has loaded. Call it as late as can be, since newer data takes the place of older. */
interface Source {
  layer: Description;
  settled: boolean;
  read(): Loaded | undefined;
}

export class OverlayPainter {
  #sources: Source[] = [];
  /** The colours of labels that are too many for a table. */
  #colors = new Map<string, Texture>();
  #paints = new Map<string, Paint>();

  constructor(
    readonly context: PainterContext,
    readonly overlays: Overlays,
  ) {}

  /** On screen, a new layer joins the picture when it has loaded. One that has been given other data is waited for. */
  prepare(frame: SkyFrame) {
    const { _layers: layers, guides: hasGuides, _seams: seams, _sky: sky } = frame.traits;
    const { drawn, skybox } = this.overlays;
    this.#sources = layers.map((layer) => ({ layer, ...this.#load(layer, frame) }));
    this.#followStrokes(frame.traits);

    const causes = (hasGuides && seams[sky]?.causes) || [];
    const said = causes.map((cause) => ({ text: `Bad seam: ${cause}.`, warning: true }));
    skybox.messages.set("seams", said);
    return this.#sources.every(
      ({ layer, read, settled }) => read() || settled || !(frame.capture || drawn.has(layer.id)),
    );
  }

  #load(layer: Description, frame: SkyFrame): Omit<Source, "layer"> {
    const { assets, gpu } = this.context;
    const { traits, size, capture } = frame;
    if (layer.kind === "sky") {
      const { width, height } = capture?.size ?? size;
      const zoomed = 1.99 * new Lens(traits, width / height).pixelsPerRadian(height);
      const { cube, hdr, gain, settled } = assets.sky(
        layer.source,
        Math.max(SIDE_PER_ROW * height, zoomed),
        CUBE_BYTES,
      );
      return {
        settled,
        read: () => cube && { texture: cube.texture, tone: { hdr, scale: gain * 2 ** traits.exposure } },
      };
    }
    const wrap = goesRound(layer) ? "around" : "clamp";
    const realise: Realise<Loaded & Disposable, NumbersNote> =
      layer.kind === "picture" ? asTarget(gpu, { filter: "mipmap", wrap, flip: false }) : asNumbers(gpu, layer);
    const manner = `${layer.kind} ${wrap}`;
    if (!layer.moves) {
      const asset = assets.still(layer.source, manner, realise);
      return { settled: asset.settled, read: () => asset.value };
    }
    const { playhead } = this.overlays.skybox;
    const reel = assets.reel(layer.source);
    if (!reel.isReady) return { settled: reel.settled, read: () => undefined };
    playhead.offer(reel, false);
    const { index, isRunning } = playhead.placeIn(frame);
    const frames = assets.own(`${reel.id} ${manner}`, () => new Frames(reel, realise, true));
    // Past its end, and where its file is bad, it shows nothing: another frame's data would mislead.
    const isPast = (at: number) => at >= reel.info.length;
    frames.show(isPast(index) ? reel.info.length - 1 : index, isRunning, isPast(index));
    playhead.waitFor((next) => isPast(next) || frames.isReady(next));
    playhead.noteFaults(frames.faults, false);
    const isLacking = isPast(index) || frames.faults.has(index);
    return { settled: frames.settled, read: () => (isLacking ? undefined : frames.shown?.value) };
  }

  /** The layers that can be drawn just now. */
  #drawn({ _tuning: tunings }: SkyboxTraits) {
    const before = this.#colors;
    this.#colors = new Map();
    const ready = this.#sources.flatMap(({ layer: described, read }) => {
      const { texture, tone, numbers, note } = read() ?? {};
      if (!texture) return [];
      const hasMore = note?.labels && note.labels.length > described.labels.length;
      const layer = hasMore ? { ...described, labels: note.labels!, colors: note.colors! } : described;
      const areMany = layer.kind === "labels" && numbers instanceof Float32Array;
      if (areMany && !this.#colors.has(layer.colors))
        this.#colors.set(layer.colors, before.get(layer.colors) ?? colorsTexture(layer));
      const colors = areMany ? this.#colors.get(layer.colors) : numbers && colorTable(layer);
      return { layer, tuning: tunings[layer.id], source: texture, tone, colors, numbers };
    });
    for (const [key, texture] of before) if (!this.#colors.has(key)) texture.dispose();
    this.overlays.drawn = new Map(ready.map((each) => [each.layer.id, each]));
    return ready;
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
    const loaded = [...this.#paints].filter(([id]) =>
      this.#sources.some(({ layer, read }) => layer.id === id && read()),
    );
    return loaded.map(([id, paint]) => paint.advance(seconds, traits._tuning[id]?.decay ?? 1)).includes(true);
  }

  /** What to draw over a sky, in order. */
  passes(traits: SkyboxTraits, lens: Lens, sky: string, { height }: Size) {
    const { gpu } = this.context;
    const shown = this.#drawn(traits).flatMap((drawn) => {
      const { cube, gain = 1 } = this.#paints.get(drawn.layer.id)?.trail ?? {};
      if (!drawn.tuning.visible || !drawn.tuning.opacity || (drawn.layer.reveal && !cube)) return [];
      return { ...drawn, trail: cube && { texture: cube.texture, scale: 1 / gain } };
    });
    const programs = [];
    while (shown.length) programs.push(assemble(shown.splice(0, LAYERS_A_PASS), lens.pixelsPerRadian(height)));
    if (traits.guides) programs.push({ fragment: guides, uniforms: guideUniforms(gpu, traits._seams[sky]) });
    return programs.map(({ fragment, uniforms }, order) => {
      // Two passes with the same text must still have their own uniforms.
      const defines = { ...lens.defines, ...curveOfSky(traits, true), [`PASS_${order}`]: true };
      const pass = Pass.shared(gpu, { vertex, fragment, blend: true }, defines);
      pass.mesh.renderOrder = order - 1e9; // Among objects: after the sky, and before them.
      return pass.set({ ...uniforms, ...lens.uniforms });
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
    for (const texture of this.#colors.values()) texture.dispose();
    this.overlays.drawn = new Map();
    for (const { trail } of this.#paints.values()) trail.clear();
  }
}
