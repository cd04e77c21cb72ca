import { element } from "../stage/dom.js";
import { PAIR_BOXES, parseShow } from "./showing.js";

/** Names the two targets of a pair, over the picture. The roles stay put, and the textures change places. */
export class PairLabels {
  /**
   * @param {import("./shader.js").default} stage The shader.
   * @param {import("../stage/view.js").View} view Where they go.
   */
  constructor(stage, view) {
    const labels = ["read", "write"].map((role, index) => {
      const { x, y, side } = PAIR_BOXES[index];
      const label = element("div", `nbsky-pair-label nbsky-pair-${role}`);
      Object.assign(label.style, {
        left: `${100 * x}%`,
        top: `${100 * y}%`,
        width: `${100 * side}%`,
        height: `${100 * side}%`,
      });
      label.append(element("b", "", role), element("span"));
      label.hidden = true;
      return view.host.appendChild(label);
    });
    const follow = () => {
      const { name, pair } = parseShow(stage.get("show"));
      const buffer = pair && stage.player?.clock && stage.pipeline.buffers.get(name);
      labels.forEach((label, index) => {
        if (label.hidden !== !buffer) label.hidden = !buffer;
        if (!buffer) return;
        const frame = stage.player.clock.frame - 1 + index;
        label.lastChild.textContent = `texture ${((buffer.swaps + 1 + index) % 2) + 1}  ·  ${frame < 0 ? "empty" : `frame ${frame}`}`;
      });
    };
    stage.events.addEventListener("change", follow, { signal: view.signal });
  }
}
