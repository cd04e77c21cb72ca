// One pass draws several layers: each adds a few lines to it, and its own uniforms.

import type { Texture } from "three";
import { RADIAN } from "../widgets/skybox/lens";
import { type Description, rangeOf, type Tuning } from "./description";
import library from "./layers.glsl";

/** Each takes up to three of the sixteen textures that any GPU gives a pass. */
export const LAYERS_A_PASS = 5;

/** A layer that is ready to draw. */
export interface Drawn {
  layer: Description;
  tuning: Tuning;
  source: Texture;
  colors?: Texture;
  hasHoles?: boolean;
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

function colorOf({ layer, tuning, source, colors, hasHoles, tone }: Drawn, uniform: Uniform) {
  if (tone) {
    let texel = `texture(${uniform("samplerCube", source)}, cubeSpace(d), -0.6).rgb`;
    if (tone.hdr || tone.scale !== 1) texel = `develop(${texel}, ${tone.hdr}, ${uniform("float", tone.scale)})`;
    const within = isWhole(layer.span) ? "" : ` * onPart(angles, ${uniform("vec4", inTurns(layer.span))}).z`;
    return `vec4(${texel}, 1.0)${within}`;
  }
  const [[place, density], texture] = [placeOf(layer, uniform), uniform("sampler2D", source)];
  if (layer.kind === "picture") return `pictureAt(${texture}, ${place}, d, ${uniform("float", density)})`;
  const common = `${texture}, ${uniform("sampler2D", colors)}, ${place}`;
  if (layer.kind === "labels") return `labelAt(${common}, ${layer.dtype === "u1" ? "255.0" : "1.0"})`;
  const [low, high] = rangeOf(layer, tuning);
  const range = uniform("vec2", [low - layer.offset, high === low ? 1e18 : 1 / (high - low)]);
  return `${hasHoles ? "holedValueAt" : "valueAt"}(${common}, ${range})`;
}

export function assemble(group: Drawn[]) {
  const declarations: string[] = [];
  const uniforms: Record<string, unknown> = {};
  const uniform: Uniform = (type, value) => {
    const name = `u${declarations.length}`;
    declarations.push(`uniform ${type} ${name};`);
    uniforms[name] = value;
    return name;
  };
  const lines = group.map((drawn) => {
    const { trail, tuning } = drawn;
    const color = `${colorOf(drawn, uniform)} * ${uniform("float", tuning.opacity)}`;
    if (!trail) return `lay(${color});`;
    return `lay(revealed(${color}, ${uniform("samplerCube", trail.texture)}, ${uniform("float", trail.scale)}, d));`;
  });
  const angles = lines.some((line) => /\(angles\b/.test(line)) ? "vec2 angles = anglesOf(d);" : "";
  const main = ["vec3 d = worldDirection();", angles, "color = vec4(0.0);", ...lines, "color *= insideLens();"];
  return { fragment: [library, ...declarations, "void main() {", ...main, "}"].join("\n"), uniforms };
}
