// The one loader of bundles: the engine itself, and on demand the editor, the inspector, MathJax and others.
// The small scripts that start the engine carry this file, so it stays small.

/** Where a host has a bundle's gzipped JavaScript, and a digest of that. */
export interface Bundle {
  id: string;
  digest: string;
}

const shared = globalThis as { nbskyModules?: Map<string, Promise<unknown>> };

export function fromBase64(base64: string) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Import a bundle, once a page however many widgets and notebooks ask. A failure is not remembered. */
export function loadBundle<Module>(
  host: { bytes(id: string): Promise<BlobPart> },
  { id, digest }: Bundle,
): Promise<Module> {
  const modules = (shared.nbskyModules ??= new Map());
  const load = async () => {
    const text = new Blob([await host.bytes(id)]).stream().pipeThrough(new DecompressionStream("gzip"));
    const blob = await new Response(text, { headers: { "content-type": "text/javascript" } }).blob();
    return import(URL.createObjectURL(blob));
  };
  if (!modules.has(digest)) {
    modules.set(digest, load());
    modules.get(digest).catch(() => modules.delete(digest));
  }
  return modules.get(digest);
}
