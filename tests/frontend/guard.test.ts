import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Guard } from "../../nbsky/frontend/gpu/guard";

const AREA = { x: 0, y: 0, width: 800, height: 400 };

/** A GPU on which a whole draw takes `whole` milliseconds, and every wait `lag` more. */
function simulate(whole: number, lag = () => 1) {
  let owed = 0;
  const bands: number[] = [];
  const guard = new Guard(async () => {
    vi.advanceTimersByTime(owed + lag());
    owed = 0;
  });
  const draw = ({ height }: typeof AREA) => {
    bands.push(height);
    owed += (whole * height) / AREA.height;
  };
  const work = { cost: { perPixel: Infinity }, area: AREA, draw };
  return { bands, run: (signal = new AbortController().signal) => guard.run(work, signal) };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a quick shader is tried in bands once, then drawn whole", async () => {
  const { bands, run } = simulate(5);
  await run();
  expect(bands.splice(0).reduce((sum, rows) => sum + rows)).toBe(400);
  await run();
  expect(bands).toEqual([400]);
});

test("no band of a slow shader takes much over a tenth of a second", async () => {
  const { bands, run } = simulate(4000);
  await run();
  await run();
  expect(Math.max(...bands) * 10).toBeLessThanOrEqual(120);
});

test("a page that lags does not make bands thinner", async () => {
  const { bands, run } = simulate(5, () => 300);
  await run();
  expect(bands.length).toBeLessThan(10);
});

test.for([2, 3, 7, 100])("nor does one that lags in all but every %ith wait", async (period) => {
  let waits = 0;
  const { bands, run } = simulate(5, () => (waits++ % period === 1 ? 2 : 250));
  for (let frame = 0; frame < 5; frame++) await run();
  expect(bands.length).toBeLessThan(15);
});

test("an abandoned draw stops between bands", async () => {
  const { bands, run } = simulate(4000);
  const abandon = new AbortController();
  bands.push = (rows) => (abandon.abort(), Array.prototype.push.call(bands, rows));
  await expect(run(abandon.signal)).rejects.toThrow("aborted");
  expect(bands.length).toBe(1);
});
