// Every driver carries this file, so it stays small. It links the real modules, which are sent once.

const page = (globalThis[Symbol.for("nbsky")] ??= { bundles: new Map(), urls: new Map() });

/** The files of a Code model, by path. */
function unpack(code) {
  const digest = code.get("digest");
  if (!page.bundles.has(digest)) {
    const stream = new Blob([code.get("files")]).stream().pipeThrough(new DecompressionStream("deflate"));
    page.bundles.set(digest, new Response(stream).json());
  }
  return page.bundles.get(digest);
}

/** A blob URL for a module. Blobs cannot resolve relative imports, so those are rewritten first. */
function link(path, files, linked) {
  if (!linked.has(path)) {
    const resolve = (relative) => new URL(relative, `file:///${path}`).pathname.slice(1);
    const source = path.endsWith(".js")
      ? files[path].replace(/ from "(\.[^"]+)";/g, (_, to) => ` from "${link(resolve(to), files, linked)}";`)
      : `export default ${JSON.stringify(files[path])}`;
    // Equal sources share a URL and so a module: one renderer serves every notebook in the page.
    const named = `${source}\n//# sourceURL=nbsky/${path}`;
    if (!page.urls.has(named))
      page.urls.set(named, URL.createObjectURL(new Blob([named], { type: "text/javascript" })));
    linked.set(path, page.urls.get(named));
  }
  return linked.get(path);
}

/** The stage for a model: one for all its views. */
async function start(model) {
  const { module, code } = model.get("_frontend");
  const bundles = code.map(async (ref) => unpack(await model.widget_manager.get_model(ref.replace("IPY_MODEL_", ""))));
  const files = Object.assign({}, ...(await Promise.all(bundles)));
  const { default: Widget } = await import(link(module, files, new Map()));
  const stage = new Widget(model);
  await stage.start();
  return stage;
}

async function stageOf(driver) {
  const model = await driver.widget_manager.get_model(driver.get("stage"));
  return (model.nbsky ??= start(model));
}

export default {
  initialize({ model: driver }) {
    // A "start" part is never shown: it starts a stage that has work to do without a view. anywidget waits only 2 s.
    if (driver.get("part") === "start") stageOf(driver).catch(() => {});
  },
  async render({ model: driver, el, signal }) {
    try {
      const stage = await stageOf(driver);
      if (!signal.aborted) stage.mount(driver.get("part"), el, signal);
    } catch (error) {
      if (!signal.aborted) el.textContent = `nbsky cannot draw: ${error.message}`;
    }
  },
};
