/** A signal that aborts when the first of these does. Safari has AbortSignal.any only from 17.4. */
export function firstOf(...signals: AbortSignal[]) {
  const first = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) first.abort(signal.reason);
    else signal.addEventListener("abort", () => first.abort(signal.reason), { signal: first.signal });
  }
  return first.signal;
}
