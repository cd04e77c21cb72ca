// A user's shader on the GPU: its passes and its buffers. It has no clock, no input and no page.
// Shader, Reveal and Exercise all run their code here, and so behind the guard against slow shaders.

import { ShaderChunk, type WebGLRenderTarget } from "three";
import type { Assets } from "../assets/assets";
import { SoundFeed } from "../assets/sound";
import { CUBE, CUBE_SIDE } from "../glsl/builtins";
import { distinct, type ShaderError, stageLabel } from "../glsl/errors";
import { DOUBTED, INFINITY } from "../glsl/portable-library";
import { LAST_FRAME, Program, type ProgramPass, type Texts } from "../glsl/program";
import type { Includes } from "../glsl/unit";
import { type Gpu, type Rect, type Size, sizeOf, type Surface } from "../gpu/gpu";
import type { Draw } from "../gpu/guard";
import { STEP } from "../platform/numbers";
import { Buffer } from "./buffer";
import { type Binding, Channels, moves } from "./channels";
import { CubeBuffer } from "./cube-buffer";
import { builtins, CLOCK_UNIFORMS, clockAt, HOVER_UNIFORMS, type Inputs } from "./inputs";
import { MESH_KIT, type MeshDrawer, type MeshView, type Textbook } from "./mesh";
import { shaderTrack } from "./sound-pass";
import { UserPass } from "./user-pass";

export interface Code {
  texts: Texts;
  /** By text, then by sampler. */
  channels?: Record<string, Record<string, Binding> | undefined>;
  includes?: Includes;
  /** In an exercise, the name of the student's text. All of the code then means the same on every GPU. */
  marked?: string;
  /** By name. See widgets/shader/buffers.py. */
  buffers?: Record<string, { size: Size | null; initial: string | null; steps: number } | undefined>;
  /** If the image is one piece of a larger one: its corner, and the size of the whole. */
  tile?: Rect | null;
  /** For code on a mesh, or in desktop GLSL. */
  textbook?: Textbook;
}

export interface Step {
  name: string;
  source: ProgramPass;
  compiled: UserPass;
  samplers: Record<string, Binding>;
  /** The bindings that it really reads, and whether one of those is from the frame before. */
  reads: Binding[];
  remembers: boolean;
}

/** What may differ in one draw of a step. `background` is for the pixels that a mesh does not cover. */
export interface Drawing {
  area?: Rect;
  face?: number;
  /** What the code is told of the size, if not the surface's. */
  size?: Size;
  inputs?: Inputs;
  values?: Record<string, unknown>;
  background?: number[];
}

/** A mesh may include three.js's chunks, and the one that older tutorials end with. */
export const programOf = ({ texts, includes, textbook }: Code) =>
  new Program(
    texts,
    { ...includes, chunks: "vertex" in texts ? { ...ShaderChunk, encodings_fragment: "" } : {} },
    textbook,
  );

/** For a piece of some size: see TILE in glsl/assemble.ts, and `flatVertex`. */
function placing({ x, y, ...whole }: Rect, { width, height }: Size) {
  const middle = [(2 * x + width) / whole.width - 1, (2 * y + height) / whole.height - 1];
  return { tile_corner: [x, y], tile_place: [...middle, width / whole.width, height / whole.height] };
}

