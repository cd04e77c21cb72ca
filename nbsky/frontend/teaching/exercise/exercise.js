// An exercise: it keeps the student's code safe, has it marked, and shows it beside the target.

import { withSource } from "../../shader/pipeline/sources.js";
import { Uniforms } from "../../shader/uniforms.js";
import { Panes } from "../panes/panes.js";
import { Desk, fillBrief } from "./desk.js";
import { Draft } from "./drafts.js";
import { grade, HANGS } from "./grader.js";
import { Preview } from "./preview.js";

/** See teaching/exercise.py. */
export default class Exercise extends Panes {
  label = "Your picture, the target, and their difference";
  captions = ["Yours", "Target", "Difference"];
  framesInFlight = 1;
  /** @type {{at: number[], press: number[], held: boolean} | null} From 0 to 1, while it is over a picture. */
  pointer = null;

  #draft;
  /** The description of the present code, and what ends its marking. */
  #answer = null;
  #marking;

  /** Bring back earlier edits, and start marking. */
  async start() {
    await super.start();
    const { model, sync } = this;
    this.uniforms = new Uniforms(this, await this.find(model.get("_uniforms")));
    this.#draft = new Draft(model.get("_key"), sync.live ? model.get("_notebook") : "");
    const stored = this.#draft.read();
    // What Python has set stays, and so do newer edits that the kernel has from another browser.
    const edited = sync.live ? model.get("_edited") : 0;
    if (stored && edited !== null && stored.time > edited) sync.set({ source: stored.source, _edited: stored.time });
    this.listen(model, "change:source", () => model.get("source") === model.get("starter") && this.#draft.write(null));
    this.listen(model, "change:source change:_program", () => this.#mark());
    this.#mark(stored?.hangs && stored.source === model.get("source"));
  }

  /** @param {string} source What the student has typed. */
  edit(source) {
    const time = Date.now();
    const stored = this.#draft.write(source === this.get("starter") ? null : { source, time });
    this.notify(
      "draft",
      stored || this.sync.live ? "" : "This browser will not keep your edits. Save them to a file before you leave.",
    );
    this.sync.set({ source, _edited: time });
  }

  /** @returns {import("./grader.js").Verdict | null} That of the present code; null while it is being marked. */
  get verdict() {
    const verdict = this.get("_verdict");
    return verdict.source === this.get("source") && verdict.dialect === this.get("_program").dialect ? verdict : null;
  }

  async #mark(hangs = false) {
    const [source, program] = [this.get("source"), this.get("_program")];
    const { dialect } = program;
    if (this.#answer?.text === source && this.#answer.dialect === dialect) return;
    // The kernel may be busy or absent, so typed code runs at once in the dialect that Python last found.
    this.#answer = program.text === source ? program : { ...withSource(program, program.stage, source), text: source };
    this.#marking?.abort();
    if (this.verdict) return;
    const marking = (this.#marking = new AbortController());
    const signal = AbortSignal.any([marking.signal, this.signal]);
    const cannot = (error) => ({
      score: 0,
      passed: false,
      errors: [],
      feedback: `nbsky cannot mark this: ${error.message}`,
    });
    const verdict = hangs ? HANGS : await grade(this, this.#answer, signal).catch(cannot);
    if (signal.aborted) return;
    marking.abort(); // Lets go of its listeners.
    const stored = this.#draft.read();
    if (verdict.hangs && stored?.source === source) this.#draft.write({ ...stored, hangs: true });
    this.sync.set({ _verdict: { ...verdict, source, dialect } });
  }

  /** Make the live pictures. */
  setup() {
    this.preview = new Preview(this);
  }

  /** Free them. */
  teardown() {
    this.preview.dispose();
  }

  /** @returns {boolean} Whether the shaders and their channels are ready. */
  prepare() {
    return this.preview.prepare(this.verdict?.hangs ? null : this.#answer);
  }

  /**
   * @param {number} seconds Since the last frame.
   * @returns {boolean} Whether there are new pictures.
   */
  update(seconds) {
    const [width, height] = this.size;
    return this.preview.update(seconds, [Math.max(1, Math.round(width / 3)), height]);
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Gets the three pictures.
   * @param {import("../../stage/view.js").View} [view] Where they will show.
   * @returns {boolean} False while a slow frame is unfinished.
   */
  draw(surface, view) {
    return this.preview.draw(surface, this.panes(surface, view));
  }

  /**
   * @param {null} buffer An exercise has none.
   * @param {number} width Of the three pictures together.
   * @param {number} height Of the pictures.
   * @returns {object | null} As for a Stage, once the present code has been drawn.
   */
  captureSurface(buffer, width, height) {
    if (!this.preview.current) this.update(0);
    return this.preview.current ? super.captureSurface(buffer, width, height) : null;
  }

  /** @param {import("../../stage/view.js").View} view Any of its pictures takes the pointer for all three. */
  attach(view) {
    super.attach(view);
    const point = (pointer) => {
      this.pointer = pointer;
      if (this.gpu && this.preview.pair.usesPointer) this.invalidate();
    };
    const move = (event) => {
      const { x, y } = this.locate(view, event);
      const press = (event.type !== "pointerdown" && this.pointer?.press) || [x, y];
      point({ at: [x, y], press, held: event.buttons > 0 });
    };
    for (const type of ["pointermove", "pointerdown", "pointerup"]) view.on(type, move);
    for (const type of ["pointerleave", "pointercancel"]) view.on(type, () => point(null));
  }

  /**
   * @param {"brief" | "desk"} part The prompt, or the editor and its buttons.
   * @param {HTMLElement} host Its element.
   * @param {AbortSignal} signal Aborts when that is removed.
   */
  fill(part, host, signal) {
    if (part === "brief") fillBrief(this, host);
    else new Desk(this, host, signal);
  }
}
