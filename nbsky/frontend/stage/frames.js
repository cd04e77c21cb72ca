// One animation frame loop for the page. It runs only while some stage asks for it.

const waiting = new Set();
let scheduled = false;

let previous = null;
let period = 0;

function run(now) {
  scheduled = false;
  if (previous !== null) period += (Math.min(now - previous, 100) - period) / 4;
  const stages = [...waiting];
  waiting.clear();
  for (const stage of stages) stage.frame(now);
  previous = scheduled ? now : null;
}

/** @returns {number} Milliseconds from frame to frame, when something last moved. */
export const framePeriod = () => period;

/** @returns {boolean} Whether that was well short of 60 frames a second, so that the page should spare itself. */
export const struggling = () => period > 22;

/** @param {{frame: (now: number) => void}} stage Its `frame` is called once, at the next frame. */
export function requestFrame(stage) {
  waiting.add(stage);
  if (!scheduled) {
    scheduled = true;
    requestAnimationFrame(run);
  }
}
