// The type of an expression, with desktop GLSL's implicit conversions. Code that GLSL ES accepts has none.

import type { Expression } from "./syntax";

export type Scalar = "float" | "int" | "uint" | "bool";

/** A scalar or a vector has one column. */
export interface Shape {
  scalar: Scalar;
  rows: number;
  columns: number;
}

/** What the code around an expression declares. */
export interface Names {
  structs: Map<string, Map<string, string>>;
  variable(name: Expression): string;
  /** Undefined for a function that is not the user's. */
  result(name: string, types: string[]): string | undefined;
}

const SCALARS: Record<string, Scalar> = { "": "float", i: "int", u: "uint", b: "bool" };

/** Undefined for what is not made of numbers alone: a struct, an array, a sampler. */
export function shapeOf(type: string): Shape | undefined {
  const [, scalar, prefix, size, columns, rows = columns] =
    /^(?:(float|u?int|bool)|([biu]?)vec([234])|mat([234])(?:x([234]))?)$/.exec(type) ?? [];
  if (!(scalar ?? size ?? columns)) return undefined;
  return { scalar: (scalar as Scalar) ?? SCALARS[prefix ?? ""], rows: +(size ?? rows ?? 1), columns: +(columns ?? 1) };
}

export function typeNamed(scalar: Scalar, rows: number, columns = 1) {
  if (columns > 1) return rows === columns ? `mat${rows}` : `mat${columns}x${rows}`;
  return rows === 1 ? scalar : `${scalar === "float" ? "" : scalar[0]}vec${rows}`;
}

const sizeOf = (type: string) => (shapeOf(type)?.rows ?? 0) * (shapeOf(type)?.columns ?? 0);
const RANKS: Scalar[] = ["int", "uint", "float"];

/** Whether the one kind of number becomes the other by itself. */
export const promotes = (from: Scalar, to: Scalar) => from !== "bool" && RANKS.indexOf(from) < RANKS.indexOf(to);

/** The kind of number that all of these types' become when they meet. */
export const commonScalar = (types: string[]) =>
  RANKS.findLast((scalar) => types.some((type) => shapeOf(type)?.scalar === scalar));

function widest(types: string[], scalar = commonScalar(types)) {
  const type = types.reduce((best, each) => (sizeOf(each) > sizeOf(best) ? each : best), "");
  const shape = shapeOf(type);
  return shape && scalar && promotes(shape.scalar, scalar) ? typeNamed(scalar, shape.rows) : type;
}

const plain = (type: string) => type.replace(/^mat(\d)x\1/, "mat$1");

/** How many of some arguments must be converted to fit these parameters. Infinity if they cannot be. */
export function conversionsFor(given: string[], wanted: string[]) {
  const cost = (type: string, at: number) => {
    const [a, b] = [type, wanted[at]].map(shapeOf);
    if (plain(type) === plain(wanted[at])) return 0;
    return a && b && a.rows === b.rows && a.columns === b.columns && promotes(a.scalar, b.scalar) ? 1 : Infinity;
  };
  return given.length === wanted.length ? given.reduce((sum, type, at) => sum + cost(type, at), 0) : Infinity;
}

/** The kind of number that a built-in function wants for each argument, where it may convert one. */
export function argumentScalars(name: string, types: string[]): (Scalar | undefined)[] {
  if (/^(abs|sign|min|max|clamp|(less|greater)Than(Equal)?|equal|notEqual)$/.test(name))
    return types.map(() => commonScalar(types));
  if (/^(texelFetch|textureSize|intBits|any$|all$|not$)/.test(name)) return [];
  if (/^(uintBits|unpack)/.test(name)) return ["uint"];
  const offset = name.endsWith("Offset") ? 2 + Number(name.includes("Lod")) + 2 * Number(name.includes("Grad")) : -1;
  return types.map((_, at) => (at === offset ? undefined : "float"));
}

