// A user's shader on the GPU: its passes and its buffers. It has no clock, no input and no page.
// Shader, Reveal and Exercise all run their code here, and so behind the guard against slow shaders.

import type { WebGLRenderTarget } from "three";
import type { Assets } from "../assets/assets";
import { distinct, type ShaderError } from "../glsl/errors";
import { Program, type Texts } from "../glsl/program";
import { type Gpu, type Rect, type Size, sizeOf, type Surface } from "../gpu/gpu";
import type { Draw } from "../gpu/guard";
import { Buffer } from "./buffer";
import { type Binding, Channels } from "./channels";
import { builtins, CLOCK_UNIFORMS, type Inputs } from "./inputs";
import { UserPass } from "./user-pass";

export interface Code {
  texts: Texts;
  /** By text, then by sampler. */
  channels?: Record<string, Record<string, Binding> | undefined>;
}

interface Step {
  name: string;
  compiled: UserPass;
  samplers: Record<string, Binding>;
  /** The bindings that it really reads, and whether one of those is from the frame before. */
  reads: Binding[];
  remembers: boolean;
}

const OWN_BUFFER = { kind: "buffer", filter: "nearest", wrap: "clamp", flip: false } as const;

export class Pipeline {
  /** Of the code that was loaded last. After an error, the last good code stays. */
  errors: ShaderError[] = [];
  /** In the order that they run. */
  readonly buffers = new Map<string, Buffer>();
  readonly channels: Channels;
  size: Size = { width: 1, height: 1 };
  /** Those of the latest step. */
  inputs?: Inputs;
  /** The image is last. */
  #steps: Step[] = [];
  #defaults: Record<string, unknown> = {};
  #loaded?: string;
  #disposed = false;

  constructor(readonly gpu: Gpu) {
    this.channels = new Channels(gpu, this.buffers);
  }

  /** Whether some code has compiled. Until then there is nothing to step or draw. */
  get ready() {
    return this.#steps.length > 0;
  }

  get hasFeedback() {
    return this.#steps.some(({ remembers }) => remembers);
  }

  get readsClock() {
    return this.uses(...CLOCK_UNIFORMS);
  }

  /** Whether the picture can change while its inputs stand still. */
  get animated() {
    return this.hasFeedback || this.readsClock;
  }

  get readsKeys() {
    return this.#reads.some(({ kind }) => kind === "keyboard");
  }

