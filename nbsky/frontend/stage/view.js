// One place in the page where a stage's picture shows.

import { addStyle, element, iconButton } from "./dom.js";
import css from "./stage.css";

/** CSS pixels that a pointer may wander and still click. */
const CLICK_SLOP = 5;
const FULLSCREEN_ICON = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";

/** A canvas that receives finished frames, and knows its size, whether it is in sight, and its focus. */
export class View {
  visible = false;
  /** Whether the canvas lacks the current picture. */
  stale = true;
  /** In CSS pixels, as last laid out. */
  size = { width: 0, height: 0 };
  /** Whether the latest press moved too far to be a click. */
  dragged = false;
  #devicePixels;

  /**
   * @param {import("./stage.js").Stage} stage Whose picture this is.
   * @param {HTMLElement} host The driver's element. It is exactly the picture's size: ipyevents measures it.
   * @param {AbortSignal} signal Aborts when the view is removed.
   */
  constructor(stage, host, signal) {
    Object.assign(this, { stage, host, signal });
    addStyle(css);
    this.canvas = element("canvas");
    this.canvas.tabIndex = 0;
    this.canvas.role = "application";
    this.canvas.ariaLabel = stage.label;
    this.context = this.canvas.getContext("bitmaprenderer", { alpha: false });
    this.tools = element("div", "nbsky-tools");
    if (document.fullscreenEnabled)
      this.tools.append(iconButton("Full screen", FULLSCREEN_ICON, () => this.toggleFullscreen()));
    this.notice = element("div", "nbsky-notice");
    // JupyterLab reads keys before they get here, unless this attribute is present.
    host.dataset.lmSuppressShortcuts = "true";
    host.classList.add(`nbsky-live-${stage.model.model_id}`);
    host.replaceChildren(this.canvas, this.tools, this.notice);

    this.#fit();
    stage.listen(stage.model, "change:width change:height", () => this.#fit(), signal);
    this.#watchLayout();
    this.#watchPixelRatio();
    this.#watchInput();
  }

  /**
   * Listen on the canvas for the life of the view.
   * @param {string} type A DOM event.
   * @param {(event: Event) => void} listener It may call `preventDefault`.
   */
  on(type, listener) {
    this.canvas.addEventListener(type, listener, { signal: this.signal, passive: false });
  }

  /**
   * @param {MouseEvent} event Any pointer event.
   * @param {DOMRect} [box] The canvas's box, where the caller has measured it.
   * @returns {number[]} Its x and y, 0 to 1 from the top left.
   */
  locate(event, box = this.canvas.getBoundingClientRect()) {
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }

  /** @returns {boolean} Whether keys and the wheel are meant for the picture. */
  get focused() {
    return this.host.matches(":focus-within, :fullscreen");
  }

  /** Fill the screen, or stop filling it. */
  toggleFullscreen() {
    if (this.host.matches(":fullscreen")) document.exitFullscreen();
    else this.host.requestFullscreen();
    this.canvas.focus({ preventScroll: true });
  }

  /**
   * @param {number} limit The GPU's largest side.
   * @returns {number[]} Width and height in device pixels.
   */
  pixels(limit) {
    const rough = [this.size.width, this.size.height].map((side) => side * devicePixelRatio);
    // The exact figure knows how the box was snapped to the screen, but is in CSS pixels under device emulation.
    const exact = this.#devicePixels?.every((side, i) => Math.abs(side - rough[i]) < 2) ? this.#devicePixels : rough;
    const shrink = Math.min(1, limit / Math.max(...exact));
    return exact.map((side) => Math.max(1, Math.round(side * shrink)));
  }

  /** @returns {Promise<boolean>} Whether a new view is in sight. The observers would say so only at the next frame. */
  async lookEarly() {
    await new Promise((resolve) => setTimeout(resolve)); // ipywidgets attaches a view after rendering it.
    if (this.size.width) return false;
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    // The point is looked up, because a notebook's scrolling panel may cover a box that is inside the window.
    if (!width || document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 30)) !== this.canvas)
      return false;
    Object.assign(this, { size: { width, height }, visible: true });
    return true;
  }

  /** @param {ImageBitmap} bitmap A finished frame, handed over without a copy. */
  show(bitmap) {
    if (this.canvas.width !== bitmap.width) this.canvas.width = bitmap.width;
    if (this.canvas.height !== bitmap.height) this.canvas.height = bitmap.height;
    this.context.transferFromImageBitmap(bitmap);
    this.host.classList.toggle("nbsky-drawn", true); // `add` would have styles worked out again at every frame.
    this.stale = false;
  }

  #fit() {
    const width = this.stage.model.get("width");
    this.host.style.setProperty("--nbsky-width", width ? `${width}px` : "100%");
    this.host.style.setProperty("--nbsky-height", `${this.stage.model.get("height")}px`);
  }

  #refresh() {
    this.stale = true;
    this.stage.viewChanged();
  }

  #watchLayout() {
    const resize = new ResizeObserver((entries) => {
      const { contentRect, devicePixelContentBoxSize } = entries.at(-1);
      if (!contentRect.width || !contentRect.height) return; // Collapsed: buffers keep their size.
      const [exact] = devicePixelContentBoxSize ?? [];
      const before = String(this.pixels(Infinity));
      this.size = { width: contentRect.width, height: contentRect.height };
      this.#devicePixels = exact && [exact.inlineSize, exact.blockSize];
      if (this.stale || String(this.pixels(Infinity)) !== before) this.#refresh();
    });
    const sight = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.stage.viewChanged();
    });
    for (const observer of [resize, sight]) {
      observer.observe(this.canvas);
      this.signal.addEventListener("abort", () => observer.disconnect());
    }
  }

  #watchPixelRatio() {
    // Polled: Chromium's device emulation changes the ratio without any event.
    let ratio = devicePixelRatio;
    const timer = setInterval(() => ratio !== (ratio = devicePixelRatio) && this.#refresh(), 400);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }

  #watchInput() {
    const { stage, canvas } = this;
    let start;
    this.on("pointerdown", (event) => {
      start = event;
      this.dragged = !event.isPrimary;
      canvas.focus({ preventScroll: true });
    });
    this.on("pointermove", (event) => {
      if (
        event.buttons &&
        start &&
        Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK_SLOP
      )
        this.dragged = true;
    });
    // The notebook would move the focus to the cell, or start dragging it.
    this.on("mousedown", (event) => event.stopPropagation());
    this.on("click", (event) => {
      // Browsers fire click after a drag too. Stopped here, it never reaches ipyevents on the host.
      if (this.dragged) event.stopImmediatePropagation();
      else if (stage.listens("click")) stage.sync.send("aim", stage.aim(this));
    });
    const onKey = (event) => {
      if (event.key === "Tab") return;
      event.stopPropagation();
      const { key, shiftKey: shift, ctrlKey: ctrl, altKey: alt, metaKey: meta } = event;
      if (stage.listens("key")) stage.sync.send("key", { event: { key, shift, ctrl, alt, meta } });
      if (key === "Escape") (this.host.closest(".jp-Cell") ?? document.body).focus({ preventScroll: true });
      if (key === "Escape") canvas.blur();
      // These would scroll the notebook.
      if (event.target === canvas && /^( |Arrow.*|Page.*|Home|End)$/.test(key) && !alt && !meta) event.preventDefault();
    };
    this.host.addEventListener("keydown", onKey, { signal: this.signal });
  }
}
