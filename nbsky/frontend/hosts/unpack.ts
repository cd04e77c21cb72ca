// Turns a bundle, as Python sends it, into a module. Both loaders carry this file, so it stays small.

const shared = globalThis as { nbskyModules?: Map<string, Promise<unknown>> };

export function fromBase64(base64: string) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Import gzipped JavaScript, once a page however many widgets and notebooks ask. A failure is not remembered. */
export function unpack<Module>(digest: string, read: () => Promise<BlobPart>): Promise<Module> {
  const modules = (shared.nbskyModules ??= new Map());
  const load = async () => {
    const text = new Blob([await read()]).stream().pipeThrough(new DecompressionStream("gzip"));
    const blob = await new Response(text, { headers: { "content-type": "text/javascript" } }).blob();
    return import(URL.createObjectURL(blob));
  };
  if (!modules.has(digest)) {
    modules.set(digest, load());
    modules.get(digest).catch(() => modules.delete(digest));
  }
  return modules.get(digest);
}
