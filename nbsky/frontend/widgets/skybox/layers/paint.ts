// Keeps a trail true to Python's record of a layer's paint, and that record true to how far the trail has faded.

import type { Gpu } from "../../../gpu/gpu";
import { PAGE } from "../../../runtime/state";
import type { Skybox } from "../skybox";
import type { Deed } from "./deeds";
import type { Faded, Painted, Stroke } from "./description";
import { GONE, Trail } from "./trail";

/** Seconds between reports while paint fades. */
const REPORT = 0.25;

const strengthIn = (faded: Faded, number: number) => faded.find(([end]) => number < end)?.[1] ?? 1;

export class Paint {
  readonly trail: Trail;
  /** What the trail was last drawn from, the number of the next stroke, and the highest id so far. */
  #drawn?: { revision: number; undone: number; rest: string };
  #next = 0;
  #latest = 0;
  #undrawn: Deed[] = [];
  /** How far the record's strokes have faded here. */
  #faded: Faded = [];
  /** The number of the first stroke that may still be drawing itself. */
  #timed = Infinity;
  /** Seconds of fading that Python has not been told of. */
  #unreported = 0;

  constructor(
    gpu: Gpu,
    readonly skybox: Skybox,
    readonly id: string,
  ) {
    this.trail = new Trail(gpu);
  }

  get #deeds() {
    return this.skybox.overlays.brush.deeds;
  }

  /** At a decay of 1 it is drawn anew from the record, so that a hover's trail does not stay for good. */
  follow(painted: Painted, decay: number, deeds: Deed[]) {
    const { revision } = painted;
    const now = { revision, undone: this.#deeds.revision, rest: decay < 1 ? "" : `at ${painted.faded}` };
    const before = this.#drawn;
    this.#undrawn.push(...deeds);
    if (before && revision < before.revision) return; // A capture's, from before.
    const isNew = before?.revision !== revision;
    const anew = isNew || before.undone !== now.undone || (now.rest !== "" && now.rest !== before.rest);
    this.#drawn = now;
    if (anew && !isNew) this.#report();
    this.#draw(painted, anew && !isNew ? this.#faded : [], anew);
  }

  #draw({ first, end, faded, heard, replays }: Painted, own: Faded, anew: boolean) {
    const { model, autoplay } = this.skybox;
    const { trail } = this;
    const unheard = this.#deeds.unheard(this.id, heard);
    const isCleared = unheard.some(({ stroke }) => !stroke);
    if (anew) {
      trail.clear();
      [this.#next, this.#faded, this.#timed, this.#unreported] = [first, [], Infinity, 0];
    }
    for (; this.#next < end; this.#next++) {
      const stroke = model.get(`_stroke_${this.id}_${this.#next}`) as (Stroke & { id: number; page: string }) | null;
      if (!stroke) continue;
      const strength = Math.min(
        replays && !stroke.page ? 1 : strengthIn(faded, this.#next),
        strengthIn(own, this.#next),
      );
      const isTimed = stroke.duration && stroke.id > this.#latest && strength === 1 && !autoplay.held;
      this.#latest = Math.max(this.#latest, stroke.id);
      if (isTimed) this.#timed = Math.min(this.#timed, this.#next);
      if (this.#faded.at(-1)?.[1] === strength && this.#next !== this.#timed) this.#faded.pop();
      this.#faded.push([this.#next + 1, strength]);
      // This page drew its own as they were made.
      if (!isCleared && (anew || stroke.page !== PAGE))
        trail.add(isTimed ? stroke : { ...stroke, duration: 0 }, strength);
    }
    if (anew) this.#undrawn = unheard;
  }

  /** Returns whether it is still changing. */
  advance(seconds: number, decay: number) {
    const { trail } = this;
    trail.advance(seconds, decay);
    for (const { stroke } of this.#undrawn.splice(0)) {
      if (stroke) trail.add(stroke);
      else trail.clear();
    }
    const isChanging = trail.drawing || Boolean(trail.cube && decay < 1);
    if (!trail.drawing) this.#timed = Infinity;
    if (decay === 1 || !this.#faded.some(([, strength]) => strength)) return isChanging;
    const fade = (strength: number) => (strength < GONE || !isChanging ? 0 : strength);
    const keep = decay ** (60 * seconds);
    this.#faded = this.#faded
      .map(([end, strength]): Faded[0] => [end, end > this.#timed ? strength : fade(strength * keep)])
      .filter(([, strength], at, all) => strength || all[at + 1]?.[1] !== 0);
    this.#unreported += seconds || 1e-9;
    if (this.#unreported >= REPORT || !this.#faded.at(-1)![1]) this.#report();
    return isChanging;
  }

  #report() {
    if (this.#unreported) this.#deeds.report(this.id, this.#drawn!.revision, this.#faded);
    this.#unreported = 0;
  }
}
