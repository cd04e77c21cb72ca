import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { PRIORITY, RequestQueue } from "../../nbsky/frontend/assets/requests";
import type { Model, RequestedPart } from "../../nbsky/frontend/platform/host";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A Python that answers when it is told to, with the first two parts of the latest request. */
function python() {
  const asked: string[] = [];
  const [sent, closed] = [new Set<string>(), new Set<string>()];
  let latest = { parts: [] as RequestedPart[], done: () => {} };
  const queue = new RequestQueue((_, parts) => {
    asked.push(parts.map((part) => part.join("")).join(" "));
    return new Promise((done) => (latest = { parts, done }));
  });
  const wish = (id: string, names: string, priority: number, signal = new AbortController().signal) => {
    const lacking = () => [...names].filter((name) => !sent.has(id + name));
    return queue.until({ id, model: {} as Model, priority, lacking, canAsk: () => !closed.has(id) }, signal);
  };
  const answer = async () => {
    await vi.advanceTimersByTimeAsync(0);
    for (const part of latest.parts.slice(0, 2)) sent.add(part.join(""));
    latest.done();
    await vi.advanceTimersByTimeAsync(0);
  };
  return { asked, sent, closed, queue, wish, answer };
}

test("one request is under way at a time, and what is in view overtakes what is fetched ahead", async () => {
  const { asked, wish, answer } = python();
  const ahead = wish("a", "12345", PRIORITY.ahead);
  await vi.advanceTimersByTimeAsync(0);
  const inView = [wish("b", "1", PRIORITY.inView), wish("c", "1", PRIORITY.inView)];
  for (let turn = 0; turn < 4; turn++) await answer();
  await Promise.all([ahead, ...inView]);
  expect(asked).toEqual(["a1 a2 a3 a4 a5", "b1 c1", "a3 a4 a5", "a5"]);
});

test("what comes unasked ends a wait, and what is given up is not asked for again", async () => {
  const { asked, sent, queue, wish, answer } = python();
  const turnedAway = new AbortController();
  const [kept, dropped] = [wish("a", "1", PRIORITY.ahead), wish("b", "123", PRIORITY.inView, turnedAway.signal)];
  await vi.advanceTimersByTimeAsync(0);
  sent.add("a1");
  queue.noteArrival();
  await kept;
  turnedAway.abort();
  await expect(dropped).rejects.toThrow("abort");
  await answer();
  expect(asked).toEqual(["b1 b2 b3"]);
});

test("a request that was lost is made again, and one to a closed model holds up no other", async () => {
  const { asked, closed, queue, wish } = python();
  void wish("a", "1", PRIORITY.inView);
  void wish("b", "1", PRIORITY.ahead);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(asked).toEqual(["a1", "a1"]);
  closed.add("a");
  queue.noteArrival();
  await vi.advanceTimersByTimeAsync(0);
  expect(asked.at(-1)).toBe("b1");
});
