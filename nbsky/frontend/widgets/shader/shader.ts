// The Shader widget: its code, its uniforms and the instruments around its picture. player.ts draws it.

import { type ShaderError, stageLabel } from "../../glsl/errors";
import type { Program, Texts } from "../../glsl/program";
import type { InspectedTraits } from "../../inspector/subject";
import { type Code, programOf } from "../../pipeline/pipeline";
import { Listeners } from "../../platform/listeners";
import type { PainterContext } from "../../runtime/painter";
import { type PictureTraits, PictureWidget } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import type { Panel } from "../../ui/controls";
import { div } from "../../platform/dom";
import type { Bundle } from "../../platform/bundles";
import type { WorkTraits } from "../../work/work";
import { Inspection } from "../inspection";
import { loadTextbook, type MeshTraits, orbit } from "../orbit";
import { Bar } from "./bar";
import { codeOf } from "./code";
import { CodePane } from "./code-pane";
import { Devices } from "./devices";
import { Edits, type ShaderOrigin } from "./edits";
import { labelPair, parseShow } from "./pair";
import { Player } from "./player";
import { Probe } from "./probe";
import { Uniforms } from "./uniforms";

/** See widgets/shader/shader.py. */
export interface ShaderTraits extends PictureTraits, InspectedTraits, MeshTraits, WorkTraits<Texts> {
  source: string;
  common: string;
  vertex: string;
  sound: string;
  paused: boolean;
  show: string;
  editor: boolean;
  /** Only commands have these. */
  uniforms?: Record<string, unknown>;
  _buffer_sources: Texts;
  _channels: Code["channels"];
  _settings: Code["buffers"];
  _tile: Code["tile"];
  _includes: Code["includes"];
  _compiled: { texts: Texts; errors: ShaderError[] } | null;
  _fallback: Texts | null;
  _lacking: string;
  _uniforms: string;
  _origin: ShaderOrigin;
  _editor: Bundle | null;
}

const CODE = [
  "source",
  "common",
  "vertex",
  "sound",
  "_primitive",
  "_textbook",
  "_buffer_sources",
  "_channels",
  "_settings",
  "_includes",
];

const MAX_LISTED = 8;

export class Shader extends PictureWidget<ShaderTraits> {
  readonly label = "Shader";
  readonly devices = new Devices(this);
  readonly probe = new Probe(this);
  readonly inspection: Inspection = new Inspection(this);
  /** Called when the clock, the errors or the probe's reading has changed. */
  readonly progressed = new Listeners();
  /** Called when the place of an error is clicked. */
  readonly errorPicked = new Listeners<[ShaderError]>();
  uniforms!: Uniforms;
  program!: Program;
  edits!: Edits;
  errors: ShaderError[] = [];
  /** While it has GPU memory. */
  player?: Player;
  /** What the code that runs reads and has not been given. */
  warning = "";
  #textbook?: Code["textbook"];

  async start() {
    const { state, frames } = this;
    this.uniforms = new Uniforms(await this.host.model(state.values._uniforms), this.signal);
    this.uniforms.state.changed.add((changes, sender) => frames.changedBy(sender));
    this.#textbook = await loadTextbook(this.host, state.values);
    state.follow(["_lacking"], () => {
      const text = state.values._lacking;
      this.messages.set("lacking", text && [{ text, warning: true }]);
    });
    this.#read(false);
    state.changed.add((changes, sender) => {
      if (changes.paused && !this.player?.pipeline.buffers.size) frames.interrupt();
      if (!CODE.some((name) => name in changes)) return;
      this.#read(sender === "here");
      frames.interrupt();
      // Errors reach Python even while the picture is out of sight.
      if (this.player) frames.enqueue({ name: "compile", urgent: true });
    });
    this.edits = new Edits(this);
  }

  #read(typed: boolean) {
    const before = this.program;
    this.program = programOf(codeOf(this.state.values, this.#textbook));
    // Text that is no shader leaves the last good one running, and so leaves its sliders too.
    if (this.program.hasEntry || !before)
      this.uniforms.declare(this.program.uniforms, typed, this.#textbook?.isPair(this.program.passes.at(-1)!));
    const unread = [...this.program.uniforms.values()].filter((uniform) => uniform.unread);
    const said = unread.map(({ name, unread }) => `nbsky did not understand "${unread}" in the comment on ${name}.`);
    const text = `${said.join("\n")} Write it as in // 1.0 in [0, 5]`;
    this.messages.set("comments", said.length > 0 && [{ text, warning: true }]);
  }

  /** Python sends the bundle once the code needs it. The uniforms are then read again. */
  async loadTextbook(traits: ShaderTraits) {
    if (this.#textbook || !traits._textbook) return this.#textbook;
    this.#textbook = await loadTextbook(this.host, traits);
    this.#read(false);
    this.uniforms.state.changed.call({}, "python");
    return this.#textbook;
  }

  get texts() {
    return codeOf(this.state.values).texts;
  }

  get inspects() {
    return { text: "image", pass: parseShow(this.state.values.show).name };
  }

  /** On a mesh, the image is one of two stages. */
  labelOf(name: string) {
    return name === "image" && this.state.values._primitive ? "Fragment" : stageLabel(name);
  }

  /** Say these, and which uniforms and channels have been given nothing. */
  warn(sentences: string[]) {
    const empty = this.player?.pipeline.emptyChannels.join(". ");
    const unset = [...this.program.unset].filter(
      (name) => this.player?.pipeline.uses(name) && this.uniforms.isUnset(name),
    );
    const listed = unset.slice(0, MAX_LISTED).join(", ") + (unset.length > MAX_LISTED ? " and others" : "");
    const start = "Numbers start at 0, and matrices as the identity. Give values with uniforms=, or move the controls.";
    const all = [
      ...sentences,
      ...(listed ? [`Nothing has set ${listed}. ${start}`] : []),
      ...(empty ? [`${empty}, which is empty and so black. Give it something with channels=.`] : []),
    ];
    this.warning = all.join("\n");
    this.messages.set(
      "unset",
      all.map((text) => ({ text, warning: true })),
    );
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
    const errors = found.map((error) => ({
      ...error,
      line: error.line + this.firstLine(error.source) - 1,
      label: this.labelOf(error.stage),
    }));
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
    orbit(view, this.state);
    this.uniforms.state.changed.add(() => panel.refresh(), view.signal);
    // Typing that is held back may arrive when the view has left its cell.
    let cell: string | undefined;
    const onUse = () => {
      cell = this.host.notebook?.cellAround(view.root)?.id ?? cell;
      this.edits.cell = cell ?? this.edits.cell;
    };
    for (const type of ["focusin", "click"])
      view.root.addEventListener(type, onUse, { capture: true, signal: view.signal });
    const row = div("nbsky-row", view.element, new CodePane(this, view.signal, onUse).element);
    return [row, new Bar(this, view.signal).element, this.inspection.slot(view), messages, panel.element];
  }
}
