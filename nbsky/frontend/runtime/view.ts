// One place in the page where a widget's picture shows.

import type { Size } from "../gpu/gpu";
import { div, element, iconButton } from "../platform/dom";

/** CSS pixels that a pointer may wander and still click. */
const CLICK_SLOP = 5;
const FULLSCREEN_ICON = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
const SCROLLING_KEYS = /^( |Arrow.*|Page.*|Home|End)$/;

/** A canvas that is handed finished frames, and knows its size and whether it is in sight. */
export class View {
  readonly canvas = element("canvas", { tabIndex: 0, role: "application" });
  /** The buttons in the picture's corner. */
  readonly tools = div("nbsky-tools");
  readonly element = div("nbsky-picture", this.canvas, this.tools);
  /** Whether the canvas lacks the present picture. */
  stale = true;
  /** In CSS pixels. Zero until it has been laid out, and kept while it is collapsed. */
  size: Size = { width: 0, height: 0 };
  /** Whether the latest press moved too far to be a click. */
  dragged = false;

  #context: ImageBitmapRenderingContext;
  #intersecting = false;
  #devicePixels?: ResizeObserverSize;
  #onChange: () => void;

  constructor(
    readonly root: HTMLElement,
    { label, mayBeTransparent }: { label: string; mayBeTransparent: boolean },
    onChange: () => void,
    readonly signal: AbortSignal,
  ) {
    this.#context = this.canvas.getContext("bitmaprenderer", { alpha: mayBeTransparent })!;
    this.#onChange = onChange;
    this.canvas.ariaLabel = label;
    if (document.fullscreenEnabled) {
      this.tools.append(iconButton("Full screen", FULLSCREEN_ICON, () => this.toggleFullscreen()));
    }
    signal.addEventListener("abort", () => this.#context.transferFromImageBitmap(null));
    this.#watchLayout();
    this.#watchInput();
    setTimeout(() => this.#lookEarly()); // A notebook attaches a view just after making it.
  }

  get visible() {
    return this.#intersecting && this.size.width > 0;
  }

  /** Whether it has ever been handed a frame. */
  get hasPicture() {
    return this.element.classList.contains("nbsky-drawn");
  }

  /** Whether keys and the wheel are meant for the picture. */
  get focused() {
    return this.element.matches(":focus-within, :fullscreen");
  }

  /** The size in device pixels, if it has been laid out. */
  get pixels(): Size | undefined {
    if (!this.size.width) return undefined;
    // The exact figure knows how the box was snapped to the screen, but is in CSS pixels under device emulation.
    const side = (css: number, exact = NaN) => {
      const rough = Math.max(1, Math.round(css * devicePixelRatio));
      return Math.abs(exact - rough) < 2 ? exact : rough;
    };
    const exact = this.#devicePixels;
    return { width: side(this.size.width, exact?.inlineSize), height: side(this.size.height, exact?.blockSize) };
  }

  /** Listen on the canvas for the life of the view. */
  on<Type extends keyof HTMLElementEventMap>(type: Type, listener: (event: HTMLElementEventMap[Type]) => void) {
    this.canvas.addEventListener(type, listener, { signal: this.signal, passive: false });
  }

  /** A pointer's x and y, 0 to 1 from the top left. */
  locate({ clientX, clientY }: MouseEvent | Touch, box = this.canvas.getBoundingClientRect()) {
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }

  toggleFullscreen() {
    void (this.element.matches(":fullscreen") ? document.exitFullscreen() : this.element.requestFullscreen());
    this.canvas.focus({ preventScroll: true });
  }

  fit({ width, height }: { width: number | null; height: number }) {
    this.root.style.setProperty("--nbsky-width", width ? `${width}px` : "100%");
    this.root.style.setProperty("--nbsky-height", `${height}px`);
  }

  /** Take a finished frame, without a copy. */
  show(bitmap: ImageBitmap) {
    if (this.canvas.width !== bitmap.width) this.canvas.width = bitmap.width;
    if (this.canvas.height !== bitmap.height) this.canvas.height = bitmap.height;
    this.#context.transferFromImageBitmap(bitmap);
    // Unlike `add` and `remove`, `toggle` does nothing where nothing changes, so no styles are worked out again.
    this.element.classList.toggle("nbsky-drawn", true);
    this.element.classList.toggle("nbsky-failed", false);
    this.stale = false;
  }

  /** Let the saved still stand in, if nothing has ever been drawn. */
  fail() {
    this.element.classList.toggle("nbsky-failed", !this.hasPicture);
  }

  /** The observers report only after the page's next frame, which could already have had the picture in it. */
  #lookEarly() {
    if (this.size.width || this.signal.aborted) return;
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    // Otherwise it is scaled, or only the observer can tell how it is snapped to pixels.
    const isExact =
      width === this.canvas.offsetWidth && [width, height].every((side) => !((side * devicePixelRatio) % 1));
    if (!isExact || document.elementFromPoint(left + width / 2, top + 1) !== this.canvas) return;
    [this.size, this.#intersecting] = [{ width, height }, true];
    this.#onChange();
  }

  #watchLayout() {
    const checkSize = () => {
      const { width, height } = this.pixels ?? this.canvas;
      if (width === this.canvas.width && height === this.canvas.height) return;
      this.stale = true;
      this.#onChange();
    };
    const resize = new ResizeObserver((entries) => {
      const { contentRect, devicePixelContentBoxSize } = entries.at(-1)!;
      if (!contentRect.width || !contentRect.height) return;
      this.size = { width: contentRect.width, height: contentRect.height };
      this.#devicePixels = devicePixelContentBoxSize?.[0];
      checkSize();
    });
    const sight = new IntersectionObserver((entries) => {
      this.#intersecting = entries.at(-1)!.isIntersecting;
      this.#onChange();
    });
    resize.observe(this.canvas);
    sight.observe(this.canvas);
    // The pixel ratio can change without any event.
    const timer = setInterval(() => this.visible && checkSize(), 400);
    this.signal.addEventListener("abort", () => {
      resize.disconnect();
      sight.disconnect();
      clearInterval(timer);
    });
  }

  #watchInput() {
    let press: PointerEvent | undefined;
    this.on("pointerdown", (event) => {
      press = event;
      this.dragged = !event.isPrimary;
      this.canvas.focus({ preventScroll: true });
    });
    this.on("pointermove", ({ buttons, clientX, clientY }) => {
      if (buttons && press) this.dragged ||= Math.hypot(clientX - press.clientX, clientY - press.clientY) > CLICK_SLOP;
    });
    // Two fingers are a pinch, though they may also drift up or down.
    this.on("touchmove", (event) => {
      if (event.targetTouches.length > 1 && event.cancelable) event.preventDefault();
    });
    // Browsers fire click after a drag too.
    this.on("click", (event) => {
      if (this.dragged) event.stopImmediatePropagation();
    });
    this.on("keydown", (event) => {
      if (SCROLLING_KEYS.test(event.key) && !event.altKey && !event.metaKey) event.preventDefault();
      if (event.key === "Escape") this.canvas.blur();
    });
  }
}
