// The page's one animation frame loop. It runs only while some widget asks for a frame.

type Task = (now: number) => void;

const waiting = new Set<Task>();

function run(now: number) {
  const tasks = [...waiting];
  waiting.clear();
  for (const task of tasks) task(now);
}

/** Call `task` once, at the display's next frame, however often it is asked for. */
export function atNextFrame(task: Task) {
  if (!waiting.size) requestAnimationFrame(run);
  waiting.add(task);
}
