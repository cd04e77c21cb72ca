// Fresh copies of widgets, run on a clock of their own with no view: for Python, and for the known answers.

import type { Size } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import { Listeners } from "../platform/listeners";
import type { Host } from "../platform/host";
import { same } from "../platform/json";
import { type Command, Commands } from "../runtime/commands";
import type { PictureTraits, PictureWidget } from "../widgets/base/picture-widget";
import { Replay } from "../runtime/replay";
import type { Exercise } from "../widgets/exercise/exercise";
import { openWidget } from "../widgets/open";
import type { Shader } from "../widgets/shader/shader";
import { type Description, fixedModel } from "./page";

/** One copy is open at a time. */
export class Copies {
  widget?: PictureWidget;
  #replay?: Replay<PictureTraits>;
  #models: Description["models"] = {};
  #asked: string[] = [];
  #change?: () => Promise<Command<PictureTraits>[]>;
  #changed = new Listeners<[id: string, key: string]>();

  constructor(readonly sources: Pick<Host, "bytes" | "request">) {}

  /** Change a value of one of the open copy's models, as Python does in a notebook. */
  update(id: string, key: string, value: unknown) {
    this.#models[id][key] = value;
    this.#changed.call(id, key);
  }

  /** Take other values for the models, and tell whoever is still listening of those that differ. */
  #replace(models: Description["models"], isHeard: (id: string, key: string) => boolean) {
    const old = this.#models;
    this.#models = models;
    for (const [id, values] of Object.entries(models)) {
      const keys = Object.keys({ ...old[id], ...values }).filter((key) => id in old && isHeard(id, key));
      for (const key of keys) if (!same(values[key], old[id][key])) this.#changed.call(id, key);
    }
  }

  /** Have the next frame take on a later description of the open copy's widget, and that description's commands. */
  follow({ widget: id, models }: Pick<Description, "widget" | "models">, asked: string[]) {
    this.#change = async () => {
      this.#asked = asked;
      const { waiting } = new Commands<PictureTraits>(
        fixedModel(() => models[id]),
        () => {},
        AbortSignal.abort(),
      );
      // A trait counts only if Python has set it since, for the copy started with values of its own.
      const traits = models[id]._written as object;
      this.#replace(models, (model, key) =>
        model === id ? !(key in traits || key.startsWith("_command")) : key !== "inline",
      );
      await new Promise((resolve) => setTimeout(resolve)); // A widget reads an update once it is whole.
      return waiting;
    };
  }

  /**
   * Start a copy at time 0. `buffer` is what will be captured in place of its picture, and `asked` are the ids of the
   * assets that Python has more parts of.
   */
  async open(
    { widget: id, models }: Pick<Description, "widget" | "models">,
    size: Size,
    buffer: string | null,
    asked: string[] = [],
  ) {
    const closeLast = this.#closing();
    [this.#asked, this.#change] = [asked, undefined];
    this.#replace(models, (_, key) => key === "picture");
    const isAsked = (id: string) => this.#asked.includes(id);
    const host: Host = {
      ...this.sources,
      // A sky that the last copy loaded keeps its model, and must read the latest through it.
      model: async (id) => ({
        ...fixedModel(() => this.#models[id]),
        get live() {
          return isAsked(id);
        },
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
    const change = this.#change;
    this.#change = undefined;
    await this.#replay!.goTo(time, change);
    return this.#replay!.capture();
  }

  /** All its sounds together, as pairs of samples from the number of the first. Undefined if it has none. */
  async sound(start: number, count: number) {
    const { sounds } = this.#replay!.session.assets;
    const mixed = new Float32Array(2 * count);
    for (const sound of sounds) {
      const channels = await sound.read(start, count);
      for (let at = 0; at < mixed.length; at++) mixed[at] += channels[at & 1][at >> 1];
    }
    return sounds.length ? mixed : undefined;
  }

  /** An expression's values at a time. The inspector's bundle is the bytes called "inspector". */
  async inspect(watch: Watch, time: number) {
    const shader = this.widget as unknown as Shader;
    await this.#replay!.goTo(time);
    const inspector = await shader.inspection.load({ id: "inspector", digest: "inspector" });
    return inspector.read(shader.player!.pipeline, watch);
  }

  /** Mark an answer to the open exercise. The next frame shows the trial that decided. */
  mark(source: string, unseen = false) {
    return (this.widget as unknown as Exercise).assess(source, unseen);
  }

  /** What a page would show under the picture. */
  get faults() {
    const { errors, faults } = this.widget!.messages;
    return { errors, faults };
  }
}
