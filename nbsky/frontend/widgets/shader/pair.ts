// The values of `show`: "image", a buffer's name such as "A", or "A pair" for both of its targets.

import type { Surface } from "../../gpu/gpu";
import { copyOf } from "../../gpu/pass";
import type { Buffer } from "../../pipeline/buffer";
import type { View } from "../../runtime/view";
import { div, element, span, update } from "../../platform/dom";
import type { Shader } from "./shader";

const PAIR = " pair";
/** The space around each target of a pair, as a share of the picture's width, and its colour. */
const MARGIN = 0.015;
const BACKDROP = [0.13, 0.14, 0.16, 1];

export const parseShow = (show: string) => ({ name: show.replace(PAIR, ""), pair: show.endsWith(PAIR) });
export const showOf = (name: string, pair: boolean) => (pair && name !== "image" ? name + PAIR : name);

/** Where the two targets go, as shares of the picture. They keep its proportions. */
export const PAIR_BOXES = [MARGIN, 0.5 + MARGIN / 2].map((x) => {
  const side = 0.5 - 1.5 * MARGIN;
  return { x, y: (1 - side) / 2, side };
});

/** The target that a buffer's latest frame read, and the one that it wrote. */
export const pairTargets = ({ pair }: Buffer) => [pair.write, pair.read];

export function drawPair(buffer: Buffer, surface: Surface) {
  buffer.gpu.clear(surface, BACKDROP);
  pairTargets(buffer).forEach(({ texture }, index) => {
    const box = PAIR_BOXES[index];
    const [x, width] = [box.x, box.side].map((share) => Math.round(share * surface.width));
    const [y, height] = [box.y, box.side].map((share) => Math.round(share * surface.height));
    copyOf(buffer.gpu, texture, { smooth: true }).draw(surface, { viewport: { x, y, width, height } });
  });
}

/** Name the two targets, over the picture. The roles stay put, and the textures change places. */
export function labelPair(shader: Shader, view: View) {
  ["read", "write"].forEach((role, index) => {
    const { x, y, side } = PAIR_BOXES[index];
    const detail = span("");
    const label = view.element.appendChild(div(`nbsky-pair-label nbsky-pair-${role}`, element("b", {}, role), detail));
    label.hidden = true;
    label.style.inset = [y, 1 - x - side, y, x].map((share) => `${100 * share}%`).join(" ");
    const follow = () => {
      const { player, state } = shader;
      const { name, pair } = parseShow(state.values.show);
      const buffer = pair && player?.clock && player.pipeline.buffers.get(name);
      update(label, "hidden", !buffer);
      if (!buffer) return;
      const frame = player.clock!.frame - 1 + index;
      detail.textContent = `texture ${((buffer.swaps + 1 + index) % 2) + 1}  ·  ${frame < 0 ? "empty" : `frame ${frame}`}`;
    };
    shader.progressed.add(follow, view.signal);
  });
}
