// Reads a picture back from the GPU, and sends it to Python.

import type { Size } from "../gpu/gpu";
import { createTarget } from "../gpu/targets";
import type { Command } from "./commands";
import { MESSAGE_BYTES, type Model } from "../platform/host";
import type { Frame } from "./painter";
import type { PaintedTraits } from "./painted";
import type { Session } from "./session";
import { PAGE } from "./state";

export interface CaptureCommand extends Command {
  buffer: string | null;
  size: Size | null;
}

/** RGBA as the GPU has it: bottom row first, and bytes premultiplied. `unpacked` in capture.py turns it upright. */
export interface Pixels extends Size {
  data: Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
  /** Whether the alpha means nothing. */
  opaque: boolean;
}

/** Pixels as they travel, without an alpha that means nothing. This uses their memory up. */
export function packed({ data, width, height, opaque }: Pixels) {
  const channels = opaque ? 3 : 4;
  for (let from = 0, to = 0; opaque && from < data.length; from += 4, to += 3) {
    data[to] = data[from];
    data[to + 1] = data[from + 1];
    data[to + 2] = data[from + 2];
  }
  const bytes = new Uint8Array(data.buffer, 0, width * height * channels * data.BYTES_PER_ELEMENT);
  return { bytes, shape: [height, width, channels], dtype: data instanceof Float32Array ? "<f4" : "u1" };
}

/** Have a painter draw a frame that it has prepared, and read the result. */
export async function captureInto<Traits extends PaintedTraits>(session: Session<Traits>, frame: Frame<Traits>) {
  const { gpu, painter, widget } = session;
  const { size, buffer } = frame.capture!;
  gpu.checkSize(size);
  const target = createTarget(size, { format: buffer ? "rgba32f" : "rgba8" });
  try {
    if (painter.capture) await painter.capture(frame, target);
    else painter.draw(frame, target);
    const isTransparent = painter.isTransparent?.(frame) ?? widget.transparent;
    return { ...size, data: await gpu.read(target), opaque: !buffer && !isTransparent };
  } finally {
    target.dispose();
  }
}

/** Reply to a capture command with pixels, or with the reason that there are none. */
export async function sendCapture(model: Model, { id }: CaptureCommand, read: () => Promise<Pixels>) {
  if (!model.live) return;
  try {
    const { bytes, ...format } = packed(await read());
    const header = { type: "capture", id, page: PAGE, ...format };
    for (let start = 0; start < bytes.length; start += MESSAGE_BYTES) {
      const end = start + MESSAGE_BYTES;
      model.send({ ...header, last: end >= bytes.length }, [bytes.slice(start, end).buffer]);
    }
  } catch (error) {
    if ((error as Error).name === "AbortError") throw error; // The context was lost. It will be tried again.
    model.send({ type: "capture", id, error: (error as Error).message });
  }
}
