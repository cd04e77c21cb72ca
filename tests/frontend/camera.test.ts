import { Vector3 } from "three";
import { expect, test } from "vitest";
import { anglesOf, direction, Lens, wrap } from "../../nbsky/frontend/scene/lens";
import { between, facing, limited, overhang, walked, zoomed } from "../../nbsky/frontend/widgets/skybox/poses";

const POSE = { yaw: 0, pitch: 0, roll: 0, fov: 90, position: [0, 0, 5] };
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 6));

test("front is -Z and right is +X, and angles survive a direction", () => {
  expect(direction(0, 0).toArray()).toEqual(near([0, 0, -1]));
  expect(direction(90, 0).toArray()).toEqual(near([1, 0, 0]));
  expect(Object.values(anglesOf(direction(-130, 40)))).toEqual(near([-130, 40]));
  expect([180, -180, 540.5, 12.34].map(wrap)).toEqual([-180, -180, -179.5, 12.34]);
});

test("a lens puts a direction where its ray is, and nothing from behind", () => {
  const lens = new Lens({ ...POSE, yaw: 40, pitch: -10, roll: 25, projection: "perspective" }, 2);
  expect(lens.project(lens.ray(0.3, -0.8).normalize())).toEqual(near([0.3, -0.8]));
  expect(lens.project(lens.ray(0.3, -0.8).normalize().negate())).toBeUndefined();
});

test("a flight goes the short way round, and zooms evenly in ratio", () => {
  expect(between({ ...POSE, yaw: 170 }, { yaw: -150, fov: 10 }, 0.5)).toEqual({ yaw: -170, fov: expect.closeTo(30) });
});

test("an orbit keeps its centre ahead, and a walk stays level", () => {
  expect(facing(POSE, 90, 0, new Vector3()).position).toEqual(near([-5, 0, 0]));
  expect(walked({ ...POSE, yaw: 90, pitch: 60 }, [0, 0, 1], 2).position).toEqual(near([2, 0, 5]));
});

test("zooming has limits, and does not jump to them from beyond", () => {
  expect(zoomed(POSE, 1e-6, "perspective").fov).toBe(5);
  expect(zoomed({ ...POSE, fov: 2 }, 0.5, "perspective").fov).toBe(2);
});

test("a move stops at the edge of a partial sky, and may always come back", () => {
  const off = (pose: typeof POSE) => overhang(pose, 1, [-60, 60, 50, -50]);
  const turn = (from: typeof POSE, by: number) => limited(from, (share) => ({ yaw: from.yaw + by * share }), off).yaw;
  expect(turn(POSE, 40)).toBeCloseTo(15, 1);
  expect(turn({ ...POSE, yaw: 80 }, -10)).toBe(70);
  expect(turn({ ...POSE, yaw: 80 }, 10)).toBeUndefined();
});
