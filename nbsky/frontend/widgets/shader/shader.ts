// The Shader widget: its code, its uniforms and the instruments around its picture. player.ts draws it.

import type { ShaderError } from "../../glsl/errors";
import { Program, type Texts } from "../../glsl/program";
import type { Code } from "../../pipeline/pipeline";
import { Listeners } from "../../runtime/listeners";
import type { PainterContext } from "../../runtime/painter";
import { type PictureTraits, PictureWidget } from "../../runtime/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { div } from "../../ui/dom";
import type { Bundle } from "../../ui/editor";
import type { Work } from "../../work/work";
import { Bar } from "./bar";
import { CodePane } from "./code-pane";
import { Devices } from "./devices";
import { type ShaderOrigin, shaderWork } from "./edits";
import { labelPair } from "./pair";
import { Player } from "./player";
import { Probe } from "./probe";
import { Uniforms } from "./uniforms";

/** See widgets/shader/shader.py. */
export interface ShaderTraits extends PictureTraits {
  source: string;
  common: string;
  paused: boolean;
  show: string;
  editor: boolean;
  /** Only commands have these. */
  uniforms?: Record<string, unknown>;
  _buffer_sources: Texts;
  _channels: Code["channels"];
  _compiled: { texts: Texts; errors: ShaderError[] } | null;
  _fallback: Texts | null;
  _lacking: string;
  _uniforms: string;
  _origin: ShaderOrigin;
  _editor: Bundle | null;
}

export const codeOf = (traits: ShaderTraits): Code => ({
  texts: { image: traits.source, common: traits.common, ...traits._buffer_sources },
  channels: traits._channels,
});

export class Shader extends PictureWidget<ShaderTraits> {
  readonly label = "Shader";
  readonly devices = new Devices(this);
  readonly probe = new Probe(this);
  /** Called when the clock, the errors or the probe's reading has changed. */
  readonly progressed = new Listeners();
  /** Called when the place of an error is clicked. */
  readonly errorPicked = new Listeners<[ShaderError]>();
  uniforms!: Uniforms;
  program!: Program;
  work!: Work<Texts>;
  errors: ShaderError[] = [];
  /** While it has GPU memory. */
  player?: Player;

  async start() {
    const { state, frames } = this;
    this.uniforms = new Uniforms(await this.host.model(state.values._uniforms), this.signal);
    this.uniforms.state.changed.add((changes, sender) => frames.changedBy(sender));
    state.follow(["_lacking"], () => {
      const text = state.values._lacking;
      this.messages.set("lacking", text && [{ text, warning: true }]);
    });
    this.#read(false);
    state.changed.add(({ source, common, _buffer_sources, _channels, paused }, sender) => {
      if (paused && !this.player?.pipeline.buffers.size) frames.interrupt();
      if ((source ?? common ?? _buffer_sources ?? _channels) === undefined) return;
      this.#read(sender === "here");
      frames.interrupt();
      // Errors reach Python even while the picture is out of sight.
      if (this.player) frames.enqueue({ name: "compile", urgent: true });
    });
    this.work = shaderWork(this);
  }

  #read(typed: boolean) {
    const before = this.program;
    this.program = new Program(codeOf(this.state.values).texts);
    // Text that is no shader leaves the last good one running, and so leaves its sliders too.
    if (this.program.hasEntry || !before) this.uniforms.declare(this.program.uniforms, typed);
  }

  get userCode() {
    return super.userCode + Object.values(this.program.texts).join("");
  }

  createPainter(context: PainterContext) {
    return (this.player = new Player(context, this));
  }

  protected get controls() {
    return this.uniforms.controls;
  }

  /** The number of a text's first line. A %%shader counts as its cell does. */
  firstLine(name: string) {
    return (name === "image" && this.state.values._origin.first_line) || 1;
  }

  /** Some code has been compiled. */
  report(texts: Texts, found: ShaderError[]) {
    const errors = found.map((error) => ({ ...error, line: error.line + this.firstLine(error.source) - 1 }));
    this.errors = errors;
    this.messages.setErrors("code", errors, (error) => {
      this.state.set({ editor: true });
      this.errorPicked.call(error);
    });
    this.state.set({ _compiled: { texts, errors } });
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    this.devices.attach(view);
    this.probe.attach(view);
    labelPair(this, view);
    this.uniforms.state.changed.add(() => panel.refresh(), view.signal);
    const row = div("nbsky-row", view.element, new CodePane(this, view.signal).element);
    return [row, new Bar(this, view.signal).element, messages, panel.element];
  }
}
