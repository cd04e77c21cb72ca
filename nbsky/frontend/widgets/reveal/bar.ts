// The row under a reveal canvas: pause, step and clear.

import { div, iconButton, setIcon, TRANSPORT } from "../../platform/dom";
import type { Reveal } from "./reveal";

export function revealBar({ state, frames }: Reveal, signal: AbortSignal) {
  const play = iconButton("Pause", TRANSPORT.pause, () => state.set({ paused: !state.values.paused }));
  const step = iconButton("Step one frame", TRANSPORT.step, () => {
    state.set({ paused: true });
    frames.enqueue({ name: "step", frames: 1 });
  });
  const clear = iconButton("Clear", TRANSPORT.reset, () => frames.enqueue({ name: "clear" }));
  const bar = div("nbsky-bar", div("", play, step, clear));
  const follow = () => {
    const { paused, controls } = state.values;
    bar.hidden = !controls;
    setIcon(play, paused ? "Play" : "Pause", paused ? TRANSPORT.play : TRANSPORT.pause);
  };
  state.follow(["paused", "controls"], follow, signal);
  return bar;
}
