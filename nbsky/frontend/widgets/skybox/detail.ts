// The tiles that one view of a sky needs beyond its cube, and where on the screen each of them lies.

import type { Matrix3 } from "three";
import type { Assets } from "../../assets/assets";
import { type SkyAsset, Tile } from "../../assets/sky";
import type { Place } from "../../assets/tiles";
import type { Rect, Size } from "../../gpu/gpu";
import { clamp } from "../../platform/numbers";
import { childrenOf, contains, FACES, pointOf } from "./faces";
import { type Lens, RADIAN } from "../../scene/lens";

/** The most bytes for all of a skybox's skies. */
export const SKY_BYTES = 220e6;
/** Tiles are loaded for a screen this many times as large, so that a turn finds them there. */
const MARGIN = 1.15;
/** Milliseconds in which a tile fades in. */
const FADE = 120;
/** Up to this many texels a pixel, sky.frag.glsl's bias would pick the first mipmap anyway, so it skips them. */
export const MAX_UNFILTERED = 1.5;

/** Just outside a tile, where it runs from 0 to 1: past its edges, and then its corners, in sky.frag.glsl's order. */
const [BEFORE, BEYOND] = [-0.05, 1.05];
const SURROUNDINGS = [
  ...[
    [BEFORE, 0.5],
    [0.5, BEFORE],
    [BEYOND, 0.5],
    [0.5, BEYOND],
  ],
  ...[
    [BEFORE, BEFORE],
    [BEYOND, BEFORE],
    [BEFORE, BEYOND],
    [BEYOND, BEYOND],
  ],
];

/** Whether a tile is as fine as a face of this side, or as fine as there is. Texels crowd towards a face's corners. */
export const isFineEnough = ({ tiles, sides, wanted }: SkyAsset, place: Place, side: number) =>
  place[0] === sides.length - 1 || (place[0] >= wanted && sides[place[0]] * pointOf(tiles, place).length() >= side);

/** Whether a level needs its mipmaps. One beyond the cube's is used only where it is finer than the screen. */
export const isShrunk = (sky: SkyAsset, level: number, lens: Lens, { height }: { height: number }) =>
  level > sky.wanted || sky.density * sky.sides[level] > MAX_UNFILTERED * lens.pixelsPerRadian(height);

export interface Patch {
  place: Place;
  scissor: Rect;
  /** For sky.frag.glsl. */
  uniforms: { tile: unknown; toFace: Matrix3; texels: number[]; opacity: number };
  /** 1 for each of its edges and corners beyond which detail is lacking, so that it must fade out there. */
  soft?: { softEdges: number[]; softCorners: number[] };
}

/** `lacking` are the tiles that the view needs and does not have. */
function soften({ tiles }: SkyAsset, patches: Patch[], lacking: Place[]) {
  for (const patch of lacking.length ? patches : []) {
    const flags = SURROUNDINGS.map(([x, y]) => {
      const isThere = (place: Place) => contains(tiles, place, beside);
      const beside = pointOf(tiles, patch.place, x, y);
      const asFine = patches.some(({ place }) => place[0] >= patch.place[0] && isThere(place));
      return Number(!asFine && lacking.some(isThere));
    });
    if (flags.includes(1)) patch.soft = { softEdges: flags.slice(0, 4), softCorners: flags.slice(4) };
  }
}

/**
 * Asks for the tiles in view, and returns those to draw, coarse ones first, whether they hide the cube, and the side of
 * a face that is as fine as the view.
 * While a tile is on its way, any that is loaded above or below it stands in. `bytes` is the most that they may take.
 */
