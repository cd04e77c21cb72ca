import { Senses } from "../../assets/senses";
import type { Size } from "../../gpu/gpu";
import { SceneGraph } from "../../scene/graph";
import { type Control, type ControlSpec, Panel } from "../../ui/controls";
import { iconButton, TRANSPORT, update } from "../../platform/dom";
import type { Lettering } from "../../ui/lettering";
import { showSenses } from "../../ui/senses";
import { takeAwayButtons } from "../../ui/take-away";
import { Autoplay } from "../../runtime/autoplay";
import { FrameLoop } from "../../runtime/frame-loop";
import { clamp } from "../../platform/numbers";
import { Listeners } from "../../platform/listeners";
import type { Painted, PaintedTraits } from "../../runtime/painted";
import type { Painter, PainterContext } from "../../runtime/painter";
import { sendStills } from "../../ui/stills";
import { View } from "../../runtime/view";
import { Widget, type WidgetTraits } from "./widget";

/** Milliseconds between moves of a slider in an endless motion. Repainting one can cost as much as the picture. */
const SLIDER_REST = 250;

/** Those of ipyevents' events that have a place. */
const PLACED_EVENTS = [
  ...["click", "auxclick", "dblclick", "contextmenu", "wheel", "mousedown", "mouseup", "mousemove", "mouseenter"],
  ...["mouseleave", "dragstart", "drag", "dragend", "dragenter", "dragover", "dragleave", "drop"],
  ...["touchstart", "touchmove", "touchend", "touchcancel"],
];

export interface PictureTraits extends WidgetTraits, PaintedTraits {
  width: number | null;
  controls: boolean;
  _panel: (ControlSpec & { trait: string })[];
  /** The events that Python has callbacks for. */
  _listening: string[];
  /** Whether a notebook has an output for its still picture. */
  _keeps_still: boolean;
}

/** A widget that draws. Subclasses add input and a `Painter`; the `FrameLoop` decides when to paint. */
export abstract class PictureWidget<Traits extends PictureTraits = PictureTraits>
  extends Widget<Traits>
  implements Painted<Traits>
{
  /** Names the picture for screen readers. */
  abstract readonly label: string;
  readonly mayBeTransparent: boolean = false;
  readonly views = new Set<View>();
  readonly drawn = new Listeners<[View]>();
  readonly steered = new Listeners();
  /** A host with no views draws for a file, and not for a reader. */
  readonly autoplay = new Autoplay(!this.host.size && matchMedia("(prefers-reduced-motion: reduce)").matches);
  readonly senses = new Senses();
  readonly waitingFor: Painted["waitingFor"] = { changed: new Listeners() };
  readonly frames: FrameLoop<Traits> = new FrameLoop(this);
  readonly scene: SceneGraph = new SceneGraph(this);

  abstract createPainter(context: PainterContext): Painter<Traits>;

  tick?(seconds: number): boolean;

  /** Add input and overlays to a new picture. Returns the elements of the showing, the picture's among them. */
  protected abstract arrange(view: View, messages: HTMLElement, panel: Panel): HTMLElement[];

  get transparent() {
    return false;
  }

  /** Nothing from a camera or a microphone goes into a notebook unasked. */
  get keepsStill() {
    return this.model.live && this.state.values._keeps_still && !this.senses.hasBeenLive;
  }

  get worthKeeping() {
    return true;
  }

  get needsDrawing() {
    return true;
  }

  lettering?(size: Size): Lettering;

  get userCode() {
    return this.scene.userCode;
  }

  /** The direction that is shown at x and y, 0 to 1 from the top left, if the picture is of a sky. */
  protected anglesAt?(view: View, place: number[]): { yaw: number; pitch: number } | undefined;

  /** What a click there has hit. */
  protected hitAt?(view: View, place: number[]): object;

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
      if (this.views.size) return;
      this.frames.unshown();
      this.senses.turnOff(); // Nothing would show that they are on.
    });

    const panel = new Panel(() => (this.state.values.controls ? this.controls : []));
    const takeAway = takeAwayButtons(this, view);
    view.tools.prepend(...takeAway);
    this.#offerPlay(view);
    showSenses(this, view);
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
    view.on("click", (event) => {
      if (!this.listens("click")) return;
      const place = view.locate(event).map((share) => clamp(share, 0, 1));
      const [x, y] = place;
      this.model.send({ type: "click", x, y, ...this.anglesAt?.(view, place), ...this.hitAt?.(view, place) });
    });
    // ipyevents listens on the root, later than this, and passes on any dataX and dataY of an event or a touch.
    const locate = (point: MouseEvent | Touch) => {
      const place = view.locate(point);
      if (place.some((share) => share < 0 || share > 1)) return;
      const { yaw, pitch } = this.anglesAt?.(view, place) ?? {};
      Object.assign(point, { dataX: [place[0], yaw], dataY: [place[1], pitch] });
    };
    const onEvent = (event: Event) => {
      if (!this.listens(`dom ${event.type}`)) return;
      for (const point of (event as TouchEvent).changedTouches ?? [event]) locate(point);
    };
    for (const type of PLACED_EVENTS) {
      view.root.addEventListener(type, onEvent, { capture: true, passive: true, signal: view.signal });
    }
    view.on("keydown", ({ key, shiftKey: shift, ctrlKey: ctrl, altKey: alt, metaKey: meta }) => {
      const event = { key, shift, ctrl, alt, meta };
      if (key !== "Tab" && this.listens("key")) this.model.send({ type: "key", event });
    });
  }
}
