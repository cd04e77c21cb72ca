import { Vector3 } from "three";
import { expect, test, vi } from "vitest";
import type { SkyAsset } from "../../nbsky/frontend/assets/sky";
import { Tiles } from "../../nbsky/frontend/assets/tiles";
import { type Host, NO_PYTHON } from "../../nbsky/frontend/platform/host";
import { pointOf } from "../../nbsky/frontend/widgets/skybox/faces";
import { tilesAround } from "../../nbsky/frontend/widgets/skybox/prefetch";

// These two need a GPU.
vi.mock("../../nbsky/frontend/assets/decode", () => ({}));
vi.mock("../../nbsky/frontend/assets/sky", () => ({}));

const AHEAD = new Vector3(0, 0, -1);

test.each([
  [false, 48e6],
  [true, 6e6],
])("a zoom into a 16k sky, HDR: %s, fetches the nearest tiles and no more than %d texels", (hdr, budget) => {
  const tiles = new Tiles({ request: NO_PYTHON } as Host, "sky");
  tiles.shape = { sides: [256, 652, 1304, 2608, 5216], hdr, gain: 1, density: 0.5 };
  const places = tilesAround({ ...tiles.shape, tiles, wanted: 1 } as SkyAsset, 20_000, AHEAD);
  const texels = places.reduce((sum, place) => sum + tiles.area(place).width ** 2, 0);
  expect(texels).toBeLessThanOrEqual(budget);
  expect(texels).toBeGreaterThan(0.9 * budget);
  expect(new Set(places.map(([level]) => level))).toEqual(new Set([4]));
  const angles = places.map((place) => pointOf(tiles, place).angleTo(AHEAD));
  expect(angles).toEqual(angles.toSorted((a, b) => a - b));
  expect(angles[0]).toBeLessThan(0.1);
});
