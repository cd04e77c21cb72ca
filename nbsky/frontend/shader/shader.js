// The Shader widget: it joins the traits to a pipeline, a player and the instruments around the picture.

import { addStyle } from "../stage/dom.js";
import { Stage } from "../stage/stage.js";
import { Code } from "./code.js";
import { Console } from "./console.js";
import { Devices } from "./devices.js";
import { PairLabels } from "./labels.js";
import { Pipeline } from "./pipeline/pipeline.js";
import { Player } from "./player.js";
import { Probe } from "./probe.js";
import css from "./shader.css";
import { Uniforms } from "./uniforms.js";

/** Runs a user's shader. */
export default class Shader extends Stage {
  label = "Shader";
  framesInFlight = 1;
  /** @type {Pipeline | null} Set, with `player`, from `setup()` until `teardown()`. */
  pipeline = null;
  /** @type {Player | null} */
  player = null;
  devices = new Devices(this);
  probe = new Probe(this, () => this.#announce());
  code = new Code(this);
  /** Fires "change" when the clock, the errors or the probe's reading has changed. */
  events = new EventTarget();

  /** Seconds that have passed since the present frame began. */
  #elapsed = 0;
  /** Whether the present frame has yet to reach a view. */
  #owed = false;
  /** What the buttons have asked for, to do when the player is free. */
  #requests = [];
  #failure = null;

  /** Find the uniforms. */
  async start() {
    await super.start();
    addStyle(css);
    this.uniforms = new Uniforms(this, await this.find(this.model.get("_uniforms")));
    // Errors reach Python even while the picture is out of sight.
    this.listen(this.model, "change:_program", () => queueMicrotask(() => this.recompile()));
    this.listen(this.model, "change:_fallback", () => this.recompile());
    this.listen(this.model, "change:show", () => this.sceneChanged());
  }

  /** Make the pipeline. */
  setup() {
    this.pipeline = new Pipeline(this.gpu);
    this.player = new Player(this, (error) => {
      this.#failure = error;
      this.invalidate();
    });
  }

  /** Free it. */
  teardown() {
    [this.probe, this.player, this.pipeline].forEach((each) => each.dispose());
    this.code.forget();
    this.pipeline = this.player = null;
  }

  /**
   * @param {string} name A pinned trait.
   * @returns {any} Its value for the oldest waiting command, if any: slow work spans many frames.
   */
  #wanted(name) {
    return this.commands.next?.state[name] ?? this.model.get(name);
  }

  /** Start compiling the code that is wanted, if it is new and nothing is in the way. */
  recompile() {
    const { pipeline, player } = this;
    this.invalidate();
    if (pipeline && (!player.busy || player.interruptible)) this.#compile();
  }

