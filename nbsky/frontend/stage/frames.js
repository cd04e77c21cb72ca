// One animation frame loop for the page. It runs only while some stage asks for it.

const waiting = new Set();
let scheduled = false;

let period = 0;

function run(now) {
  scheduled = false;
  const stages = [...waiting];
  waiting.clear();
  for (const stage of stages) stage.frame(now);
}

/** @param {number} milliseconds The time between two frames that a stage has drawn; 0 if it kept up. */
export function notePeriod(milliseconds) {
  period += (Math.min(milliseconds, 100) - period) / 8;
}

/** @returns {number} Milliseconds from frame to frame, when something last moved. */
export const framePeriod = () => period;

/** @returns {boolean} Whether that was well short of 60 frames a second, so that the page should spare itself. */
export const struggling = () => period > 20;

/** @param {{frame: (now: number) => void}} stage Its `frame` is called once, at the next frame. */
export function requestFrame(stage) {
  waiting.add(stage);
  if (!scheduled) {
    scheduled = true;
    requestAnimationFrame(run);
  }
}
