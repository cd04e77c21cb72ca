// What every widget does in the browser: size, visibility, clock, commands, capture, errors and clean-up.

import { AssetUser } from "../assets/assets.js";
import { contextEvents, currentGpu, prepareGpu } from "../gpu/context.js";
import { Target } from "../gpu/texture.js";
import { Backlog } from "./backlog.js";
import { capture } from "./capture.js";
import { Commands } from "./commands.js";
import { bindPanel } from "./controls.js";
import { notePeriod, requestFrame } from "./frames.js";
import { Notices } from "./notices.js";
import { Sync } from "./sync.js";
import { View } from "./view.js";

/** Rerunning a cell leaves its old widget open with no view. Only the latest few keep their GPU memory. */
const MAX_UNSHOWN = 4;
const unshown = new Set();

/** One widget in one page, with any number of views. Subclasses override the methods marked as hooks. */
export class Stage {
  /** Names the picture for screen readers. */
  label = "Picture";
  /** Frames that may be unfinished on the GPU at once. Two keep it busy while the page prepares the next. */
  framesInFlight = 2;
  views = new Set();
  /** @type {import("../gpu/gpu.js").Gpu | null} Set from `setup()` until `teardown()`. */
  gpu = null;

  #life = new AbortController();
  #assets = new AssetUser(this);
  #backlog = new Backlog();
  #notices = new Notices(this.views);
  #pinned = null;
  #previousFrame = null;
  #drawnAt = 0;
  #invalid = true;

  /** @param {object} model The widget's Box model. */
  constructor(model) {
    this.model = model;
    this.signal = this.#life.signal;
    this.sync = new Sync(model);
    this.commands = new Commands(this.sync);
  }