  #compile() {
    const { pipeline, player } = this;
    const buffers = [...pipeline.buffers.keys()].join();
    this.code.compile(pipeline, (succeeded) => {
      // A new buffer has missed the frame 0 on which it would set itself up.
      if (succeeded && (player.clock?.frame === 0 || buffers !== [...pipeline.buffers.keys()].join())) player.rewind();
      else if (succeeded) player.interrupt();
      this.#owed &&= !succeeded;
      this.#announce();
      this.invalidate();
    });
  }

  /** @returns {boolean} Whether a frame can be drawn, or the next command carried out. */
  prepare() {
    const { pipeline, player } = this;
    const failure = this.#failure;
    this.#failure = null;
    if (failure) throw failure;
    if (!player.busy || player.interruptible) this.#compile();
    const isSharp = pipeline.prepare(this.asset.bind(this));
    // A sky's preview will do for looking at, but not for a capture or a buffer that would remember it.
    if (!isSharp && (this.commands.next || pipeline.hasFeedback || pipeline.sharpness.includes(0))) return false;
    if (!player.busy) {
      pipeline.resize(...this.size);
      this.#takeUniforms({ ...this.uniforms.values, ...this.commands.next?.state.uniforms });
    }
    return this.commands.next ? !player.busy && !this.code.compiling : pipeline.ready;
  }

  #takeUniforms(values) {
    const { player } = this;
    // A large number may be a loop's length, and a switch may turn on another loop.
    const mayCost = ([name, value], old = player.uniforms[name]) =>
      typeof value === "boolean" ? value !== old : value > Math.max(8, 2 * old);
    if (Object.entries(values).some((entry) => mayCost(entry))) player.pacer.distrust();
    player.uniforms = values;
  }

  /**
   * @param {number} seconds Since the last update.
   * @returns {boolean} Whether there is a new picture.
   */
  update(seconds) {
    const { pipeline, player, devices } = this;
    if (!pipeline.ready || this.commands.next) return false;
    const playing = !this.get("paused");
    const moving = playing && pipeline.animated;
    this.#elapsed = moving ? this.#elapsed + seconds : 0;
    if (moving) this.invalidate();
    if (!playing && player.abandon()) {
      this.#owed = false;
      this.views.forEach((view) => (view.stale = false));
    }
    if (player.busy) return false;

    if (!this.#owed || !player.clock) {
      if (player.clock && this.#requests.length) this.#requests.shift()();
      else if (player.clock && (moving || (playing && devices.wantsFrame))) player.play(this.#elapsed);
      else if (!player.settle()) return false;
      this.#elapsed = 0;
      this.#owed = true;
    }
    return true;
  }

  /**
   * @param {import("../gpu/gpu.js").Surface} surface The screen.
   * @returns {boolean} False while a slow frame is unfinished.
   */
  draw(surface) {
    if (!this.player.paint(surface, this.#wanted("show"))) return false;
    // Whatever changed during a slow frame is looked at now.
    if (this.#owed) this.invalidate();
    this.#owed = false;
    this.probe.refresh();
    this.#announce();
    return true;
  }

  /** The frame must be shown again. */
  sceneChanged() {
    this.#owed = true;
    this.invalidate();
  }

  /**
   * @param {{name: string, frames?: number, seconds?: number}} command "step", "reset" or "seek".
   * @returns {boolean} False if it must wait for frame 0.
   */
  perform({ name, frames, seconds }) {
    const { pipeline, player } = this;
    if (!pipeline.ready) return true;
    if (name === "reset") player.rewind();
    if (!player.clock) player.settle();
    player.interruptible = false;
    this.#owed = true;
    if (name === "reset") return true;
    if (player.busy) return false;
    if (name === "step") player.step(frames);
    else player.seek(seconds);
    if (name === "seek") player.settle();
    return true;
  }

  /**
   * @param {string | null} buffer A buffer or "image" for floats; null for what the screen shows.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   * @returns {{surface?: object, error?: string} | null} Null while a slow frame is unfinished.
   */
  captureSurface(buffer, width, height) {
    const { pipeline, player } = this;
    if (!pipeline.ready || (buffer && buffer !== "image" && !pipeline.buffers.has(buffer))) {
      const [first] = this.code.errors;
      return { error: `the shader does not compile. ${first.stage}, line ${first.line}: ${first.message}` };
    }
    if (!player.shooting && player.settle()) this.#owed = true;
    const surface = player.busy
      ? null
      : player.shoot(buffer ?? this.#wanted("show"), [width, height], buffer ? "rgba32f" : "rgba8");
    return surface && { surface };
  }

  /** What the Step button does. */
  stepOnce() {
    this.adjust("paused", true);
    this.#requests.push(() => this.player.step(1));
    this.invalidate();
  }

  /** What the Reset button does. */
  restart() {
    this.#requests = [];
    this.player?.rewind();
    this.invalidate();
  }

  /** @param {number} time What the time slider does. */
  scrub(time) {
    this.adjust("paused", true);
    this.player?.seek(time);
    this.#owed = false;
    this.invalidate();
  }

  #announce() {
    this.events.dispatchEvent(new Event("change"));
  }

  /** @param {import("../stage/view.js").View} view A new view. */
  attach(view) {
    this.devices.attach(view);
    this.probe.attach(view);
    new PairLabels(this, view);
  }

  /**
   * @param {"console"} part The editor, the bar and the errors.
   * @param {HTMLElement} host Its element.
   * @param {AbortSignal} signal Aborts when that is removed.
   */
  fill(part, host, signal) {
    new Console(this, host, signal);
  }
}
