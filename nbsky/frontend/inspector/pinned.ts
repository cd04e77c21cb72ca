// All that happens at one pixel, read from the GPU. code/tracing.ts has the layout.

import type { WebGLRenderTarget } from "three";
import type { Pipeline } from "../pipeline/pipeline";
import type { UserPass } from "../pipeline/user-pass";
import { NEVER } from "./code/rewriting";
import { Refusal } from "./code/stage";
import { sampling, type Site, trace } from "./code/tracing";
import { shapeOf } from "./code/types";
import type { Kit } from "./subject";
import { complaint, type Home, isCompileError } from "./values";

/** How many of a loop's first turns are kept. */
export const MAX_TURNS = 256;

export interface Reading extends Site {
  /** How often it was set, its last value, and if that was more than once its value at each turn. */
  count: number;
  last: number[];
  turns: number[][];
}

export class Pinned {
  #picture?: WebGLRenderTarget;
  #log: WebGLRenderTarget;

  /** Throws a Refusal. */
  static async compile(kit: Kit, pipeline: Pipeline, home: Home) {
    if (home.stage.isVertex)
      throw new Refusal("A vertex shader runs for vertices, so a pixel has no variables of its own there.");
    const { compiled } = home.step;
    const [{ fragment, count }, { sources, sites }] = [sampling(home.stage), trace(home.stage, home.source)];
    try {
      return new Pinned(
        kit,
        pipeline,
        home,
        sites,
        count,
        await compiled.rewritten({ fragment }),
        await compiled.rewritten(sources),
      );
    } catch (error) {
      throw isCompileError(error)
        ? new Refusal(`nbsky cannot follow one pixel through this code: ${complaint(error)}`)
        : error;
    }
  }

  private constructor(
    readonly kit: Kit,
    readonly pipeline: Pipeline,
    readonly home: Home,
    readonly sites: Site[],
    readonly inputCount: number,
    readonly sampler: UserPass,
    readonly tracer: UserPass,
  ) {
    this.#log = kit.createTarget({ width: 2 * (2 + MAX_TURNS), height: 2 * sites.length || 2 }, { format: "rgba32f" });
  }

  /** What the pixel's block of 2 x 2 is given. Undefined if a mesh does not cover the pixel. */
  async #inputs(x: number, y: number) {
    const { kit, pipeline, home, sampler } = this;
    const size = pipeline.sizeFor(home.step.name);
    const picture = (this.#picture = kit.resized(this.#picture, size, () =>
      kit.createTarget(size, { format: "rgba32f" }),
    ));
    const [left, bottom] = [x - (x % 2), y - (y % 2)];
    const block = {
      x: left,
      y: bottom,
      width: Math.min(2, size.width - left),
      height: Math.min(2, size.height - bottom),
    };
    const inputs: number[] = [];
    for (let index = 0; index < this.inputCount; index++) {
      const drawing = { values: { inspector_input: index }, background: [NEVER, 0, 0, 1] };
      pipeline.rerun(home.step, sampler, picture, drawing).draw(block);
      const pixels = await pipeline.gpu.read(picture, block);
      const at = (across: number, up: number) => {
        const start = 4 * (up * block.width + across);
        return across < block.width && up < block.height && pixels[start] !== NEVER
          ? [...pixels.slice(start, start + 4)]
          : undefined;
      };
      const own = at(x % 2, y % 2);
      if (!own) return undefined;
      inputs.push(...[0, 1, 2, 3].flatMap((corner) => at(corner % 2, corner >> 1) ?? own));
    }
    return inputs;
  }

  /** The sites that ran at a pixel, counted from the bottom left. */
  async read(x: number, y: number, signal: AbortSignal): Promise<Reading[]> {
    const { pipeline, home, tracer, sites } = this;
    const inputs = await this.#inputs(x, y);
    if (!inputs || !sites.length) return [];
    const flat = { ...home.step, source: { ...home.step.source, vertex: undefined } };
    const drawing = { values: { inspector_inputs: inputs }, size: pipeline.sizeFor(home.step.name) };
    const draw = async (first: number, count: number, blocks: number) => {
      const area = { x: 0, y: 2 * first, width: 2 * blocks, height: 2 * count };
      await pipeline.gpu.guard.run(pipeline.rerun(flat, tracer, this.#log, { ...drawing, area }), signal);
    };
    const { width } = this.#log;
    let pixels: ArrayLike<number>;
    const valueAt = (site: number, block: number, size: number) =>
      Array.from(
        { length: size },
        (_, part) => pixels[4 * ((2 * site + (y % 2)) * width + 2 * block + (x % 2)) + part],
      );
    const turnsOf = (site: number) => Math.min(valueAt(site, 0, 1)[0], MAX_TURNS);

    // Counts come first, so that only the turns which there are get drawn. A moving picture may add some meanwhile.
    await draw(0, sites.length, 2);
    pixels = await pipeline.gpu.read(this.#log);
    const drawn = sites.map((_, site) => (turnsOf(site) > 1 ? Math.min(turnsOf(site) + 8, MAX_TURNS) : 0));
    for (const [site, turns] of drawn.entries()) if (turns) await draw(site, 1, 2 + turns);
    pixels = await pipeline.gpu.read(this.#log);
    const readings = sites.map((site, at) => {
      const { rows } = shapeOf(site.type)!;
      const turns = Array.from({ length: Math.min(turnsOf(at), drawn[at]) }, (_, turn) => valueAt(at, 2 + turn, rows));
      return { ...site, count: valueAt(at, 0, 1)[0], last: valueAt(at, 1, rows), turns };
    });
    return readings.filter(({ count }) => count);
  }

  dispose() {
    for (const each of [this.sampler.pass, this.tracer.pass, this.#picture, this.#log]) each?.dispose();
  }
}
