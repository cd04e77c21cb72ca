import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Commands } from "../../nbsky/frontend/runtime/commands";
import { State } from "../../nbsky/frontend/runtime/state";

const signal = new AbortController().signal;

/** A model that `receive` updates as a host would, key by key. */
function fakeModel(values: Record<string, unknown>) {
  const listeners = new Map<string, () => void>();
  const reports: Record<string, unknown>[] = [];
  return {
    live: true,
    reports,
    get: (key: string) => values[key],
    on: (key: string, listener: () => void) => listeners.set(key, listener),
    set: (changes: Record<string, unknown>) => reports.push(changes) && Object.assign(values, changes),
    send() {},
    async receive(changes: Record<string, unknown>) {
      const changed = Object.keys(changes).filter((key) => values[key] !== changes[key]);
      Object.assign(values, changes);
      for (const key of changed) listeners.get(key)?.();
      await Promise.resolve();
    },
  };
}

function open() {
  const model = fakeModel({ yaw: 0, _written: { yaw: 0 }, _heard: {} });
  return { model, state: new State<{ yaw: number }>(model, signal) };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a second of changes is under 30 reports, and ends on the last value", () => {
  const { model, state } = open();
  for (let yaw = 1; yaw <= 250; yaw++) {
    state.set({ yaw });
    vi.advanceTimersByTime(4);
  }
  vi.runAllTimers();
  expect(model.reports.length).toBeLessThan(30);
  expect(model.reports.at(-1)).toMatchObject({ yaw: 250, _stamp: { seen: { yaw: 0 } } });
});

test("Python's write wins over an unsent change, even with the value that the model had", async () => {
  const { model, state } = open();
  state.set({ yaw: 50 });
  await model.receive({ yaw: 0, _written: { yaw: 1 } });
  vi.runAllTimers();
  expect([state.values.yaw, model.reports]).toEqual([0, []]);
});

test("another window's report does not pull back a value that has moved on", async () => {
  const { model, state } = open();
  await model.receive({ yaw: 10, _heard: { page: "other", count: 1 } });
  expect(state.values.yaw).toBe(10);
  state.set({ yaw: 50 });
  await model.receive({ yaw: 20, _heard: { page: "other", count: 2 } });
  expect(state.values.yaw).toBe(50);
});

test("after a reconnection has put back an old value, the page's own last report holds", async () => {
  const { model, state } = open();
  for (const yaw of [14, 109]) {
    state.set({ yaw });
    vi.runAllTimers();
  }
  const [first, last] = model.reports.map(({ _stamp }) => _stamp);
  await model.receive({ _heard: first });
  await model.receive({ yaw: 14 });
  await model.receive({ yaw: 109, _heard: last });
  expect(state.values.yaw).toBe(109);
});

test("commands that are done are skipped, and the rest get the traits pinned before them", () => {
  const model = fakeModel({
    _commands: { first: 4, last: 5, done: 4 },
    _command_0: { id: 4, name: "step", pins: ["source", "speed"], changes: { source: "a", speed: 1 } },
    _command_1: { id: 5, name: "reset", pins: ["source", "speed"], changes: { speed: 2 } },
  });
  const { waiting } = new Commands(model, () => {}, signal);
  expect(waiting).toEqual([{ id: 5, name: "reset", pinned: { source: "a", speed: 2 } }]);
});
