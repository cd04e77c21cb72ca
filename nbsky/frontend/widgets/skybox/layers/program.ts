// One pass draws several layers: each adds a few lines to it, and its own uniforms.

import type { Texture } from "three";
import type { Size } from "../../../gpu/gpu";
import { RADIAN } from "../../../scene/lens";
import { type Description, rangeOf, type Tuning } from "./description";
import library from "./layers.glsl";

/** Each takes up to 70 of the 224 uniform vectors that any GPU gives a pass. */
export const LAYERS_A_PASS = 3;

/** A layer that is ready to draw. */
export interface Drawn {
  layer: Description;
  tuning: Tuning;
  source: Texture;
  colors?: Uint32Array | Texture;
  /** For a sky: whether it is light, and what to multiply it by. */
  tone?: { hdr: boolean; scale: number };
  trail?: { texture: Texture; scale: number };
}

/** Declare a uniform of the layer's, and get its name. */
type Uniform = (type: string, value: unknown) => string;

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const isWhole = (span: number[]) => span.join() === "-180,180,90,-90";
const inTurns = (span: number[]) => span.map((degrees) => degrees / 360);

/** An expression for the layer's place, and its texels a radian. */
function placeOf({ shape, span, turn, fov, size: [width, height] }: Description, uniform: Uniform): [string, number] {
  const isTurned = turn.some((part, at) => Math.abs(part - IDENTITY[at]) > 1e-9);
  const own = isTurned ? `${uniform("mat3", turn)} * d` : "d";
  if (shape === "cube") return [`onSheet(${own}, ${uniform("float", 1 - 4 / height)})`, height / 4];
  if (shape === "photo") {
    const zoom = 0.5 / Math.tan((fov * RADIAN) / 2);
    return [`onPhoto(${own}, ${uniform("vec2", [(zoom * height) / width, zoom])})`, zoom * height];
  }
  const angles = isTurned ? `anglesOf(${own})` : "angles";
  const place = isWhole(span) ? `onSphere(${angles})` : `onPart(${angles}, ${uniform("vec4", inTurns(span))})`;
  return [place, width / ((span[1] - span[0]) * RADIAN)];
}

/** An expression for the layer's colour. Any statements that must come before it are added to `lines`. */
function colorOf(
  { layer, tuning, source, colors, tone }: Drawn,
  pixelsPerRadian: number,
  uniform: Uniform,
  lines: string[],
) {
  if (tone) {
    let texel = `texture(${uniform("samplerCube", source)}, cubeSpace(d), -0.6).rgb`;
    if (tone.hdr) texel = `shown(${texel} * ${uniform("float", tone.scale)})`;
    else if (tone.scale !== 1) texel = `develop(${texel}, false, ${uniform("float", tone.scale)})`;
    const within = isWhole(layer.span) ? "" : ` * onPart(angles, ${uniform("vec4", inTurns(layer.span))}).z`;
    return `vec4(${texel}, 1.0)${within}`;
  }
  const [[place, density], texture] = [placeOf(layer, uniform), uniform("sampler2D", source)];
  if (layer.kind === "picture") return `pictureAt(${texture}, ${place}, d, ${uniform("float", density)})`;
  if (!(colors instanceof Uint32Array))
    return `oneOfManyLabelsAt(${texture}, ${uniform("sampler2D", colors)}, ${place})`;
  const table = uniform("uvec4[64]", colors);
  let index = `labelAt(${texture}, place)`;
  if (layer.kind === "values") {
    const [low, high] = rangeOf(layer, tuning);
    const range = uniform("vec2", [low - layer.offset, high === low ? 1e18 : 1 / (high - low)]);
    const { width, height } = source.image as Size;
    const read = density > pixelsPerRadian ? "nearestValueAt" : "smoothValueAt";
    index = `stepOf(${read}(${texture}, ${uniform("vec2", [width, height])}, place), ${range})`;
  }
  lines.push(`place = ${place};`, `index = ${index};`);
  return `unpacked(${table}[index >> 2], index) * place.z`;
}

export function assemble(group: Drawn[], pixelsPerRadian: number) {
  const declarations: string[] = [];
  const uniforms: Record<string, unknown> = {};
  const uniform: Uniform = (type, value) => {
    const name = `u${declarations.length}`;
    declarations.push(`uniform ${type} ${name};`);
    uniforms[name] = value;
    return name;
  };
  const lines = ["vec3 place;", "int index;"];
  for (const drawn of group) {
    const { trail, tuning } = drawn;
    const color = `${colorOf(drawn, pixelsPerRadian, uniform, lines)} * ${uniform("float", tuning.opacity)}`;
    const paint = trail && `${uniform("samplerCube", trail.texture)}, ${uniform("float", trail.scale)}`;
    lines.push(paint ? `lay(revealed(${color}, ${paint}, d));` : `lay(${color});`);
  }
  const angles = lines.some((line) => /\(angles\b/.test(line)) ? "vec2 angles = anglesOf(d);" : "";
  const main = ["vec3 d = skyDirection();", angles, "color = vec4(0.0);", ...lines, "color *= insideLens();"];
  return { fragment: [library, ...declarations, "void main() {", ...main, "}"].join("\n"), uniforms };
}
