// One animation frame loop for the page. It runs only while some stage asks for it.

const waiting = new Set();
let scheduled = false;

function run(now) {
  scheduled = false;
  const stages = [...waiting];
  waiting.clear();
  for (const stage of stages) stage.frame(now);
}

/** @param {{frame: (now: number) => void}} stage Its `frame` is called once, at the next frame. */
export function requestFrame(stage) {
  waiting.add(stage);
  if (!scheduled) {
    scheduled = true;
    requestAnimationFrame(run);
  }
}
