// The values of a shader's uniforms, and the controls that move them. See widgets/shader/uniforms.py.

import { Color, LinearSRGBColorSpace } from "three";
import { hexComponents, type Uniform, type UniformValue } from "../../glsl/uniforms";
import type { Model } from "../../platform/host";
import { State } from "../../runtime/state";
import type { Control } from "../../ui/controls";

/** A slider has at least this many notches. */
const NOTCHES = 200;

interface Traits {
  /** The trait of each uniform that Python knows of, and the values of those typed here that it does not yet. */
  _names: Record<string, string | undefined>;
  _typed: Record<string, UniformValue | undefined>;
  [trait: string]: unknown;
}

const toHex = (color: number[]) => `#${new Color().fromArray(color).getHexString(LinearSRGBColorSpace)}`;
const shapeOf = (value: unknown) => String([value].flat().map((part) => typeof part));

export class Uniforms {
  readonly state: State<Traits>;
  #declared = new Map<string, Uniform>();
  /** Uniforms that broken code no longer declares keep their values, for the last good shader. */
  #known: Record<string, UniformValue> = {};

  constructor(model: Model, signal: AbortSignal) {
    this.state = new State(model, signal);
  }

  /** `typed`: the code was edited here, so Python may not be there to follow a change of default. */
  declare(uniforms: Map<string, Uniform>, typed = false) {
    const unmoved = [...this.#declared.values()].filter((old) => String(this.#read(old)) === String(old.default));
    this.#declared = uniforms;
    for (const { name, default: old } of typed ? unmoved : []) {
      const uniform = uniforms.get(name);
      if (uniform && String(uniform.default) !== String(old)) this.#write(uniform, uniform.default);
    }
  }

  /** By GLSL name. */
  get values() {
    for (const [name, uniform] of this.#declared) {
      if (uniform.isFilled && !this.state.values._names[name]) delete this.#known[name];
      else this.#known[name] = this.#read(uniform);
    }
    return { ...this.#known };
  }

  #read({ name, default: fallback }: Uniform) {
    const { values } = this.state;
    const trait = values._names[name];
    const value = (trait ? values[trait] : values._typed[name]) as UniformValue;
    return shapeOf(value) === shapeOf(fallback) ? value : fallback;
  }

  #write({ name }: Uniform, value: UniformValue) {
    const { _names: names, _typed: typed } = this.state.values;
    this.state.set(names[name] ? { [names[name]]: value } : { _typed: { ...typed, [name]: value } });
  }

  get controls() {
    return [...this.#declared.values()].flatMap((uniform) => this.#controlsOf(uniform));
  }

  #controlsOf(uniform: Uniform): Control[] {
    const { name, type, kind, control, low: min, high: max } = uniform;
    const help = [`${type} ${name}`, uniform.help].filter(Boolean).join(": ");
    const parts = () => [this.#read(uniform)].flat() as number[];
    const write = (at: number, ...values: unknown[]) => {
      const merged = parts().toSpliced(at, values.length, ...(values as number[]));
      this.#write(uniform, Array.isArray(uniform.default) ? merged : merged[0]);
    };
    const whole = kind !== "float";
    const step = whole
      ? Math.max(1, Math.round(uniform.step ?? 1))
      : (uniform.step ?? Number(`1e${Math.floor(Math.log10((max - min) / NOTCHES))}`));
    const limit = whole ? 2 ** 31 - 1 : 3e38;
    const slider = { kind: "slider", min, max, step, whole, low: kind === "uint" ? 0 : -limit, high: limit } as const;
    const component = (at: number, label: string): Control => ({
      ...(kind === "bool" ? { kind: "checkbox" } : slider),
      ...{ label, help, read: () => parts()[at], write: (value: unknown) => write(at, value) },
    });
    if (control === "color") {
      const access = { read: () => toHex(parts()), write: (hex: unknown) => write(0, ...hexComponents(String(hex))) };
      return [{ kind: "color", label: name, help, ...access }, ...(type === "vec4" ? [component(3, `${name}.a`)] : [])];
    }
    if (!control) return [];
    return Array.isArray(uniform.default)
      ? uniform.default.map((_, at) => component(at, `${name}.${"xyzw"[at]}`))
      : [component(0, name)];
  }
}
