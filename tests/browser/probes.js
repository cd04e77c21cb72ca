// Runs before each page's own scripts, and counts what the page asks of WebGL and of the kernel.

const probes = (window.probes = {
  draws: 0,
  shown: 0,
  links: 0,
  contexts: [],
  live: {},
  sent: [],
  stills: 0,
  receivedBytes: 0,
  largest: 0,
  kernelErrors: [],
  latency: 0,
});

function after(prototype, name, note) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    note(result, args, this);
    return result;
  };
}

const gl = WebGL2RenderingContext.prototype;
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"])
  after(gl, name, (result, args, context) => (probes.draws++, (probes.drawing = context)));
after(ImageBitmapRenderingContext.prototype, "transferFromImageBitmap", () => probes.shown++);
after(gl, "linkProgram", () => probes.links++);
for (const kind of ["Texture", "Framebuffer", "Renderbuffer", "Buffer", "Program"]) {
  const live = (probes.live[kind] = new Set());
  after(gl, `create${kind}`, (made) => live.add(made));
  after(gl, `delete${kind}`, (_, [gone]) => live.delete(gone));
}
for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
  after(prototype, "getContext", (context, [kind]) => {
    if (context && kind === "webgl2" && !probes.contexts.includes(context)) probes.contexts.push(context);
  });
}

/** Take the context away, as a browser does that has too many. */
probes.evict = () => probes.drawing.getExtension("WEBGL_lose_context").loseContext();

/** From the next draw on, finish nothing for two seconds and then be reset, as a GPU does in an endless loop. */
probes.hang = () => {
  const [context, draws] = [probes.drawing, probes.draws];
  let reset;
  context.getSyncParameter = (...all) => {
    if (probes.draws === draws) return gl.getSyncParameter.apply(context, all);
    reset ??= setTimeout(() => context.getExtension("WEBGL_lose_context").loseContext(), 2000);
    return context.UNSIGNALED;
  };
};

const head = (data) => (data instanceof ArrayBuffer ? new TextDecoder().decode(data.slice(0, 4000)) : String(data));
const delayed = (action) => (probes.latency ? setTimeout(action, probes.latency) : action());

window.WebSocket = class extends WebSocket {
  send(data) {
    if (head(data).includes('"type":"still"')) probes.stills++;
    else if (head(data).includes('"comm_msg"')) probes.sent.push(performance.now());
    delayed(() => super.send(data));
  }

  set onmessage(listener) {
    super.onmessage = (event) => {
      if (head(event.data).includes('"msg_type": "error"')) probes.kernelErrors.push(head(event.data));
      probes.largest = Math.max(probes.largest, event.data.byteLength ?? event.data.length);
      probes.receivedBytes += event.data.byteLength ?? event.data.length;
      delayed(() => listener(event));
    };
  }
};
