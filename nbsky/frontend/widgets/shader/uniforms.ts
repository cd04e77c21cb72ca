// The values of a shader's uniforms, and the controls that move them. See widgets/shader/uniforms.py.

import { Color, LinearSRGBColorSpace } from "three";
import { hexComponents, type Uniform, type UniformValue } from "../../glsl/uniforms";
import type { Model } from "../../platform/host";
import { State } from "../../runtime/state";
import type { Control } from "../../ui/controls";

/** A slider has at least this many notches. */
const NOTCHES = 200;
/** With more controls than this for structs and arrays, a menu chooses whose show. A longer array has none. */
const [MAX_MEMBERS, MAX_ELEMENTS] = [12, 16];

interface Traits {
  /** The trait of each uniform that Python knows of, and the values of those typed here that it does not yet. */
  _names: Record<string, string | undefined>;
  _typed: Record<string, UniformValue | undefined>;
  /** Those that Python has given a value. */
  _assigned: string[];
  [trait: string]: unknown;
}

const toHex = (color: number[]) => `#${new Color().fromArray(color).getHexString(LinearSRGBColorSpace)}`;
const shapeOf = (value: unknown) => String([value].flat().map((part) => typeof part));

export class Uniforms {
  readonly state: State<Traits>;
  #declared = new Map<string, Uniform>();
  /** Uniforms that broken code no longer declares keep their values, for the last good shader. */
  #known: Record<string, UniformValue> = {};
  #showsArrays = false;
  #chosen = "";

  constructor(model: Model, signal: AbortSignal) {
    this.state = new State(model, signal);
  }

  /** `typed`: the code was edited here, so Python may not be there to follow a change of default. */
  declare(uniforms: Map<string, Uniform>, typed = false, showsArrays = false) {
    this.#showsArrays = showsArrays;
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

  isUnset(name: string) {
    const uniform = this.#declared.get(name);
    return (
      uniform && !this.state.values._assigned.includes(name) && String(this.#read(uniform)) === String(uniform.default)
    );
  }

  #write({ name }: Uniform, value: UniformValue) {
    const { _names: names, _typed: typed } = this.state.values;
    this.state.set(names[name] ? { [names[name]]: value } : { _typed: { ...typed, [name]: value } });
  }

  get controls(): Control[] {
    const groups = new Map<string, Control[]>([["", []]]);
    for (const uniform of this.#declared.values()) {
      for (const [each, first] of this.#elementsOf(uniform)) {
        const [group = ""] = /^\w+(\[\d+]|(?=\.))/.exec(each.name) ?? [];
        groups.set(group, [...(groups.get(group) ?? []), ...this.#controlsOf(each, uniform, first)]);
      }
    }
    const options = [...groups.keys()].filter((group) => group && groups.get(group)!.length);
    const members = options.flatMap((group) => groups.get(group)!);
    if (members.length <= MAX_MEMBERS || options.length < 2) return [...groups.get("")!, ...members];
    const read = () => (options.includes(this.#chosen) ? this.#chosen : options[0]);
    const write = (group: unknown) => {
      this.#chosen = String(group);
      this.state.changed.call({}, "here");
    };
    const menu = { kind: "menu", label: "adjust", help: "Whose controls are shown", options, read, write } as const;
    return [
      ...groups.get("")!,
      menu,
      ...groups.get(read())!.map((each) => ({ ...each, label: each.label.replace(`${read()}.`, "") })),
    ];
  }

  /** A short array as its elements, each with the place of its first number. Anything else as itself. */
  #elementsOf(uniform: Uniform): [Uniform, number][] {
    const [, type, size = 1, length] = /^(float|u?int|[iu]?vec(\d))\[(\d+)]/.exec(uniform.type) ?? [];
    if (!this.#showsArrays || !(Number(length) <= MAX_ELEMENTS)) return [[uniform, 0]];
    const control = /colou?r/i.test(uniform.name) && Number(size) > 2 && uniform.high <= 2 ? "color" : "slider";
    return Array.from({ length: Number(length) }, (_, at) => [
      { ...uniform, name: `${uniform.name}[${at}]`, type, control },
      at * Number(size),
    ]);
  }

  /** `uniform` is `owner`, or one of its elements, which starts at its number `first`. */
  #controlsOf(uniform: Uniform, owner: Uniform, first: number): Control[] {
    const { name, type, kind, control, low: min, high: max } = uniform;
    const help = [`${type} ${name}`, uniform.help].filter(Boolean).join(": ");
    const all = () => [this.#read(owner)].flat() as number[];
    const parts = () => all().slice(first);
    const write = (at: number, ...values: unknown[]) => {
      const merged = all().toSpliced(first + at, values.length, ...(values as number[]));
      this.#write(owner, Array.isArray(owner.default) ? merged : merged[0]);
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
    const axes = [..."xyzw".slice(0, Number(type.at(-1)) || 0)];
    return axes.length ? axes.map((axis, at) => component(at, `${name}.${axis}`)) : [component(0, name)];
  }
}