const FACE = { width: CUBE_SIDE, height: CUBE_SIDE };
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
  /** The inspector's program. A value may follow the clock or the pointer, though the picture does not. */
  inspected?: UserPass;
  /** The number of an undefined case that is to give another result than its one meaning. See glsl/portable-library.ts. */
  doubted = 0;
  /** The image is last. */
  steps: Step[] = [];
  #sound?: Step;
  #settings: Pick<Code, "buffers" | "tile"> = {};
  #initials = new Map<string, { value?: WebGLRenderTarget; settled: boolean }>();
  #defaults: Record<string, unknown> = {};
  #loaded?: string;
  #disposed = false;
  #meshes?: MeshDrawer;

  constructor(readonly gpu: Gpu) {
    this.channels = new Channels(gpu, this.buffers);
  }

  /** Whether some code has compiled. Until then there is nothing to step or draw. */
  get ready() {
    return this.steps.length > 0;
  }

  get hasFeedback() {
    return this.steps.some(({ remembers }) => remembers);
  }

  get readsClock() {
    return this.uses(...CLOCK_UNIFORMS);
  }

  /** Whether the picture can change while its inputs stand still. */
  get animated() {
    return this.hasFeedback || this.readsClock || this.plays;
  }

  /** Whether it has a video, a sound or a device. */
  get plays() {
    return Boolean(this.#sound) || this.#bindings.some(moves);
  }

  get #bindings() {
    return [...this.steps, this.#sound ?? []].flat().flatMap(({ samplers }) => Object.values(samplers));
  }

  /** The numbers of the undefined cases that may arise in the text that is marked. */
  get undefinedCases() {
    return this.steps.flatMap(({ compiled }) => compiled.undefinedCases);
  }

  get readsKeys() {
    return this.#reads.some(({ kind }) => kind === "keyboard");
  }

  get readsPicture() {
    return this.#reads.some(({ kind }) => kind === "picture");
  }

  get #reads() {
    return this.steps.flatMap(({ reads }) => reads);
  }

  /** Whether some pass reads one of these uniforms. */
  uses(...names: string[]) {
    return this.steps.some(({ compiled }) => compiled.uses(...names)) || Boolean(this.inspected?.uses(...names));
  }

  /** In words, the samplers that are read and have been given nothing. */
  get emptyChannels() {
    return this.steps.flatMap(({ source, compiled, samplers }) => {
      const empty = compiled.samplers
        .filter((name) => !samplers[name] && !(source.vertex && this.#meshes?.feeds(name)))
        .sort();
      return empty.length ? `${stageLabel(source.text)} reads ${empty.join(" and ")}` : [];
    });
  }

  /** In words, the attributes that the vertex shader reads and nothing feeds. */
  unfed(mesh?: MeshView) {
    const { source } = this.steps.at(-1) ?? {};
    return (mesh && source?.vertex && this.#meshes?.unfed(source, mesh)) || [];
  }

  /** Compile code and, if it has no errors, run it from now on. Returns false if it is the code of the last call. */
  async load(code: Code) {
    const key = JSON.stringify(code);
    if (key === this.#loaded) return false;
    const program = programOf(code);
    const own = Object.entries(program.ownBuffers).map(([sampler, ref]) => [sampler, { ...OWN_BUFFER, ref }]);
    const steps: Step[] = [];
    const errors: ShaderError[] = [];
    const running = [...this.steps, this.#sound ?? []].flat();
    program.passes.at(-1)!.isTile = Boolean(code.tile);
    for (const [index, pass] of [...program.passes, program.sound ?? []].flat().entries()) {
      const samplers: Step["samplers"] = { ...Object.fromEntries(own), ...code.channels?.[pass.text] };
      const previous = running.find(({ name }) => name === pass.name)?.compiled;
      const compiled = await UserPass.compile(this.gpu, program, pass, { samplers, previous, marked: code.marked });
      if (!(compiled instanceof UserPass)) {
        // An error in code that passes share is reported as the image's.
        errors.splice(pass.name === "image" ? 0 : errors.length, 0, ...compiled);
        continue;
      }
      const isRead = (name: string) => compiled.uses(name, name.replace("Channel", "Ch"));
      const reads = Object.keys(samplers).flatMap((name) => (isRead(name) ? samplers[name] : []));
      const later = program.passes.slice(index).map(({ name }) => name);
      const remembers = reads.some(({ ref }) => later.includes(ref!));
      steps.push({ name: pass.name, source: pass, compiled, samplers, reads, remembers });
    }
    const [kept, dropped] = errors.length || this.#disposed ? [running, steps] : [steps, running];
    for (const { compiled } of dropped) if (!kept.some((step) => step.compiled === compiled)) compiled.pass.dispose();
    if (kept === steps) this.#install(steps, program, code);
    this.#loaded = key;
    this.errors = distinct(errors);
    return true;
  }

  /** Buffers of the same name keep their contents. */
  #install(steps: Step[], { uniforms, sound }: Program, { buffers, tile, textbook }: Code) {
    this.#meshes ??= textbook?.meshDrawer(MESH_KIT, this.gpu);
    this.#sound = sound && steps.pop();
    this.#settings = { buffers, tile };
    const old = new Map(this.buffers);
    this.buffers.clear();
    // The last frame is as the screen had it, and such code counts on being clamped and rounded.
    const create = (name: string) =>
      name === CUBE ? new CubeBuffer(this.gpu) : new Buffer(this.gpu, name === LAST_FRAME ? "rgba8" : "rgba32f");
    for (const { name } of steps.slice(0, -1)) this.buffers.set(name, old.get(name) ?? create(name));
    for (const [name, buffer] of old) if (!this.buffers.has(name)) buffer.dispose();
    this.steps = steps;
    this.#defaults = Object.fromEntries(
      [...uniforms].map(([name, uniform]) => [name, uniform.isFilled ? undefined : uniform.default]),
    );
  }

  /** Size the buffers, and ask for the channels' pictures and skies. */
  prepare(size: Size, assets: Assets, uniforms?: Inputs["uniforms"]) {
    this.resize(size);
    this.#initials.clear();
    for (const [name, settings] of Object.entries(this.#settings.buffers ?? {})) {
      if (settings?.initial) this.#initials.set(name, assets.picture(settings.initial, { filter: "nearest" }));
    }
    const { present, settled } = this.channels.prepare(this.#bindings, assets, this.#soundFeed(assets, uniforms));
    const canStart = [...this.#initials.values()].every((initial) => initial.settled);
    return { present: present && canStart, settled: settled && canStart };
  }

  /** It is another sound as soon as its code, or a uniform that it reads, is another. */
  #soundFeed(assets: Assets, given?: Inputs["uniforms"]) {
    const step = this.#sound;
    if (!step) return undefined;
    const read = Object.entries({ ...this.#defaults, ...given }).filter(([name]) => step.compiled.uses(name));
    const inputs = { ...clockAt(0, STEP, 0), mouse: [0, 0, 0, 0], uniforms: Object.fromEntries(read) };
    const draw = (target: WebGLRenderTarget, first: number) =>
      this.#draw(step, target, { inputs, values: { sound_start: first } });
    const key = JSON.stringify([step.compiled.pass.material.id, read]);
    return assets.own(key, () => new SoundFeed(shaderTrack(this.gpu, draw), assets.senses, false));
  }

  /** Changes with whatever its buffers start from, so that they must start again. */
  get beginning() {
    return JSON.stringify([...this.buffers.keys()].map((name) => [name, this.#settings.buffers?.[name]?.initial]));
  }

  resize(size: Size) {
    this.size = size;
    for (const [name, buffer] of this.buffers) {
      const firstReading = this.#reads.find(({ ref, flip }) => ref === name && !flip);
      buffer.reshape(this.sizeFor(name), firstReading);
    }
  }

  /** That of a pass: a buffer may have its own. */
  sizeFor(pass: string) {
    return this.#settings.buffers?.[pass]?.size ?? this.size;
  }

  /** Set every buffer to zero, or to what it starts from. */
  reset() {
    for (const [name, buffer] of this.buffers) buffer.clear(this.#initials.get(name)?.value);
  }

  /** Run each buffer for a frame. `again` redoes the present frame, and so leaves buffers with feedback alone. */
  async step(inputs: Inputs, signal: AbortSignal, again = false) {
    const uniforms = { ...this.#defaults, ...inputs.uniforms };
    for (const { compiled } of this.steps) compiled.noteUniforms(uniforms);
    if (inputs.pace) this.channels.cue(inputs.time, inputs.pace === "running");
    else await this.channels.reach(inputs.time, signal);
    this.inputs = inputs;
    for (const step of this.steps.slice(0, -1).filter(({ remembers }) => !(again && remembers))) {
      const buffer = this.buffers.get(step.name)!;
      const isCube = buffer instanceof CubeBuffer;
      if (isCube && !(await this.#drawCube(step, buffer, again, signal))) continue;
      for (let left = again ? 1 : (this.#settings.buffers?.[step.name]?.steps ?? 1); left > 0; left--) {
        if (!isCube) await this.gpu.guard.run(this.#draw(step, again ? buffer.pair.read : buffer.pair.write), signal);
        if (again) buffer.changed();
        else buffer.swap();
      }
    }
  }

  /** Six million pixels are drawn again only if they may have changed. Returns whether they were. */
  async #drawCube(step: Step, buffer: CubeBuffer, again: boolean, signal: AbortSignal) {
    const { compiled, reads } = step;
    const isSteady =
      !compiled.uses(...CLOCK_UNIFORMS, ...HOVER_UNIFORMS, "iMouse") &&
      reads.every(({ kind }) => kind === "sky" || kind === "picture" || kind === "volume");
    const signature = JSON.stringify([compiled.pass.material.id, this.inputs!.uniforms, this.channels.version]);
    if (isSteady && buffer.drawnWith === signature) return false;
    buffer.drawnWith = undefined;
    const cube = buffer.cubes[Number(!again)];
    for (let face = 0; face < 6; face++) {
      cube.texture.mipmapsAutoUpdate = face === 5;
      await this.gpu.guard.run(this.#draw(step, cube, { face }), signal);
    }
    buffer.drawnWith = signature;
    return true;
  }

  /** The image of the latest step, as work for the guard. The surface may have another size than the buffers. */
  image(surface: Surface, area?: Rect) {
    return this.#draw(this.steps.at(-1)!, surface, { area });
  }

  /** Draw the image of the latest step, however slow it is. Pixels that it discards are black. */
  async render(target: WebGLRenderTarget, signal: AbortSignal, area?: Rect) {
    this.gpu.clear(target, [0, 0, 0, 1], { scissor: area });
    if (this.ready) await this.gpu.guard.run(this.image(target, area), signal);
  }

  /** Run a step once more on the inputs that it last had, with other code and onto another surface. */
  rerun(step: Step, compiled: UserPass, surface: Surface, drawing: Drawing): Draw {
    const work = this.#draw({ ...step, compiled }, surface, drawing);
    // Its own buffer and the later ones have moved on since.
    const later = [...this.buffers.values()].slice(this.steps.findIndex(({ name }) => name === step.name));
    const draw = (scissor: Rect) => {
      for (const buffer of later) buffer.exchange();
      work.draw(scissor);
      for (const buffer of later) buffer.exchange();
    };
    return { ...work, draw };
  }

  #draw(
    step: Step,
    surface: Surface,
    { area, face, size = surface, inputs: own, values, background }: Drawing = {},
  ): Draw {
    const { name, source, compiled, samplers } = step;
    const draw = (scissor: Rect) => {
      const inputs = own ?? this.inputs!;
      const { tile } = this.#settings;
      const given = name === CUBE ? builtins(inputs, FACE, FACE) : builtins(inputs, tile ?? size, this.size);
      const channels = this.channels.values(samplers, compiled.filters, inputs.keys);
      const [uniforms, mesh] = [{ ...this.#defaults, ...inputs.uniforms }, source.vertex && inputs.mesh];
      const all = {
        ...uniforms,
        ...(mesh && this.#meshes!.aim(source, mesh, surface, uniforms)),
        ...given,
        ...channels,
        cube_face: face ?? -1,
        ...(tile && placing(tile, size)),
        ...values,
      };
      const passWith = (textures = {}) =>
        compiled.with({ ...textures, ...all }).set({ [DOUBTED]: this.doubted, [INFINITY]: Infinity });
      if (mesh) this.#meshes!.draw(passWith, source, mesh, surface, scissor, background);
      else if (!source.vertex) passWith().draw(surface, { scissor, face });
    };
    return { cost: compiled.cost, area: area ?? { x: 0, y: 0, ...sizeOf(surface) }, draw };
  }

  dispose() {
    this.#disposed = true;
    for (const { compiled } of [...this.steps.splice(0), this.#sound ?? []].flat()) compiled.pass.dispose();
    for (const buffer of this.buffers.values()) buffer.dispose();
    this.buffers.clear();
    this.channels.dispose();
    this.#meshes?.dispose();
  }
}