export function detailOf(assets: Assets, sky: SkyAsset, lens: Lens, size: Size, bytes: number, fades: boolean) {
  const { tiles, sides, wanted } = sky;
  const last = sides.length - 1;
  // A screen takes about six texels a pixel, given the margin and a level that is up to twice as fine as it needs.
  const afforded = Math.min(1, Math.sqrt(bytes / tiles.weight(6 * size.width * size.height)));
  const side = 2 * lens.pixelsPerRadian(size.height, Number(lens.projection === "planet")) * afforded;
  const patches: Patch[] = [];
  const lacking: Place[] = [];
  const axis = lens.ray(0, 0);
  const reach = lens.angleAt(MARGIN * Math.hypot(1, lens.aspect)) * RADIAN;
  let isExact = lens.projection === "perspective";

  /** Returns whether nothing coarser shows through. */
  const visit = (place: Place, asks: boolean, isSpare: boolean): boolean => {
    const [level, face] = place;
    const at = (x: number, y: number) => pointOf(tiles, place, x, y);
    if (at(0.5, 0.5).angleTo(axis) > reach + 1.5 / tiles.across(level)) return true;
    const points = [0, 0.5, 1].flatMap((x) => [0, 0.5, 1].map((y) => lens.place(at(x, y).normalize())));
    // A little wider, for the border. Other projections also bend a tile's edges.
    const pad = lens.projection === "perspective" ? 0.02 : 0.1;
    const [[left, right], [bottom, top]] = [0, 1].map((index) => {
      const values = points.map((point) => clamp(point[index] || 0, -1e3, 1e3));
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return [low - pad * Math.min(high - low, 9), high + pad * Math.min(high - low, 9)];
    });
    const outside = Math.max(left, bottom, -right, -top);
    if (outside > MARGIN) return true;

    const isFine = isFineEnough(sky, place, side);
    if (isFine && level <= sky.level) return outside > 1;
    const filter = isShrunk(sky, level, lens, size) ? "mipmap" : "linear";
    const key = `${tiles.id} ${place} ${filter}`;
    const take = (loads: unknown) => {
      if (bytes <= 0 || level <= Math.max(sky.level, 0) || !(loads || assets.find<Tile>(key)?.texture))
        return undefined;
      const tile = assets.use(key, () => new Tile(assets.gpu, tiles, place, filter));
      bytes -= tile.bytes;
      return tile;
    };
    const opacityOf = (tile?: Tile) => (tile?.texture ? (fades ? (performance.now() - tile.fadesFrom) / FADE : 1) : 0);
    let tile = isFine ? take(asks && (tiles.canAsk || tiles.has(place))) : undefined;
    let covered = opacityOf(tile) >= 1;
    // Below a tile that is fine enough, look just one level down.
    if (!covered && level < last && !isSpare) {
      const asksBelow = !isFine || (!tiles.canAsk && !tile);
      covered = childrenOf(tiles, place)
        .map((child) => visit(child, asksBelow, isFine))
        .every(Boolean);
    }
    if (isFine && !isSpare && !covered && !tile?.texture && outside <= 1) lacking.push(place);
    if (!covered && !isFine) tile = take(level >= wanted && tiles.has(place));
    if (tile?.texture && outside <= 1) {
      const [x, y, farX, farY] = [left, bottom, right, top].map((edge, index) =>
        Math[index < 2 ? "floor" : "ceil"](((clamp(edge, -1, 1) + 1) / 2) * (index % 2 ? size.height : size.width)),
      );
      const area = tiles.area(place);
      const texels = [sides[level] / 2 - area.x, sides[level] / 2 - area.y, sides[level] / 2];
      const uniforms = { tile: tile.texture, toFace: FACES[face], texels, opacity: Math.min(1, opacityOf(tile)) };
      patches.unshift({ place, scissor: { x, y, width: farX - x, height: farY - y }, uniforms });
      isExact &&= points.flat().every(Number.isFinite); // Or it reaches behind the camera, and its box is a guess.
    }
    return covered || opacityOf(tile) >= 1 || outside > 1;
  };

  // A capture waits for the cube anyway. A screen asks for its tiles at once, ahead of the cube's.
  const lacks =
    last > 0 && (fades || sky.level >= 0) && sky.level < last && (sky.level < wanted || sides[sky.level] < side);
  const covered = lacks && FACES.map((_, face) => visit([0, face, 0, 0], true, false)).every(Boolean);
  soften(sky, patches, lacking);
  return { patches, side, hidesCube: covered && isExact };
}