  /** Hook: find other models and listen to them. Call `await super.start()` first. */
  async start() {
    const { model, signal } = this;
    model.once("destroy", () => this.#close());
    this.listen(model, "change", () => {
      this.commands.collect();
      if (this.commands.next || Object.keys(model.changed).some((key) => !["_stamp", "_revision"].includes(key)))
        this.invalidate();
    });
    this.commands.collect();
    const refs = [model.get("scene"), model.get("_screen"), model.get("_frontend").seed];
    const [scene, screen, seed] = await Promise.all(refs.map((ref) => this.find(ref)));
    Object.assign(this, { sceneModel: scene, scene: scene.obj, screenModel: screen, screen: screen.obj });
    await prepareGpu(await this.find(seed.get("renderer")), this.screen);
    this.listen(scene, "change childchange rerender", () => this.sceneChanged());
    contextEvents.addEventListener("lost", () => (this.#release(), this.invalidate()), { signal });
    document.addEventListener("visibilitychange", () => (this.#previousFrame = null), { signal });
    bindPanel(this);
  }

  /** Hook: make GPU resources. It runs before the first frame, and again after a `teardown`. */
  setup() {}

  /** Hook: free what `setup` and later frames made. */
  teardown() {}

  /**
   * Hook: ask for the assets and programs that the traits name. It runs before every frame and command.
   * @returns {boolean} Whether there is anything to draw yet. If not, `invalidate()` when there may be.
   */
  prepare() {
    return true;
  }

  /**
   * Hook: `update(seconds)` moves on by the time since the last frame, once however many views there are. That
   * is 0 after a rest or a spell out of sight. Call `invalidate()` from it to keep moving.
   * @returns {boolean | void} False if the views need no new picture.
   */
  update() {}

  /**
   * Hook: `draw(surface, view)` fills the surface with the picture. There is no view in a capture.
   * @returns {boolean | void} False to leave the view's last picture in place.
   */
  draw() {}

  /** Hook: `fill(part, element, signal)` fills a part made by Python's `_part(name)`, until the signal aborts. */
  fill() {}

  /** Hook: `attach(view)` adds input handling and overlays to a new view. */
  attach() {}

  /**
   * Hook: `perform(command)` carries out one of Python's commands.
   * @returns {boolean | void} False to be called with it again at the next frame.
   */
  perform() {}

  /**
   * Hook: `captureSurface(buffer, width, height)` gives a named buffer. The stage disposes of it.
   * @returns {{surface: Target} | {error: string} | null} Null if it cannot be captured yet.
   */
  captureSurface(buffer, width, height) {
    if (!this.#assets.settled) return null;
    const surface = new Target(this.gpu, width, height);
    this.draw(surface);
    // Drawing may have asked for a sharper sky.
    return this.#assets.settled ? { surface } : (surface.dispose(), null);
  }

  /** @returns {object} Hook: `aim(view)` gives what Python needs to interpret a click. */
  aim() {
    return {};
  }

  /**
   * Hook: waiting for the display as well as for the GPU can turn 18 ms into 33.
   * @returns {boolean} Whether a frame that the GPU has held up starts as soon as it can, between the display's.
   */
  get followsGpu() {
    return this.framesInFlight === 1;
  }

  /** Hook: something in the pythreejs scene has changed. */
  sceneChanged() {
    this.invalidate();
  }

  /**
   * Hook: a control was moved.
   * @param {string} trait Which.
   * @param {unknown} value To what.
   */
  adjust(trait, value) {
    this.sync.set({ [trait]: value });
  }

  /**
   * Show one of the widget's parts.
   * @param {string} part "picture", or a name for `fill`.
   * @param {HTMLElement} host Its element.
   * @param {AbortSignal} removed Aborts when the element is removed.
   */
  mount(part, host, removed) {
    const signal = AbortSignal.any([removed, this.signal]);
    if (signal.aborted) return;
    if (part !== "picture") return this.fill(part, host, signal);
    const view = new View(this, host, signal);
    this.views.add(view);
    unshown.delete(this);
    signal.addEventListener("abort", () => this.#unmount(view));
    this.attach(view);
    this.#notices.show();
    this.viewChanged();
    view.lookEarly().then((inSight) => inSight && this.hurry());
  }

  /**
   * @param {string} name A trait.
   * @returns {any} Its value; during a command that pins it, its value when the command was given.
   */
  get(name) {
    return this.#pinned && name in this.#pinned ? this.#pinned[name] : this.model.get(name);
  }

  /**
   * @param {string} ref A model's reference or id.
   * @returns {Promise<object>} The model, with its three.js object in `obj` if it has one.
   */
  async find(ref) {
    const model = await this.model.widget_manager.get_model(ref.replace("IPY_MODEL_", ""));
    await model.initPromise;
    return model;
  }

  /**
   * @param {object} model Any model.
   * @param {string} events Backbone event names.
   * @param {Function} listener Called until the signal aborts.
   * @param {AbortSignal} [signal] By default, when the widget closes.
   */
  listen(model, events, listener, signal = this.signal) {
    if (signal.aborted) return;
    model.on(events, listener);
    signal.addEventListener("abort", () => model.off(events, listener));
  }

  /**
   * Set something up for a trait's value now, and again for each new value.
   * @param {string} trait Its name.
   * @param {(value: any, signal: AbortSignal) => void} setUp The signal aborts when the value is replaced.
   */
  whileUnchanged(trait, setUp) {
    let current;
    const restart = () => {
      current?.abort();
      current = new AbortController();
      setUp(this.model.get(trait), AbortSignal.any([current.signal, this.signal]));
    };
    this.listen(this.model, `change:${trait}`, restart);
    restart();
  }

  /** @param {string} name A trait that the page has just improved on, for the command in hand. */
  unpin(name) {
    delete this.#pinned?.[name];
  }

  /**
   * @param {string} kind "click", "key"...
   * @returns {boolean} Whether Python has a callback for it.
   */
  listens(kind) {
    return this.model.get("_listening").includes(kind);
  }

  /**
   * A sky or picture on the GPU. Ask in every `prepare()`: one not asked for is let go.
   * @param {string} ref What Python's `_hold` returned.
   * @param {{flip?: boolean, panorama?: boolean}} [options] `flip` puts a picture's top row at v = 1. `panorama`
   *   says that the caller can draw a sky's `panorama`, so that its cube need not be filled at once.
   * @returns {import("../assets/asset.js").Asset} Its `texture` is null until it has loaded.
   */
  asset(ref, options) {
    return this.#assets.use(ref, options);
  }

  /** @returns {number[]} The size in device pixels that buffers follow: that of the largest view. */
  get size() {
    const sized = [...this.views].filter((view) => view.size.width).map((view) => view.pixels(this.gpu.maxSize));
    const unseen = [this.model.get("width") ?? 2 * this.model.get("height"), this.model.get("height")];
    return sized.sort((a, b) => b[0] * b[1] - a[0] * a[1])[0] ?? unseen;
  }

  /**
   * Draw the pythreejs scene, with `pass` as the program of its screen triangle.
   * @param {import("../gpu/pass.js").Pass | null} pass With its uniforms set; null leaves the triangle out.
   * @param {import("../gpu/gpu.js").Surface} surface Where.
   * @param {{camera?: object, scissor?: object, viewport?: object}} [options] A three.js camera, and the part.
   */
  drawScene(pass, surface, { camera = this.gpu.camera, ...area } = {}) {
    const { screen, scene, sceneModel, gpu } = this;
    const { material, visible } = screen;
    Object.assign(screen, pass ? { material: pass.material } : { visible: false });
    try {
      sceneModel.trigger("beforeRender", scene, gpu.renderer, camera);
      gpu.render(scene, camera, surface, area);
      sceneModel.trigger("afterRender", scene, gpu.renderer, camera);
    } finally {
      Object.assign(screen, { material, visible });
    }
  }

  /**
   * Show a message over the picture.
   * @param {string} topic One message stands for each topic.
   * @param {string} [text] Leave it out to take the message away.
   */
  notify(topic, text = "") {
    this.#notices.set(topic, text);
  }

  /** Ask for an `update` and a new picture. Out of sight, they wait. */
  invalidate() {
    this.#invalid = true;
    this.viewChanged();
  }

  /** A view appeared, moved in or out of sight, or changed size. */
  viewChanged() {
    if (this.#shown.length || (this.views.size && this.commands.urgent)) requestFrame(this);
    if (!this.#shown.length) this.#previousFrame = null;
  }

  /** @param {number} now The frame's time in milliseconds. Called by the page's frame loop. */
  frame(now) {
    const views = this.#shown;
    const wanted = views.length ? this.#invalid || views.some((view) => view.stale) : this.commands.urgent;
    if (this.signal.aborted || !wanted) return;
    if (this.#backlog.length >= this.framesInFlight) {
      if (!this.followsGpu) return requestFrame(this);
      return void this.#backlog.whenShorter(() => this.#frameNow(performance.now()));
    }
    try {
      this.#step(Math.max(now, this.#drawnAt), views);
      this.notify("frame");
    } catch (error) {
      if (this.gpu?.gl.isContextLost()) return; // The "lost" event starts everything again.
      this.#fail(error);
    }
    this.commands.acknowledge();
  }

  /** @returns {boolean} Whether any view can be seen. */
  get inSight() {
    return this.#shown.length > 0 && !document.hidden;
  }

  /** As `invalidate`, but now. While a notebook lays out new output, its frames are far apart. */
  hurry() {
    this.invalidate();
    setTimeout(() => this.#frameNow(this.#previousFrame ?? performance.now()));
  }

  #frameNow(now) {
    if (document.hidden) requestFrame(this);
    else this.frame(now);
  }

  get #shown() {
    return [...this.views].filter((view) => view.visible && view.size.width);
  }

  #step(now, views) {
    if (!this.gpu) {
      this.gpu = currentGpu();
      this.setup();
    }
    const { gpu } = this;
    if (gpu.gl.isContextLost()) return;
    const seconds = this.#previousFrame === null ? 0 : Math.max(0, now - this.#previousFrame) / 1000;
    this.#invalid = false;
    this.#previousFrame = null;
    this.#assets.beginFrame();
    const performed = this.#performCommands();
    const ready = this.prepare();
    this.#assets.endFrame();
    if (!ready || !views.length) return void (performed && this.views.forEach((view) => (view.stale = true)));

    if (this.update(seconds) !== false || performed) this.views.forEach((view) => (view.stale = true));
    if (this.#invalid) this.#previousFrame = now;
    for (const view of views.filter((each) => each.stale)) {
      if (this.draw(gpu.screen(...view.pixels(gpu.maxSize)), view) !== false)
        view.show(gpu.canvas.transferToImageBitmap());
    }
    // A gap is the page's fault only if this frame was wanted at once, or the GPU is still on the last one.
    notePeriod(seconds || this.#backlog.length ? now - this.#drawnAt : 0);
    this.#drawnAt = now;
    this.#backlog.add(gpu);
  }

  #performCommands() {
    let performed = false;
    for (let command; (command = this.commands.next); this.commands.finish()) {
      this.#pinned = command.state;
      try {
        if (!this.prepare()) break;
        performed = true;
        if ((command.name === "capture" ? capture(this, command) : this.perform(command)) === false) {
          this.invalidate();
          break;
        }
      } finally {
        this.#pinned = null;
      }
    }
    return performed;
  }

  #fail(error) {
    this.notify("frame", `nbsky cannot draw: ${error.message}`);
    for (let command; (command = this.commands.next); this.commands.finish()) {
      if (command.name === "capture") this.sync.send("capture", { id: command.id, error: error.message });
    }
    // A browser whose GPU process has just crashed refuses contexts for a moment.
    if (!this.gpu) setTimeout(() => this.invalidate(), 2000);
    else console.error(error);
  }

  #unmount(view) {
    this.views.delete(view);
    view.context.transferFromImageBitmap(null);
    if (this.views.size || !this.gpu || this.signal.aborted) return;
    unshown.add(this);
    if (unshown.size > MAX_UNSHOWN) unshown.values().next().value.#release();
  }

  #release() {
    unshown.delete(this);
    if (!this.gpu) return;
    this.teardown();
    this.#assets.release();
    this.#backlog.clear();
    this.screen.geometry.dispose();
    this.gpu.renderer.renderLists.dispose(); // They hold on to every object that was ever drawn.
    this.gpu = null;
    this.#invalid = true;
  }

  #close() {
    this.#life.abort();
    this.#release();
  }
}
