// The inspector on the GPU, for one pipeline: it keeps the values up to date, paints them, and reads them back.

import type { WebGLRenderTarget } from "three";
import type { Rect, Surface } from "../gpu/gpu";
import type { Inputs } from "../pipeline/inputs";
import type { Pipeline } from "../pipeline/pipeline";
import { BackgroundTask } from "./background-task";
import { NEVER } from "./code/rewriting";
import type { Inspector } from "./inspector";
import fragment from "./paint.frag.glsl";
import { Pinned, type Reading } from "./pinned";
import { mapOf, type Showing, showingOf, steadied, survey, type Survey } from "./scale";
import { homesOf, reasonOf, Values } from "./values";

/**
 * A buffer must run anyway, so its values are a second run, and arrows take a second pass. While frames take longer
 * than SLOW milliseconds, such values are brought up to date in one frame of EVERY.
 */
const [SLOW, EVERY] = [22, 4];
/** The pixels of a moving picture that its range is found from. */
const SURVEYED = { width: 400, height: 24 };

/** A pixel from the bottom left, for a place from the top left. A pointer is at the top left of its pixel. */
export function pixelAt([across, down]: number[], { width, height }: { width: number; height: number }) {
  const within = (value: number, side: number) => Math.min(Math.max(value, 0), side - 1);
  return [
    within(Math.floor(across * width + 1e-3), width),
    within(height - 1 - Math.floor(down * height + 1e-3), height),
  ];
}

/** `exact` is for a capture. `fills`: the values will cover the whole of a surface. */
export type Occasion = Partial<Record<"moving" | "exact" | "fills", boolean>>;

export class Painter {
  values?: Values;
  showing?: Showing;
  survey?: Survey;
  /** Why there are no values, or no readings. */
  refusal = "";
  pinRefusal = "";
  /** RGBA along the row of the pointer, or else of the pin. */
  row?: { y: number; pixels: ArrayLike<number> };
  pinned?: Pinned;
  readings?: Reading[];

  #end = new AbortController();
  /** What the programs were made for, and what the values were drawn with. */
  #compiledFor?: string;
  #pinnedFor?: string;
  #drawnFor: unknown[] = [];
  #drawnWith?: Inputs;
  #pin = "";
  #skipped = 0;
  #pace = { at: 0, interval: 0 };
  #moving = false;
  /** All the values, while a still picture has not changed since they were read. */
  #whole?: Float32Array;
  /** Whether the values are painted as they are worked out. Their texture then has only the rows that are read. */
  #direct = false;
  #small?: WebGLRenderTarget;
  readonly #surveying = new BackgroundTask(() => this.#survey(), 200, 4);
  readonly rowReading = new BackgroundTask(() => this.#readRow(), 100, 3);
  readonly #tracing = new BackgroundTask(() => this.#trace(), 120, 6);

  constructor(
    readonly inspector: Inspector,
    readonly pipeline: Pipeline,
  ) {}

  get range() {
    return this.inspector.watch.range ?? [this.survey?.low ?? 0, this.survey?.high ?? 1];
  }

  get #code() {
    return this.pipeline.steps.map(({ compiled }) => compiled.pass.material.id);
  }

