// The browser's storage. It may be full or forbidden, as in some private windows and frames, or edited by a person.

const VERSION = 1;

export function attempt<Result>(action: () => Result) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** What storage has refused. It lasts as long as the page, and all of the page's bundles share it. */
const refused = ((globalThis as { nbskyRefused?: Map<string, string> }).nbskyRefused ??= new Map<string, string>());

/** The rest of each key that starts so. */
export function keysUnder(prefix: string) {
  const all = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...refused.keys()]);
  return [...all].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
}

/** What storage has refused for a key, then what it has, since another tab may have had more luck. */
export function stored<Value>(key: string): Value[] {
  return [refused.get(key), attempt(() => localStorage.getItem(key))].flatMap((text) => {
    const { version, ...value } = attempt(() => JSON.parse(text!)) ?? {};
    return version === VERSION ? value : [];
  });
}

/** With no value, remove it. Returns whether it will outlast the page. */
export function store(key: string, value?: object) {
  const text = JSON.stringify({ version: VERSION, ...value });
  const isDone = attempt(() => (value ? localStorage.setItem(key, text) : localStorage.removeItem(key)) ?? true);
  if (isDone || !value) refused.delete(key);
  else refused.set(key, text);
  return Boolean(isDone);
}
