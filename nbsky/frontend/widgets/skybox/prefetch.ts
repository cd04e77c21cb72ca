// Fetches a zoomed sky all round while Python is free, since it answers nothing while a cell runs.

import type { Vector3 } from "three";
import { PRIORITY } from "../../assets/requests";
import type { SkyAsset } from "../../assets/sky";
import type { Place } from "../../assets/tiles";
import { isFineEnough } from "./detail";
import { childrenOf, FACES, pointOf } from "./faces";

/** Texels to fetch for one view: all of an 8k JPEG, in about 15 MB. HDR weighs more. They stay off the GPU. */
const BUDGET = { usual: 48e6, hdr: 6e6 };
/** Milliseconds between plans, so that a zoom in progress is not followed through every level. */
const INTERVAL = 1000;

/** The tiles that are as fine as a face of this side, the nearest to `axis` first, as far as the budget goes. */
export function tilesAround(sky: SkyAsset, side: number, axis: Vector3) {
  const { tiles } = sky;
  const nearest = (places: Place[]) => {
    let left = BUDGET[sky.hdr ? "hdr" : "usual"];
    return places
      .map((place) => ({ place, angle: pointOf(tiles, place).angleTo(axis) }))
      .sort((a, b) => a.angle - b.angle)
      .flatMap(({ place }) => ((left -= tiles.area(place).width ** 2) > 0 ? [place] : []));
  };
  let places = FACES.map((_, face): Place => [0, face, 0, 0]);
  for (let level = 1; level < sky.sides.length; level++) {
    const finer = places.flatMap((place) => (isFineEnough(sky, place, side) ? [place] : childrenOf(tiles, place)));
    places = level > sky.wanted ? nearest(finer) : finer;
  }
  return places.filter(([level]) => level > sky.wanted);
}

export class Prefetch {
  #plan?: () => void;
  #timer?: ReturnType<typeof setTimeout>;
  #fetching?: AbortController;

  /** Call with each frame on screen. `side` is that of a face which is as fine as the screen. */
  follow(sky: SkyAsset, side: number, axis: Vector3) {
    if (!sky.tiles.canAsk || sky.sides[sky.wanted] >= side) return this.stop();
    this.#plan = () => {
      this.stop();
      this.#fetching = new AbortController();
      sky.tiles.expect(tilesAround(sky, side, axis), PRIORITY.ahead, this.#fetching.signal).catch(() => {});
    };
    this.#timer ??= setTimeout(() => this.#plan!(), INTERVAL);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#fetching?.abort();
    this.#timer = this.#fetching = undefined;
  }
}
