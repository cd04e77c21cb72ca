import { expect, test } from "vitest";
import { Recovery, RETRY } from "../../nbsky/frontend/runtime/recovery";

const LOOP = "while (x > 0.0) x++;";
const [EVICTED, STUCK] = [{ wasStuck: false }, { wasStuck: true }];

function widgetWith(userCode: string) {
  const state = { values: { _halted: "" }, set: (changes: object) => Object.assign(state.values, changes) };
  const widget = { state, userCode, messages: { set() {} } };
  return { widget, recovery: new Recovery(widget) };
}

test.each([
  [LOOP, STUCK, true, true],
  [LOOP, EVICTED, true, false],
  [LOOP, STUCK, false, false],
  ["color = vec4(1); // for a while", STUCK, true, false],
  ['#include "march.glsl"', STUCK, true, true],
])("%s, %o, drawing: %s, is stopped: %s", (code, gpu, wasDrawing, isStopped) => {
  const { recovery } = widgetWith(code);
  recovery.noteLoss(gpu, wasDrawing);
  expect(Boolean(recovery.objection())).toBe(isStopped);
});

test("stopped code runs again when it is edited or resumed", () => {
  const { widget, recovery } = widgetWith(LOOP);
  recovery.noteLoss(STUCK, true);
  widget.userCode = `${LOOP} `;
  expect(recovery.objection()).toBeUndefined();
  widget.userCode = LOOP;
  expect(recovery.objection()).toMatch("loop that never ends");
  recovery.resume();
  expect(recovery.objection()).toBeUndefined();
});

test("frames that evict one another come to rest, unless they move", () => {
  const waits = (wasDrawing: boolean) => {
    const { recovery } = widgetWith("");
    return [0, 5e3, 10e3, 15e3, 500e3].map((now) => recovery.noteLoss(EVICTED, wasDrawing, now));
  };
  expect(waits(false)).toEqual([0, RETRY, Infinity, Infinity, 0]);
  expect(waits(true)).toEqual([0, RETRY, RETRY, RETRY, 0]);
});
