import type { Size } from "../gpu/gpu";
import { SceneGraph } from "../scene/graph";
import { type Control, type ControlSpec, Panel } from "../ui/controls";
import { iconButton, TRANSPORT, update } from "../ui/dom";
import type { Lettering } from "../ui/lettering";
import { takeAwayButtons } from "../ui/take-away";
import { Autoplay } from "./autoplay";
import { FrameLoop } from "./frame-loop";
import { Listeners } from "./listeners";
import type { Painter, PainterContext } from "./painter";
import { sendStills } from "./stills";
import { View } from "./view";
import { Widget, type WidgetTraits } from "./widget";

/** Milliseconds between moves of a slider in an endless motion. Repainting one can cost as much as the picture. */
const SLIDER_REST = 250;

export interface PictureTraits extends WidgetTraits {
  width: number | null;
  height: number;
  controls: boolean;
  _panel: (ControlSpec & { trait: string })[];
  /** The events that Python has callbacks for. */
  _listening: string[];
  /** The user's GLSL that was running when the GPU was reset. */
  _halted: string;
  /** Whether a notebook has an output for its still picture. */
  _keeps_still: boolean;
}

/** A widget that draws. Subclasses add input and a `Painter`; the `FrameLoop` decides when to paint. */
export abstract class PictureWidget<Traits extends PictureTraits = PictureTraits> extends Widget<Traits> {
  /** Names the picture for screen readers. */
  abstract readonly label: string;
  readonly mayBeTransparent: boolean = false;
  readonly views = new Set<View>();
  /** Called when a view has been handed a frame, and when Python has changed something. */
  readonly drawn = new Listeners<[View]>();
  readonly steered = new Listeners();
  /** A host with no views draws for a file, and not for a reader. */
  readonly autoplay = new Autoplay(!this.host.size && matchMedia("(prefers-reduced-motion: reduce)").matches);
  readonly frames: FrameLoop<Traits> = new FrameLoop(this);
  readonly scene: SceneGraph = new SceneGraph(this);

  abstract createPainter(context: PainterContext): Painter<Traits>;

  /** Move on by some seconds whatever needs no GPU. Returns whether it is still moving. */
  tick?(seconds: number): boolean;

  /** Add input and overlays to a new picture. Returns the elements of the showing, the picture's among them. */
  protected abstract arrange(view: View, messages: HTMLElement, panel: Panel): HTMLElement[];

  /** Whether the page shows through the picture. */
  get transparent() {
    return false;
  }

  get keepsStill() {
    return this.model.live && this.state.values._keeps_still;
  }

  /** Whether the present picture should replace the still that the notebook has. */
  get worthKeeping() {
    return true;
  }

  /** Whether only a GPU can make its still, so that it must be drawn once even out of sight. */
  get needsDrawing() {
    return true;
  }

  /** The text over a picture of this size in CSS pixels. */
  lettering?(size: Size): Lettering;

  /** The GLSL that a user wrote, which may hang a GPU. */
  get userCode() {
    return this.scene.userCode;
  }

  protected get controls(): Control[] {
    return this.state.values._panel.map(({ trait, ...spec }) => ({
      ...spec,
      read: () => this.state.values[trait as keyof Traits],
      write: (value) => this.adjust({ [trait]: value } as Partial<Traits>),
    }));
  }

  /** A control was moved. */
  protected adjust(changes: Partial<Traits>) {
    this.state.set(changes);
  }

  listens(event: string) {
    return this.state.values._listening.includes(event);
  }

  /** In device pixels: that of the largest view. Undefined until one has been laid out. */
  get laidOutSize(): Size | undefined {
    const sizes = [...this.views].flatMap((view) => view.pixels ?? []);
    return sizes.sort((a, b) => b.width * b.height - a.width * a.height)[0];
  }

  /** The size that buffers have, and captures by default. */
  get size(): Size {
    const { width, height } = this.state.values;
    const laidOut = this.host.size ?? this.laidOutSize;
    if (laidOut) return laidOut;
    const expected = width ?? (this.host.expectedWidth() || 2 * height);
    return { width: Math.round(expected * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  }

  protected build(root: HTMLElement, signal: AbortSignal) {
    const view = new View(root, this, () => this.frames.hasten(), signal);
    this.views.add(view);
    this.frames.shown();
    signal.addEventListener("abort", () => {
      this.views.delete(view);
      if (!this.views.size) this.frames.unshown();
    });

    const panel = new Panel(() => (this.state.values.controls ? this.controls : []));
    const takeAway = takeAwayButtons(this, view);
    view.tools.prepend(...takeAway);
    this.#offerPlay(view);
    sendStills(this, view);
    let followedAt = 0;
    const follow = (endless = false) => {
      if (endless && performance.now() < followedAt + SLIDER_REST) return;
      followedAt = performance.now();
      view.fit(this.state.values);
      for (const button of takeAway) update(button, "hidden", !this.state.values.controls);
      panel.refresh();
    };
    this.state.changed.add((changes, sender, endless) => follow(endless), signal);
    const parts = this.arrange(view, this.messages.mount(signal), panel);
    this.#reportInput(view);
    follow();
    return parts;
  }

  #offerPlay(view: View) {
    const { autoplay } = this;
    if (!autoplay.held) return;
    const play = iconButton("Play the animation", TRANSPORT.play, () => {
      autoplay.play();
      view.canvas.focus({ preventScroll: true });
    });
    const show = () => {
      play.hidden = !autoplay.waiting;
      this.frames.redraw();
    };
    play.classList.add("nbsky-play");
    view.element.append(play);
    autoplay.changed.add(show, view.signal);
    show();
  }

  #reportInput(view: View) {
    // ipyevents, on the root, then tells Python of the click itself. The traits there may lag behind a moving picture.
    view.on("click", (event) => {
      if (!this.listens("click")) return;
      const [x, y] = view.locate(event);
      const { yaw, pitch, roll, fov, projection } = this.state.values as Record<string, unknown>;
      const aspect = view.size.width / view.size.height;
      this.model.send({ type: "aim", x, y, lens: { yaw, pitch, roll, fov, projection, aspect } });
      setTimeout(() => this.model.send({ type: "clicked" }));
    });
    view.on("keydown", ({ key, shiftKey: shift, ctrlKey: ctrl, altKey: alt, metaKey: meta }) => {
      const event = { key, shift, ctrl, alt, meta };
      if (key !== "Tab" && this.listens("key")) this.model.send({ type: "key", event });
    });
  }
}
