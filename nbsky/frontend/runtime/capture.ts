// Reads a picture back from the GPU, and sends it to Python.

import type { Gpu, Size } from "../gpu/gpu";
import { createTarget } from "../gpu/targets";
import type { Command } from "./commands";
import { MESSAGE_BYTES, type Model } from "./host";
import type { Frame, Painter } from "./painter";
import { PAGE } from "./state";

export interface CaptureCommand extends Command {
  buffer: string | null;
  size: Size | null;
}

/** Top row first: bytes as RGB, or floats as RGBA. */
interface Pixels {
  data: Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
  shape: number[];
}

function upright(rgba: Pixels["data"], { width, height }: Size): Pixels {
  const channels = rgba instanceof Float32Array ? 4 : 3;
  const data = rgba.slice(0, width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = (height - 1 - y) * width * 4; x < width; x++, from += 4) {
      for (let channel = 0; channel < channels; channel++) data[to++] = rgba[from + channel];
    }
  }
  return { data, shape: [height, width, channels] };
}

/** Have a painter draw a frame that it has prepared, and read the result. */
export async function captureInto<Traits>(gpu: Gpu, painter: Painter<Traits>, frame: Frame<Traits>) {
  const { size, buffer } = frame.capture!;
  if (Math.max(size.width, size.height) > gpu.maxSize) {
    throw new Error(`this GPU draws at most ${gpu.maxSize} pixels a side.`);
  }
  const target = createTarget(size, { format: buffer ? "rgba32f" : "rgba8" });
  try {
    if (painter.capture) await painter.capture(frame, target);
    else painter.draw(frame, target);
    return upright(await gpu.read(target), size);
  } finally {
    target.dispose();
  }
}

/** Reply to a capture command with pixels, or with the reason that there are none. */
export async function sendCapture(model: Model, { id }: CaptureCommand, read: () => Promise<Pixels>) {
  if (!model.live) return;
  try {
    const { data, shape } = await read();
    const header = { type: "capture", id, page: PAGE, shape, dtype: data instanceof Float32Array ? "<f4" : "u1" };
    for (let start = 0; start < data.byteLength; start += MESSAGE_BYTES) {
      const end = start + MESSAGE_BYTES;
      model.send({ ...header, last: end >= data.byteLength }, [data.buffer.slice(start, end)]);
    }
  } catch (error) {
    if ((error as Error).name === "AbortError") throw error; // The context was lost. It will be tried again.
    model.send({ type: "capture", id, error: (error as Error).message });
  }
}
