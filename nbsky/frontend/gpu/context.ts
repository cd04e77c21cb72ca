// Gets a WebGL2 context from any browser that has one, and takes finished frames out of it.

type Canvas = OffscreenCanvas | HTMLCanvasElement;

/** Throws if the browser refuses. Safari before 17 and WebKitGTK have WebGL2 only on a canvas element. */
export function createContext(alpha: boolean): { canvas: Canvas; gl: WebGL2RenderingContext } {
  // Scenes that need depth or antialiasing bring their own target, so that plain pictures do not pay for them.
  const options = { alpha, antialias: false, depth: false, stencil: false };
  const offscreen = new OffscreenCanvas(1, 1);
  try {
    const gl = offscreen.getContext("webgl2", options);
    if (gl) return { canvas: offscreen, gl };
  } catch {
    // An OffscreenCanvas throws, and does not return null, for a kind of context that it has never heard of.
  }
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", options) as WebGL2RenderingContext | null;
  if (!gl) throw new Error("this browser has no WebGL2. Turn on hardware acceleration, or try another browser.");
  return { canvas, gl };
}

let relay: OffscreenCanvasRenderingContext2D | undefined;

/** What has just been drawn on a canvas. An element cannot give its pixels away, so that costs one copy. */
export function takeFrame(canvas: Canvas) {
  if (canvas instanceof OffscreenCanvas) return canvas.transferToImageBitmap();
  relay ??= new OffscreenCanvas(1, 1).getContext("2d")!;
  // Giving a canvas a size also clears it.
  Object.assign(relay.canvas, { width: canvas.width, height: canvas.height });
  relay.drawImage(canvas, 0, 0);
  return relay.canvas.transferToImageBitmap();
}