  get #reads() {
    return this.#steps.flatMap(({ reads }) => reads);
  }

  /** Whether some pass reads one of these uniforms. */
  uses(...names: string[]) {
    return this.#steps.some(({ compiled }) => names.some((name) => compiled.uses(name)));
  }

  /** Compile code and, if it has no errors, run it from now on. Returns false if it is the code of the last call. */
  async load(code: Code) {
    const key = JSON.stringify(code);
    if (key === this.#loaded) return false;
    const program = new Program(code.texts);
    const own = Object.entries(program.ownBuffers).map(([sampler, ref]) => [sampler, { ...OWN_BUFFER, ref }]);
    const steps: Step[] = [];
    const errors: ShaderError[] = [];
    for (const [index, pass] of program.passes.entries()) {
      const samplers: Step["samplers"] = { ...Object.fromEntries(own), ...code.channels?.[pass.text] };
      const previous = this.#steps.find(({ name }) => name === pass.name)?.compiled;
      const compiled = await UserPass.compile(this.gpu, program.texts, pass, samplers, previous);
      if (!(compiled instanceof UserPass)) {
        // An error in code that passes share is reported as the image's.
        errors.splice(pass.name === "image" ? 0 : errors.length, 0, ...compiled);
        continue;
      }
      const isRead = (name: string) => compiled.uses(name) || compiled.uses(name.replace("Channel", "Ch"));
      const reads = Object.keys(samplers).flatMap((name) => (isRead(name) ? samplers[name] : []));
      const later = program.passes.slice(index).map(({ name }) => name);
      const remembers = reads.some(({ kind, ref }) => kind === "buffer" && later.includes(ref!));
      steps.push({ name: pass.name, compiled, samplers, reads, remembers });
    }
    const [kept, dropped] = errors.length || this.#disposed ? [this.#steps, steps] : [steps, this.#steps];
    for (const { compiled } of dropped) if (!kept.some((step) => step.compiled === compiled)) compiled.pass.dispose();
    if (kept === steps) this.#install(steps, program);
    this.#loaded = key;
    this.errors = distinct(errors);
    return true;
  }

  /** Buffers of the same name keep their contents. */
  #install(steps: Step[], { uniforms }: Program) {
    const old = new Map(this.buffers);
    this.buffers.clear();
    for (const { name } of steps.slice(0, -1)) this.buffers.set(name, old.get(name) ?? new Buffer(this.gpu));
    for (const [name, buffer] of old) if (!this.buffers.has(name)) buffer.dispose();
    this.#steps = steps;
    this.#defaults = Object.fromEntries([...uniforms].map(([name, uniform]) => [name, uniform.default]));
  }

  /** Size the buffers, and ask for the channels' pictures and skies. */
  prepare(size: Size, assets: Assets) {
    this.resize(size);
    const bindings = this.#steps.flatMap(({ samplers }) => Object.values(samplers));
    return this.channels.prepare(bindings, assets);
  }

  resize(size: Size) {
    this.size = size;
    for (const [name, buffer] of this.buffers) {
      const firstReading = this.#reads.find(({ kind, ref, flip }) => kind === "buffer" && ref === name && !flip);
      buffer.reshape(size, firstReading);
    }
  }

  /** Set every buffer to zero. */
  reset() {
    for (const buffer of this.buffers.values()) buffer.clear();
  }

  /** Run each buffer once. `again` redoes the present frame, and so leaves buffers with feedback alone. */
  async step(inputs: Inputs, signal: AbortSignal, again = false) {
    this.#suspect(inputs.uniforms ?? {});
    this.inputs = inputs;
    for (const step of this.#steps.slice(0, -1).filter(({ remembers }) => !(again && remembers))) {
      const buffer = this.buffers.get(step.name)!;
      await this.gpu.guard.run(this.#draw(step, again ? buffer.pair.read : buffer.pair.write), signal);
      if (again) buffer.changed();
      else buffer.swap();
    }
  }

  /** A number that has jumped may be a loop's length, and a switch may turn on another loop. */
  #suspect(uniforms: Record<string, unknown>) {
    const mayCost = ([name, value]: [string, unknown]) => {
      const before = this.inputs?.uniforms?.[name] ?? value;
      return typeof value === "boolean" ? value !== before : Number(value) > Math.max(8, 2 * Number(before));
    };
    if (Object.entries(uniforms).some(mayCost)) for (const { compiled } of this.#steps) compiled.distrust();
  }

  /** The image of the latest step, as work for the guard. The surface may have another size than the buffers. */
  image(surface: Surface, area?: Rect) {
    return this.#draw(this.#steps.at(-1)!, surface, area);
  }

  /** Draw the image of the latest step, however slow it is. Pixels that it discards are black. */
  async render(target: WebGLRenderTarget, signal: AbortSignal, area?: Rect) {
    this.gpu.clear(target, [0, 0, 0, 1], { scissor: area });
    if (this.ready) await this.gpu.guard.run(this.image(target, area), signal);
  }

  #draw({ compiled, samplers }: Step, surface: Surface, area = { x: 0, y: 0, ...sizeOf(surface) }): Draw {
    const draw = (scissor: Rect) => {
      const inputs = this.inputs!;
      const channels = this.channels.values(samplers, compiled.filters, inputs.keys);
      const values = { ...this.#defaults, ...inputs.uniforms, ...builtins(inputs, surface, this.size), ...channels };
      compiled.with(values).draw(surface, { scissor });
    };
    return { cost: compiled.cost, area, draw };
  }

  dispose() {
    this.#disposed = true;
    for (const { compiled } of this.#steps.splice(0)) compiled.pass.dispose();
    for (const buffer of this.buffers.values()) buffer.dispose();
    this.buffers.clear();
    this.channels.dispose();
  }
}