  /** While the code has errors, its lines are not those of the shader that runs. The last values then run on too. */
  async #compile() {
    const { inspector, pipeline } = this;
    const { kit, subject, watch } = inspector;
    const key = JSON.stringify([this.#code, watch.expression, watch.stage, watch.line, watch.column, subject.inspects]);
    if (pipeline.errors.length && !this.values) this.refusal = "The code must compile before it can be inspected.";
    if (pipeline.errors.length) this.#compiledFor = undefined;
    if (key === this.#compiledFor || pipeline.errors.length) return;
    const old = this.values;
    try {
      this.values = watch.expression ? await Values.compile(kit, pipeline, subject, watch) : undefined;
      this.refusal = "";
    } catch (error) {
      [this.values, this.refusal] = [undefined, reasonOf(error)];
    }
    old?.dispose();
    if (this.#end.signal.aborted) this.values?.dispose();
    this.#end.signal.throwIfAborted();
    this.#compiledFor = key;
    pipeline.inspected = this.values?.compiled;
    subject.frames.redraw();
    this.row = this.#whole = undefined;
  }

  get size() {
    return this.values?.size ?? this.pipeline.size;
  }

  /** Follow the pipeline's latest step. Returns whether there are values to paint. */
  async update(signal: AbortSignal, { moving = false, exact = false, fills = false }: Occasion) {
    const { inspector, pipeline } = this;
    await this.#compile();
    const { values } = this;
    const showing = (this.showing = values && showingOf(values.shape, inspector.watch.view));
    const wanted = [values, JSON.stringify(showing), this.size.width, this.size.height];
    const isNew = wanted.some((each, at) => each !== this.#drawnFor[at]);
    this.#moving = moving && !exact;
    const isLight = this.#moving && !isNew && values && (await pipeline.gpu.guard.admits(values.work(values.size, {})));
    const hasArrows = showing?.kind === "arrows";
    this.#direct = Boolean(isLight && fills && values.isPaintable && !hasArrows);
    const rests =
      this.#moving &&
      this.#isSlow() &&
      (values?.home.step.name !== "image" || (isLight && hasArrows)) &&
      ++this.#skipped % EVERY > 0;
    if (values && (isNew || (pipeline.inputs !== this.#drawnWith && !rests))) {
      this.#whole = this.#drawnWith = undefined;
      if (!this.#direct) await values.draw(signal, showing!.column);
      if (!this.#direct) this.#drawnWith = pipeline.inputs;
      if (!isNew) void this.#surveying.request(!moving);
      void this.rowReading.request(!moving);
    }
    if (isNew || exact) await this.#survey(true);
    this.#drawnFor = wanted;
    const pin = String([inspector.watch.pin, inspector.openText]);
    if (inspector.watch.pin || this.#pinnedFor) void this.#tracing.request(isNew || !moving || pin !== this.#pin);
    this.#pin = pin;
    if (isNew || !moving) inspector.changed.call();
    return Boolean(values);
  }

  /** Call once a frame. */
  #isSlow() {
    const now = performance.now();
    this.#pace = { at: now, interval: 0.8 * this.#pace.interval + 0.2 * Math.min(now - this.#pace.at, 5 * SLOW) };
    return this.#pace.interval > SLOW;
  }

  async #survey(isFirst = false) {
    const { values, showing, inspector, pipeline } = this;
    const whole = values?.target;
    if (!whole) return;
    let target = whole;
    const moving = this.#moving;
    if (moving && !isFirst) {
      // The copy picks the row that each of these places is in. On a boundary, that may be either neighbour.
      const rows = Array.from({ length: SURVEYED.height }, (_, at) =>
        Math.max(0, Math.round(((at + 0.5) * whole.height) / SURVEYED.height) - 1),
      );
      if (this.#direct) values!.drawRows(rows, showing!.column);
      this.#small ??= inspector.kit.createTarget(SURVEYED, { format: "rgba32f" });
      inspector.kit.copyOf(pipeline.gpu, target.texture).draw(this.#small);
      target = this.#small;
    }
    const { inputs } = pipeline;
    const pixels = (await pipeline.gpu.read(target)) as Float32Array;
    const found = survey(pixels, showing!);
    if (whole !== this.values?.target || JSON.stringify(showing) !== JSON.stringify(this.showing)) return;
    if (!moving && inputs === pipeline.inputs) this.#whole = pixels;
    const before = this.survey;
    this.survey = moving && before && !isFirst ? steadied(found, before) : found;
    if (isFirst || JSON.stringify(before) === JSON.stringify(this.survey)) return;
    inspector.changed.call();
    inspector.subject.frames.redraw();
  }

  async #readRow() {
    const { values, inspector, pipeline } = this;
    const [target, place] = [values?.target, inspector.pointer ?? inspector.watch.pin];
    if (!this.row && !place) return;
    const area = target && place && { x: 0, y: pixelAt(place, target)[1], width: target.width, height: 1 };
    if (area && this.#direct) values!.drawRows([area.y], this.showing!.column);
    const known = area && this.#whole?.subarray(4 * area.y * area.width, 4 * (area.y + 1) * area.width);
    const pixels = area && (known ?? (await pipeline.gpu.read(target, area)));
    if (values !== this.values || target !== values?.target) return;
    this.row = pixels && { y: area.y, pixels };
    inspector.changed.call();
  }

  async #trace() {
    const { inspector, pipeline } = this;
    const { kit, subject, watch } = inspector;
    const { signal } = this.#end;
    const name = inspector.openText ?? watch.stage ?? subject.inspects.text;
    const key = watch.pin && JSON.stringify([this.#code, name, this.values?.home.step.name, subject.inspects]);
    if (signal.aborted) return;
    let { pinned } = this;
    if (key !== this.#pinnedFor) {
      [pinned, this.pinRefusal, this.#pinnedFor] = [undefined, "", key];
      try {
        // Code that passes share is followed in the pass that is being inspected.
        const homes = key ? homesOf(pipeline, subject, name) : [];
        const home = homes.find(({ step }) => step.name === this.values?.home.step.name) ?? homes[0];
        pinned = home && (await Pinned.compile(kit, pipeline, home));
      } catch (error) {
        this.pinRefusal = reasonOf(error);
      }
    }
    // The old readings stay until there are new ones, or the editor's lines would jump.
    const [x, y] = pixelAt(watch.pin ?? [0, 0], this.size);
    try {
      this.readings = await pinned?.read(x, y, signal);
    } finally {
      if (pinned !== this.pinned) this.pinned?.dispose();
      if (signal.aborted) pinned?.dispose();
      else this.pinned = pinned;
    }
    inspector.changed.call();
  }

  paint(surface: Surface, viewport?: Rect) {
    const { kind, parts, column } = this.showing!;
    const { gpu } = this.pipeline;
    const [low, high] = this.range;
    const { zero, terms } = mapOf(this.range);
    const middle = zero === undefined ? (low + high) / 2 : 0;
    const uniforms = {
      inspector_counted: [0, 1, 2, 3].map((part) => Number(parts.includes(part))),
      inspector_mapped: kind !== "colors",
      inspector_range: [low, 1 / (high - low)],
      inspector_halves: [middle, 3 / (middle - low), 3 / (high - middle)],
      inspector_map: terms.flat(),
      inspector_unit: 1 / devicePixelRatio,
      inspector_ink: zero === undefined ? 0 : 0.94,
    };
    if (this.#direct)
      return gpu.guard.drawNow(
        this.values!.work(surface, { ...uniforms, inspector_paints: true, inspector_column: column }),
      );
    const LINE = kind === "scalar" && zero !== undefined;
    const defines = { [kind.toUpperCase()]: true, LINE, EXACT_LINE: LINE && !this.#moving };
    const pass = this.inspector.kit.Pass.shared(gpu, { fragment }, defines);
    pass.set({ ...uniforms, source: this.values!.target!.texture, never: NEVER }).draw(surface, { viewport });
  }

  dispose() {
    this.#end.abort();
    for (const each of [this.values, this.pinned, this.#small]) each?.dispose();
    this.values = this.pinned = this.pipeline.inspected = undefined;
  }
}