/** The built-in functions whose result is not like their widest argument. `a` and `b` are the first two's shapes. */
const RESULTS: [RegExp, (a: Shape, b: Shape, first: string) => string][] = [
  [/^(length|distance|dot|determinant)$/, () => "float"],
  [/^(any|all)$/, () => "bool"],
  [/^((less|greater)Than(Equal)?|equal|notEqual|isnan|isinf)$/, (a) => typeNamed("bool", a.rows)],
  [/^floatBitsToInt$/, (a) => typeNamed("int", a.rows)],
  [/^floatBitsToUint$/, (a) => typeNamed("uint", a.rows)],
  [/^u?intBitsToFloat$/, (a) => typeNamed("float", a.rows)],
  [/^pack/, () => "uint"],
  [/^unpack/, () => "vec2"],
  [/^transpose$/, (a) => typeNamed("float", a.columns, a.rows)],
  [/^outerProduct$/, (a, b) => typeNamed("float", a.rows, b.rows)],
  [/^textureSize$/, (_, __, sampler) => (/3D|Array/.test(sampler) ? "ivec3" : "ivec2")],
  [/^tex(ture|el)/, (_, __, sampler) => (/Shadow/.test(sampler) ? "float" : `${/^[iu]?/.exec(sampler)}vec4`)],
];

function ofLiteral(text: string) {
  if (text === "true" || text === "false") return "bool";
  return /u$/i.test(text) ? "uint" : /^(0x|\d+$)/i.test(text) ? "int" : "float";
}

function ofBinary(operator: string, left: string, right: string) {
  if (operator === ",") return right;
  if (/^([<>]=?|[=!]=|&&|\|\||\^\^)$/.test(operator)) return "bool";
  const [a, b] = [left, right].map(shapeOf);
  if (operator === "<<" || operator === ">>") return left;
  if (operator !== "*" || !a || !b || a.rows === 1 || b.rows === 1) return widest([left, right]);
  if (a.columns > 1) return typeNamed("float", a.rows, b.columns);
  return b.columns > 1 ? typeNamed("float", b.columns) : widest([left, right]);
}

/** "" where the expression makes no sense: the compiler says why. */
export function typeOf(node: Expression, names: Names): string {
  const { kind, text } = node;
  const types = node.parts.map((part) => typeOf(part, names));
  const [a, b] = types.map(shapeOf);
  switch (kind) {
    case "name":
      return names.variable(node);
    case "literal":
      return ofLiteral(text);
    case "field":
      if (types[0].endsWith("[]")) return "int";
      return a ? typeNamed(a.scalar, text.length) : (names.structs.get(types[0])?.get(text) ?? "");
    case "index":
      return a ? typeNamed(a.scalar, a.columns > 1 ? a.rows : 1) : types[0].slice(0, -2);
    case "binary":
      return ofBinary(text, types[0], types[1]);
    case "choice":
      return widest(types.slice(1)) || types[1];
    case "call": {
      if (shapeOf(text) || names.structs.has(text) || text.endsWith("[]")) return text;
      const rule = RESULTS.find(([pattern]) => pattern.test(text))?.[1];
      const unknown = { scalar: "float", rows: 1, columns: 1 } as const;
      return (
        names.result(text, types) ??
        rule?.(a ?? unknown, b ?? unknown, types[0] ?? "") ??
        widest(types, argumentScalars(text, types)[0])
      );
    }
    default:
      return types[0];
  }
}

/** Code for a scalar or a vector, and its type. */
export interface Leaf {
  code: string;
  type: string;
}

/** A value in pieces that each fit a pixel: a matrix's columns, a struct's fields. Arrays and samplers have none. */
export function leavesOf(code: string, type: string, structs: Names["structs"]): Leaf[] {
  const shape = shapeOf(type);
  if (!shape) return [...(structs.get(type) ?? [])].flatMap(([name, own]) => leavesOf(`${code}.${name}`, own, structs));
  if (shape.columns === 1) return [{ code, type }];
  return Array.from({ length: shape.columns }, (_, at) => ({ code: `${code}[${at}]`, type: `vec${shape.rows}` }));
}

export const asVec4 = ({ code, type }: Leaf) => `vec4(${code}${", 0.0".repeat(4 - shapeOf(type)!.rows)})`;
