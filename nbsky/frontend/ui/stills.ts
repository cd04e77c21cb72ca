// Sends Python what a widget has drawn, for the saved notebook. The other half is widgets/base/still.py.

import { canvasReadsBack } from "../gpu/read-back";
import { element } from "../platform/dom";
import { PAPER, photograph, type Subject } from "./photograph";
import type { Painted } from "../runtime/painted";
import type { View } from "../runtime/view";

/** The longer side, in pixels. */
const SIDE = 640;
/** Milliseconds from a change to the first still. Each later one waits twice as long. */
const WAIT = 500;
/** After this many, a picture that keeps moving by itself is taken again only when it rests. */
const IN_A_ROW = 4;
const INPUT = ["pointermove", "pointerup", "wheel", "keydown", "input"];
/** Milliseconds without a change from Python, after which it has probably finished with a widget. */
const SETTLE = 700;

interface Pictured extends Subject, Pick<Painted, "model" | "steered"> {
  readonly frames: { drawUnseen(): void };
  /** Whether a notebook has an output for its still, and whether the present picture should replace what is there. */
  readonly keepsStill: boolean;
  readonly worthKeeping: boolean;
  /** Whether only a GPU can make its still, so that it must be drawn once even out of sight. */
  readonly needsDrawing: boolean;
}

export function sendStills(widget: Pictured, view: View) {
  const { model } = widget;
  const { signal } = view;
  let taken = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const take = () => {
    timer = undefined;
    if (signal.aborted || !widget.keepsStill || !widget.worthKeeping || !canvasReadsBack()) return;
    taken++;
    const { width, height } = view.canvas;
    const scale = Math.min(1, SIDE / Math.max(width, height));
    const canvas = element("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
    const send = async (file: Blob | null) => file && model.send({ type: "still" }, [await file.arrayBuffer()]);
    photograph(widget, view, canvas, PAPER).toBlob(send, "image/jpeg", 0.85);
  };
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(take, WAIT * 2 ** Math.min(taken, IN_A_ROW));
  };
  // Nothing is taken in the middle of a drag, where it would cost a frame.
  const startAgain = () => {
    taken = 0;
    if (timer) schedule();
  };
  widget.drawn.add((drawn) => drawn === view && (!timer || taken >= IN_A_ROW) && schedule(), signal);
  let settling: ReturnType<typeof setTimeout> | undefined;
  const drawWhenSettled = () => {
    clearTimeout(settling);
    settling = setTimeout(() => widget.keepsStill && widget.needsDrawing && widget.frames.drawUnseen(), SETTLE);
  };
  for (const listener of [startAgain, drawWhenSettled]) widget.steered.add(listener, signal);
  drawWhenSettled();
  for (const type of INPUT) view.root.addEventListener(type, startAgain, { signal, passive: true, capture: true });
}
