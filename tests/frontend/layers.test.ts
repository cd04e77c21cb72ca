import { expect, test } from "vitest";
import type { Description } from "../../nbsky/frontend/widgets/skybox/layers/description";
import { directionAt, texelAt } from "../../nbsky/frontend/widgets/skybox/layers/place";
import { direction, Lens, type Projection } from "../../nbsky/frontend/scene/lens";

const UNTURNED = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const layer = (own: Partial<Description>) => ({ turn: UNTURNED, ...own }) as Description;

test.each<Projection>(["perspective", "fisheye", "planet", "equirect"])(
  "a place and its direction: %s",
  (projection) => {
    const lens = new Lens({ yaw: 140, pitch: -20, roll: 10, fov: 80, projection }, 1.5);
    const [x, y] = lens.project(directionAt(lens, [0.2, 0.7])!)!;
    expect([x, y]).toEqual([expect.closeTo(-0.6), expect.closeTo(-0.4)]);
  },
);

test("the pointer finds its texel on a cube, a part that crosses the wrap, and a photo", () => {
  // Faces of 2 x 2 in rims of 1. These look at the top right texel of front, right, back, left, up and down.
  const cube = layer({ shape: "cube", size: [12, 8] });
  const looks = [[10, 10], [100, 10], [190, 10], [280, 10], [135, 80], [45, -80]]; // prettier-ignore
  expect(looks.map(([yaw, pitch]) => texelAt(cube, direction(yaw, pitch)))).toEqual([14, 18, 22, 62, 66, 70]);

  const part = layer({ shape: "panorama", size: [4, 2], span: [160, 200, 10, -10] });
  expect([165, -165, 0].map((yaw) => texelAt(part, direction(yaw, -5)))).toEqual([4, 7, undefined]);

  const photo = layer({ shape: "photo", size: [4, 2], fov: 90 });
  expect([-60, 10, 180].map((yaw) => texelAt(photo, direction(yaw, 5)))).toEqual([0, 2, undefined]);
});
