// The host for a browser that Python drives, with no page to look at. output/copies.py calls these methods.

import { currentGpu, type Size, waits } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import { packed, type Pixels } from "../runtime/capture";
import type { Host } from "../runtime/host";
import type { PictureWidget } from "../runtime/picture-widget";
import { Replay } from "../runtime/replay";
import { element } from "../ui/dom";
import { paintLettering } from "../ui/lettering";
import type { Exercise } from "../widgets/exercise/exercise";
import { openWidget } from "../widgets/open";
import type { Shader } from "../widgets/shader/shader";
import { type Description, fixedModel } from "./page";
import { fromBase64 } from "./unpack";

/** `Browser._cut` in output/browser.py. */
declare function nbskyTiles(id: string, names: string[]): Promise<[string, string][]>;

/** Frames go to Python together until they are this many bytes, or have taken this many milliseconds. */
const BATCH = { bytes: 16e6, time: 500 };

/**
 * A download is three times as quick as text through the driver's pipe, and needs no port.
 * It starts in a new frame, because Chromium lets links start only ten a second.
 */
function handOver(parts: BlobPart[]) {
  URL.revokeObjectURL(document.querySelector("iframe")?.src ?? "");
  const src = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  document.body.replaceChildren(element("iframe", { src, hidden: true }));
}

/** Paint a widget's labels and caption onto its pixels. */
function letter(widget: PictureWidget, { data, width, height }: Pixels) {
  const scale = height / widget.state.values.height;
  const size = { width: width / scale, height: height / scale };
  const lettering = widget.lettering?.(size);
  if (!lettering?.caption && !lettering?.labels.length) return;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.putImageData(new ImageData(new Uint8ClampedArray(data.buffer), width, height), 0, 0);
  context.setTransform(scale, 0, 0, -scale, 0, height);
  paintLettering(context, lettering, size);
  data.set(context.getImageData(0, 0, width, height).data);
}

export class Headless {
  /** The copy that is open. */
  widget!: PictureWidget;
  #replay?: Replay;
  #models: Description["models"] = {};
  #bytes = new Map<string, Uint8Array<ArrayBuffer>[]>();

  /** Throws if this browser has no WebGL2. */
  renderer() {
    const { gl } = currentGpu();
    return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  }

  /** Grows for as long as the GPU finishes what it is given. */
  progress() {
    return waits.ended;
  }

  /** Take the next part of some bytes. */
  add(id: string, base64: string) {
    this.#bytes.set(id, [...(this.#bytes.get(id) ?? []), fromBase64(base64)]);
  }

  /** Start a copy of a widget at time 0. `blobs` are the ids of the bytes that it needs: any others go. */
  async open(description: string, blobs: string[], size: Size, buffer: string | null) {
    const { widget: id, models } = JSON.parse(description) as Description;
    const [oldWidget, old] = [this.widget, this.#replay];
    this.#models = models;
    for (const each of this.#bytes.keys()) if (!blobs.includes(each)) this.#bytes.delete(each);
    const host: Host = {
      // A sky that the last copy loaded keeps its model, and must read the latest through it.
      model: async (id) => fixedModel(() => this.#models[id]),
      bytes: async (id) => new Uint8Array(await new Blob(this.#bytes.get(id)).arrayBuffer()),
      cut: async (id, names) => (await nbskyTiles(id, names)).map(([format, data]) => [format, fromBase64(data)]),
      expectedWidth: () => size.width,
      size,
      user: "",
    };
    this.#replay = undefined;
    try {
      this.widget = (await openWidget(host, id)) as PictureWidget;
      this.#replay = new Replay(this.widget, size, buffer);
      await this.#replay.start();
    } finally {
      // Only now, so that the programs and skies which both use are not made again.
      old?.session.dispose();
      oldWidget?.scene.release();
      oldWidget?.state.setLocally({ _closed: true });
    }
    return { ...this.#faults(), warning: (this.widget as unknown as Partial<Shader>).emptyChannels };
  }

  /** Hand over an expression's values at a time. The inspector's bundle is the bytes called "inspector". */
  async inspect(watch: Watch, time: number) {
    const shader = this.widget as unknown as Shader;
    await this.#replay!.goTo(time);
    const inspector = await shader.inspection.load({ id: "inspector", digest: "inspector" });
    const { bytes, ...format } = await inspector.read(shader.player!.pipeline, watch);
    handOver([bytes]);
    return format;
  }

  /** Hand over the pixels at as many of these times as make a batch. Time runs only forwards. */
  async frames(times: number[], lettered: boolean) {
    const began = performance.now();
    const frames: ReturnType<typeof packed>[] = [];
    for (const time of times) {
      await this.#replay!.goTo(time);
      const pixels = await this.#replay!.capture();
      if (lettered) letter(this.widget, pixels);
      frames.push(packed(pixels));
      if (frames.length * frames[0].bytes.length > BATCH.bytes || performance.now() > began + BATCH.time) break;
    }
    handOver(frames.map(({ bytes }) => bytes));
    return { ...this.#faults(), shape: frames[0].shape, dtype: frames[0].dtype };
  }

  /** Mark an answer to the open exercise. The next frame shows the trial that decided. */
  mark(source: string, seconds: number) {
    return (this.widget as unknown as Exercise).assess(source, AbortSignal.timeout(1000 * seconds));
  }

  /** What a page would show under the picture. */
  #faults() {
    const { errors, faults } = this.widget.messages;
    return { errors, faults };
  }
}
