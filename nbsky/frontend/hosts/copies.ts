// Fresh copies of widgets, run on a clock of their own with no view: for Python, and for the known answers.

import type { Size } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import { Listeners } from "../platform/listeners";
import type { Host } from "../platform/host";
import type { PictureWidget } from "../widgets/base/picture-widget";
import { Replay } from "../runtime/replay";
import type { Exercise } from "../widgets/exercise/exercise";
import { openWidget } from "../widgets/open";
import type { Shader } from "../widgets/shader/shader";
import { type Description, fixedModel } from "./page";

/** One copy is open at a time. */
export class Copies {
  widget?: PictureWidget;
  #replay?: Replay;
  #models: Description["models"] = {};
  #changed = new Listeners<[id: string, key: string]>();

  constructor(readonly sources: Pick<Host, "bytes" | "request">) {}

  /** Change a value of one of the open copy's models, as Python does in a notebook. */
  update(id: string, key: string, value: unknown) {
    this.#models[id][key] = value;
    this.#changed.call(id, key);
  }

  /**
   * Start a copy at time 0. `buffer` is what will be captured in place of its picture, and `skies` are the ids of
   * those that Python has more tiles of.
   */
  async open(
    { widget: id, models }: Pick<Description, "widget" | "models">,
    size: Size,
    buffer: string | null,
    skies: string[] = [],
  ) {
    const closeLast = this.#closing();
    this.#models = models;
    const host: Host = {
      ...this.sources,
      // A sky that the last copy loaded keeps its model, and must read the latest through it.
      model: async (id) => ({
        ...fixedModel(() => this.#models[id]),
        live: skies.includes(id),
        on: (key, listener, signal) =>
          this.#changed.add((...which) => which[0] === id && which[1] === key && listener(), signal),
      }),
      expectedWidth: () => size.width,
      size,
      user: "",
    };
    try {
      this.widget = (await openWidget(host, id)) as PictureWidget;
      this.#replay = new Replay(this.widget, size, buffer);
      await this.#replay.start(this.widget.frames.commands.waiting.splice(0));
    } finally {
      closeLast(); // Only now, so that the programs and skies which both use are not made again.
    }
  }

  /** Let go of the open copy. Returns the function that frees it. */
  #closing() {
    const [widget, replay] = [this.widget, this.#replay];
    this.widget = this.#replay = undefined;
    return () => {
      replay?.session.dispose();
      widget?.scene.release();
      widget?.state.setLocally({ _closed: true });
    };
  }

  close() {
    this.#closing()();
  }

  /** Time runs only forwards. */
  async pixelsAt(time: number) {
    await this.#replay!.goTo(time);
    return this.#replay!.capture();
  }

  /** An expression's values at a time. The inspector's bundle is the bytes called "inspector". */
  async inspect(watch: Watch, time: number) {
    const shader = this.widget as unknown as Shader;
    await this.#replay!.goTo(time);
    const inspector = await shader.inspection.load({ id: "inspector", digest: "inspector" });
    return inspector.read(shader.player!.pipeline, watch);
  }

  /** Mark an answer to the open exercise. The next frame shows the trial that decided. */
  mark(source: string) {
    return (this.widget as unknown as Exercise).assess(source);
  }

  /** What a page would show under the picture. */
  get faults() {
    const { errors, faults } = this.widget!.messages;
    return { errors, faults };
  }
}
