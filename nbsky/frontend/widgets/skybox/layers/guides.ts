// The lettering and the uniforms of guides.frag.glsl.

import { CanvasTexture } from "three";
import type { Gpu } from "../../../gpu/gpu";
import type { OverlayTraits } from "./description";

const FACES = ["front", "right", "back", "left", "up", "down"];
const [WIDTH, HEIGHT] = [640, 160];

function namesTexture() {
  const context = new OffscreenCanvas(WIDTH, 6 * HEIGHT).getContext("2d")!;
  Object.assign(context, { font: "600 84px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { fillStyle: "#fff", shadowColor: "rgb(0 0 0 / 80%)", shadowBlur: 14 });
  FACES.forEach((name, at) => context.fillText(name, WIDTH / 2, (at + 0.5) * HEIGHT));
  return Object.assign(new CanvasTexture(context.canvas), { flipY: false, premultiplyAlpha: true });
}

export function guideUniforms(gpu: Gpu, seams: OverlayTraits["_seams"][string]) {
  const bad = FACES.map(() => 0);
  for (const [one, other] of seams?.bad ?? []) {
    bad[one] |= 1 << other;
    bad[other] |= 1 << one;
  }
  return { bad, turn: seams?.turn ?? [1, 0, 0, 0, 1, 0, 0, 0, 1], names: gpu.shared("face names", namesTexture) };
}
