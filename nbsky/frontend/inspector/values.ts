// One expression's value at every pixel, on the GPU. It is drawn beside the real pass, and changes nothing of that.

import type { WebGLRenderTarget } from "three";
import { stageLabel } from "../glsl/errors";
import type { Unit } from "../glsl/unit";
import type { Surface } from "../gpu/gpu";
import type { Pipeline, Step } from "../pipeline/pipeline";
import type { UserPass } from "../pipeline/user-pass";
import painting from "../shaders/inspected.glsl";
import { likelyLine, tokensBefore } from "./code/choosing";
import { NEVER } from "./code/rewriting";
import { Refusal, Stage } from "./code/stage";
import { type Shape, shapeOf } from "./code/types";
import { watch, type Watching } from "./code/watching";
import type { Kit, Subject, Watch } from "./subject";

/** One text in one pass. `source` is its number there. */
export interface Home {
  step: Step;
  stage: Stage;
  name: string;
  text: string;
  source: number;
}

const stages = new WeakMap<UserPass, Stage[]>();

function homeIn(step: Step, unit: Unit | undefined, name: string): Home[] {
  const source = (unit?.parts.findIndex((part) => part.name === name) ?? -1) + 1;
  if (!source || !step.source.text) return [];
  const { compiled } = step;
  const isVertex = unit !== compiled.variant.unit;
  const known = stages.get(compiled) ?? stages.set(compiled, []).get(compiled)!;
  const stage = (known[Number(isVertex)] ??= new Stage(compiled.variant[isVertex ? "vertex" : "fragment"], isVertex));
  return [{ step, stage, name, text: unit!.parts[source - 1].source, source }];
}

/** Each pass that has a text, the likeliest first. glslCanvas's buffers are named as passes, and have the image's. */
export function homesOf({ steps }: Pipeline, { inspects }: Subject, stage = inspects.text) {
  const named = steps.filter(({ name, source }) => name === stage && source.text && source.text !== stage);
  const likeliest = steps
    .toReversed()
    .sort((a, b) => Number(b.name === inspects.pass) - Number(a.name === inspects.pass));
  const name = named[0]?.source.text ?? stage;
  const homes = (named.length ? named : likeliest).flatMap((step) =>
    [step.compiled.variant.unit, step.source.vertex].flatMap((unit) => homeIn(step, unit, name)),
  );
  if (!homes.length) throw new Refusal(`The shader has no code called ${stage}.`);
  return homes;
}

/** The compiler's first complaint, without a place: that would be in the rewritten code. */
export const complaint = (error: unknown) =>
  (error as Error).message
    .split("\n")[0]
    .replace(/^ERROR: \d+:\d+: /, "")
    .replace(/\b(nbsky|inspector)_/g, "");

/** Why there are no values. A fault in the inspector must not stop the picture, but a lost context is passed on. */
export function reasonOf(error: unknown) {
  if (error instanceof DOMException) throw error;
  return error instanceof Refusal ? error.message : `nbsky could not work through this code (${error}).`;
}

export const isCompileError = (error: unknown) => error instanceof Error && "shader" in error;

export class Values {
  readonly shape: Shape;
  target?: WebGLRenderTarget;

  /** Throws a Refusal. Code that several passes share is inspected in the first that may run it. */
  static async compile(kit: Kit, pipeline: Pipeline, subject: Subject, { expression = "", stage, ...place }: Watch) {
    const homes = homesOf(pipeline, subject, stage);
    const [{ name, text }] = homes;
    const above = subject.firstLine(name) - 1;
    const line = place.line === undefined ? likelyLine(text, expression) : place.line - above;
    const count = text.trimEnd().split("\n").length;
    if (place.line === undefined && !line) throw new Refusal(`${stageLabel(name)} has no ${expression}. Name a line.`);
    if (line < 1 || line > count) throw new Refusal(`${stageLabel(name)} has lines ${above + 1} to ${above + count}.`);
    const skipped = place.column === undefined ? undefined : tokensBefore(text, line, place.column);

    const refusals: unknown[] = [];
    for (const mustReach of [true, false]) {
      for (const home of homes) {
        try {
          const request = { expression, line, skipped, source: home.source, label: `${line + above}` };
          for (const watching of watch(home.stage, request, painting)) {
            if (watching.reachable !== mustReach) break;
            const compiled = await home.step.compiled.rewritten(watching.sources).catch((error) => {
              if (!isCompileError(error)) throw error;
              if (!watching.inPlace) throw new Refusal(`${expression} does not compile there: ${complaint(error)}`);
            });
            if (compiled) return new Values(kit, pipeline, home, line + above, watching, compiled);
          }
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          refusals.push(error);
        }
      }
    }
    throw refusals.find((error) => !/not compiled/.test(String(error))) ?? refusals[0];
  }

  private constructor(
    readonly kit: Kit,
    readonly pipeline: Pipeline,
    readonly home: Home,
    readonly line: number,
    readonly watching: Watching,
    readonly compiled: UserPass,
  ) {
    this.shape = shapeOf(watching.type)!;
  }

  /** That of the pass that it is in. */
  get size() {
    return this.pipeline.sizeFor(this.home.step.name);
  }

  /** Whether it may be painted as it is worked out, with no texture between. That is all a light shader can afford. */
  get isPaintable() {
    const { name, source } = this.home.step;
    return name === "image" && !source.vertex;
  }

  /** A draw for the pipeline's latest step. `uniforms` are those of code/watching.ts. */
  work(surface: Surface, uniforms: Record<string, unknown>) {
    return this.pipeline.rerun(this.home.step, this.compiled, surface, {
      values: uniforms,
      background: [NEVER, 0, 0, 1],
    });
  }

  /** Bring all of `target` up to date. `column` is a matrix's. */
  async draw(signal: AbortSignal, column = 0) {
    const { kit, pipeline } = this;
    this.target = kit.resized(this.target, this.size, (size) => kit.createTarget(size, { format: "rgba32f" }));
    await pipeline.gpu.guard.run(this.work(this.target, { inspector_column: column }), signal);
  }

  /** The same for a few rows, and the one above each. GPUs shade two at a time anyway. */
  drawRows(rows: number[], column: number) {
    const work = this.work(this.target!, { inspector_column: column });
    for (const y of rows) work.draw({ x: 0, y, width: this.target!.width, height: 2 });
  }

  /** Every component, bottom row first, with NaN where the line never ran. A matrix goes column by column. */
  async read(signal: AbortSignal) {
    const { rows, columns } = this.shape;
    const { width, height } = this.size;
    const numbers = new Float32Array(width * height * rows * columns);
    for (let column = 0; column < columns; column++) {
      await this.draw(signal, column);
      const pixels = await this.pipeline.gpu.read(this.target!);
      for (let from = 0, to = column * rows; from < pixels.length; from += 4, to += rows * columns) {
        for (let row = 0; row < rows; row++) numbers[to + row] = pixels[from] === NEVER ? NaN : pixels[from + row];
      }
    }
    return { bytes: numbers, shape: [height, width, rows * columns], dtype: "<f4" };
  }

  dispose() {
    this.compiled.pass.dispose();
    this.target?.dispose();
  }
}
