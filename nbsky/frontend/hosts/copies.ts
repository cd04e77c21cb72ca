// Fresh copies of widgets, run on a clock of their own with no view: for Python, and for the known answers.

import type { Size } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import type { Host } from "../runtime/host";
import type { PictureWidget } from "../runtime/picture-widget";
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

  constructor(readonly sources: Pick<Host, "bytes" | "cut">) {}

  /** Start a copy at time 0. `buffer` is what will be captured in place of its picture. */
  async open({ widget: id, models }: Pick<Description, "widget" | "models">, size: Size, buffer: string | null) {
    const closeLast = this.#closing();
    this.#models = models;
    const host: Host = {
      ...this.sources,
      // A sky that the last copy loaded keeps its model, and must read the latest through it.
      model: async (id) => fixedModel(() => this.#models[id]),
      expectedWidth: () => size.width,
      size,
      user: "",
    };
    try {
      this.widget = (await openWidget(host, id)) as PictureWidget;
      this.#replay = new Replay(this.widget, size, buffer);
      await this.#replay.start();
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
