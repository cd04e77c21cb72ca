import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Listeners } from "../../nbsky/frontend/platform/listeners";
import { FrameLoop } from "../../nbsky/frontend/runtime/frame-loop";
import type { Painted } from "../../nbsky/frontend/runtime/painted";

const FRAME = 16;
const SIZE = { width: 4, height: 2 };

const context = vi.hoisted(() => ({ life: new AbortController() }));
vi.mock("../../nbsky/frontend/gpu/context", () => ({ takeFrame: () => "frame" }));
vi.mock("../../nbsky/frontend/assets/assets", () => ({
  Assets: class {
    settled = true;
    releaseUnused() {}
    release() {}
  },
}));
vi.mock("../../nbsky/frontend/gpu/gpu", () => ({
  sameSize: (one: typeof SIZE, other: typeof SIZE) => one.width === other.width,
  currentGpu: (alpha: boolean) => ({
    alpha,
    lost: context.life.signal,
    wasStuck: false,
    gl: { isContextLost: () => false },
    guard: { finish: async () => {} },
    fit: (size: unknown) => size,
    screen: (size: unknown) => size,
  }),
}));

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("document", Object.assign(new EventTarget(), { hidden: false }));
  vi.stubGlobal("requestAnimationFrame", (run: (now: number) => void) => setTimeout(() => run(Date.now()), FRAME));
});
afterEach(() => void vi.useRealTimers());

/** A loop round a widget whose painter only keeps a log. */
function looping() {
  const log: string[] = [];
  const view = { visible: true, stale: true, show: () => (view.stale = false), fail: () => log.push("fail") };
  const life = new AbortController();
  const widget = {
    model: { get: () => ({ first: 1, last: 0, done: 0 }), on() {}, send: vi.fn() },
    state: { values: { _halted: "" }, changed: new Listeners() },
    signal: life.signal,
    messages: { set: vi.fn() },
    waitingFor: {},
    scene: { update: async () => {}, release() {} },
    views: new Set([view]),
    drawn: new Listeners(),
    steered: new Listeners(),
    transparent: false,
    userCode: "",
    size: SIZE,
    laidOutSize: SIZE as typeof SIZE | undefined,
    tick: vi.fn((seconds: number) => seconds < 0),
    draw: () => void log.push("draw"),
    createPainter: () => ({
      prepare: () => true,
      perform: ({ size }: { size: typeof SIZE }, { name }: { name: string }) => log.push(`${name} ${size.width}`),
      draw: () => widget.draw(),
      dispose: () => log.push("dispose"),
    }),
  };
  const loop = new FrameLoop(widget as unknown as Painted);
  const after = async (frames: number) => {
    await vi.advanceTimersByTimeAsync(frames * FRAME);
    return log.splice(0);
  };
  loop.shown();
  return { loop, widget, view, life, after };
}

test("any number of changes make one frame, and then it rests", async () => {
  const { loop, after } = looping();
  expect(await after(5)).toEqual(["draw"]);
  for (let change = 0; change < 3; change++) loop.redraw();
  expect(await after(5)).toEqual(["draw"]);
  expect(vi.getTimerCount()).toBe(0);
});

test("out of sight nothing is drawn and no time passes", async () => {
  const { loop, widget, view, after } = looping();
  widget.tick.mockReturnValue(true);
  await after(3);
  view.visible = false;
  loop.redraw();
  expect(await after(100)).toEqual([]);
  view.visible = true;
  loop.request();
  expect(await after(1)).toEqual(["draw"]);
  expect(widget.tick.mock.calls.flat()).toEqual([0, FRAME / 1000, FRAME / 1000, 0]);
  widget.tick.mockReturnValue(false);
  await after(2);
});

test("commands run in order, and again if the size was guessed wrongly", async () => {
  const { loop, widget, after } = looping();
  widget.laidOutSize = undefined;
  loop.enqueue({ name: "stroke", id: 1 });
  loop.enqueue({ name: "step", id: 2 });
  expect(await after(3)).toEqual(["stroke 4", "step 4", "draw"]);
  expect(widget.model.send.mock.calls).toEqual([[{ type: "done", id: 2 }]]);
  widget.size = widget.laidOutSize = { width: 8, height: 2 };
  loop.redraw();
  expect(await after(3)).toEqual(["dispose", "stroke 8", "step 8", "draw"]);
});

test("after a lost context it draws again by itself, and after closing it does not", async () => {
  const { loop, life, after } = looping();
  await after(3);
  const lost = context.life;
  context.life = new AbortController();
  lost.abort();
  expect(await after(3)).toEqual(["dispose", "draw"]);
  life.abort();
  loop.redraw();
  expect(await after(3)).toEqual(["dispose"]);
});

test("a frame that fails says why, and is not tried again and again", async () => {
  const { widget, after } = looping();
  vi.spyOn(console, "error").mockImplementation(() => {});
  widget.draw = () => {
    throw new Error("no memory");
  };
  expect(await after(10)).toEqual(["fail"]);
  expect(widget.messages.set).toHaveBeenLastCalledWith("frame", "nbsky cannot draw: no memory");
});
