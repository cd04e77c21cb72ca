// The host for a browser that Python drives, with no page to look at. output/copies.py calls these methods.

import { currentGpu, type Size, waits } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import { packed, type Pixels } from "../runtime/capture";
import type { PictureWidget } from "../widgets/base/picture-widget";
import { element } from "../platform/dom";
import { paintLettering } from "../ui/lettering";
import type { Exercise } from "../widgets/exercise/exercise";
import type { Shader } from "../widgets/shader/shader";
import type { RequestedPart } from "../platform/host";
import { Copies } from "./copies";
import { checkComputer, type Finding } from "./known-answers";
import { fromBase64 } from "../platform/bundles";

/** `Browser._answer` in output/browser.py. */
declare function nbskyRequest(
  parts: RequestedPart[],
): Promise<[id: string, name: string, note: unknown, data: string][]>;

/** Frames go to Python together until they are this many bytes, or have taken this many milliseconds. */
const BATCH = { bytes: 16e6, time: 500 };

/** Paint a widget's labels, legends and caption onto its pixels. */
function letter(widget: PictureWidget, { data, width, height }: Pixels) {
  const scale = height / widget.state.values.height;
  const size = { width: width / scale, height: height / scale };
  const lettering = widget.lettering?.(size);
  if (!lettering?.caption && !lettering?.labels.length && !lettering?.legends.length) return;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.putImageData(new ImageData(new Uint8ClampedArray(data.buffer), width, height), 0, 0);
  context.setTransform(scale, 0, 0, -scale, 0, height);
  paintLettering(context, lettering, size);
  data.set(context.getImageData(0, 0, width, height).data);
}

export class Headless {
  /** Bytes that Python is about to collect, by `download` or by `base64`. */
  outbox = new Blob(["."], { type: "application/octet-stream" });
  #bytes = new Map<string, Uint8Array<ArrayBuffer>[]>();
  #read = async (id: string) => new Uint8Array(await new Blob(this.#bytes.get(id)).arrayBuffer());
  #copies: Copies = new Copies({
    bytes: this.#read,
    request: async (_, parts) => {
      for (const [id, name, note, data] of await nbskyRequest(parts)) {
        this.#copies.update(id, "inline", { [name]: [note, fromBase64(data)] });
      }
    },
  });

  /** The name of what draws. Throws unless it can draw a known pattern and read that back. */
  renderer() {
    const gpu = currentGpu();
    gpu.checkReadBack();
    return gpu.name;
  }

  /** Grows for as long as the GPU finishes what it is given. */
  progress() {
    return waits.ended;
  }

  /** Take the next part of some bytes. */
  add(id: string, base64: string) {
    this.#bytes.set(id, [...(this.#bytes.get(id) ?? []), fromBase64(base64)]);
  }

  #handOver(parts: BlobPart[]) {
    this.outbox = new Blob(parts, { type: this.outbox.type });
  }

  /** It starts in a new frame, because Chromium lets links start only ten downloads a second. */
  download() {
    URL.revokeObjectURL(document.querySelector("iframe")?.src ?? "");
    document.body.replaceChildren(element("iframe", { src: URL.createObjectURL(this.outbox), hidden: true }));
  }

  async base64(start: number, end: number) {
    const reader = new FileReader();
    reader.readAsDataURL(this.outbox.slice(start, end));
    await new Promise((resolve) => (reader.onloadend = resolve));
    return (reader.result as string).split(",")[1];
  }

  /** Start a copy of a widget at time 0. `blobs` are the ids of the bytes that it needs: any others go. */
  async open(description: string, blobs: string[], asked: string[], size: Size, buffer: string | null) {
    this.#keep(blobs);
    await this.#copies.open(JSON.parse(description), size, buffer, asked);
    return { ...this.#copies.faults, warning: (this.#copies.widget as unknown as Partial<Shader>).warning };
  }

  #keep(blobs: string[]) {
    for (const each of this.#bytes.keys()) if (!blobs.includes(each)) this.#bytes.delete(each);
  }

  /** The same for a later description of the open copy's widget. */
  follow(description: string, blobs: string[], asked: string[]) {
    this.#keep(blobs);
    this.#copies.follow(JSON.parse(description), asked);
  }

  /** Hand over some of its sound. Returns whether it has any. */
  async sound(start: number, count: number) {
    const samples = await this.#copies.sound(start, count);
    this.#handOver(samples ? [samples] : []);
    return Boolean(samples);
  }

  /** Hand over an expression's values at a time. */
  async inspect(watch: Watch, time: number) {
    const { bytes, ...format } = await this.#copies.inspect(watch, time);
    this.#handOver([bytes]);
    return format;
  }

  /** Hand over the pixels at as many of these times as make a batch. */
  async frames(times: number[], lettered: boolean) {
    const began = performance.now();
    const frames: ReturnType<typeof packed>[] = [];
    for (const time of times) {
      const pixels = await this.#copies.pixelsAt(time);
      if (lettered) letter(this.#copies.widget!, pixels);
      frames.push(packed(pixels));
      if (frames.length * frames[0].bytes.length > BATCH.bytes || performance.now() > began + BATCH.time) break;
    }
    this.#handOver(frames.map(({ bytes }) => bytes));
    return { ...this.#copies.faults, shape: frames[0].shape, dtype: frames[0].dtype };
  }

  mark(source: string, unseen: boolean) {
    return this.#copies.mark(source, unseen);
  }

  /** Hand over the pictures that would seal the open exercise. */
  async record() {
    const recorded = await (this.#copies.widget as unknown as Exercise).record();
    if (!("seal" in recorded)) throw new Error(recorded.feedback);
    this.#handOver(recorded.pictures.map(({ bytes }) => bytes));
    return { ...recorded, pictures: recorded.pictures.map(({ width, height }) => [height, width]) };
  }

  /** Go through the known answers, which are the bytes with this id. */
  async check(id: string) {
    const findings: Finding[] = [];
    for await (const finding of checkComputer(await this.#read(id))) findings.push(finding);
    return findings;
  }
}
