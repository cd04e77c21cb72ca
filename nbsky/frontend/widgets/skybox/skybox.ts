// The skybox: its camera's movement, its input and its controls. painter.ts draws it.

import { Vector3 } from "three";
import type { ShaderError } from "../../glsl/errors";
import type { Size } from "../../gpu/gpu";
import type { OverlayTraits } from "./layers/description";
import { dragMarkers, hitOf } from "./picking";
import { directionAt } from "./layers/place";
import { legendsOf } from "./layers/legend";
import { Overlays } from "./layers/overlays";
import type { PainterContext } from "../../runtime/painter";
import { type PictureTraits, PictureWidget } from "../base/picture-widget";
import type { View } from "../../runtime/view";
import { Given } from "../../scene/given";
import type { Toning } from "../../scene/tone-maps";
import type { Panel } from "../../ui/controls";
import { openOnce } from "../base/opened";
import { type ReceivingTraits, Sending } from "../sending";
import { showsTiles } from "./backdrops";
import { Framing } from "./framing";
import { Input } from "./input";
import { anglesOf, Lens, MAX_FOV, type Projection, wrap } from "../../scene/lens";
import { inView, Labels, type Marker, placeLabels, readMarkers, spotsOf } from "./markers";
import { Motion } from "./motion";
import { SkyboxPainter } from "./painter";
import { playbar } from "./playbar";
import { Playhead } from "./playhead";
import type { Pose } from "./poses";
import { type Stop, Tour } from "./tour";
import { Windows } from "./windows";

/** See widgets/skybox/. */
export interface SkyboxTraits extends PictureTraits, Pose, OverlayTraits, ReceivingTraits, Toning {
  projection: Projection;
  navigation: "look" | "orbit" | "walk";
  autorotate: number;
  sky_yaw: number;
  background: boolean | string;
  background_blur: number;
  reference_balls: boolean;
  shadows: boolean;
  reflections: boolean;
  ground: boolean | string;
  ground_height: number | null;
  tripod_height: number | null;
  ground_radius: number | null;
  _errors: ShaderError[];
  _sky: string;
  frame: number;
  playing: boolean;
  /** The id of its video or sequence, and the frame that `_sky` is. */
  _reel: string | null;
  _sky_frame: number | null;
  /** The id of a flat sky that is newer than `_sky`. */
  _flat: string | null;
  _span: number[] | null;
  /** The sky that Python has aimed the sun for, and its `sky_yaw` then. */
  _sun_for: string | null;
  _sun_turn: number;
  _placed: boolean;
  _walked: boolean;
  _clipping: (number | null)[];
  _peers: string[];
  _markers: { parts: number };
  /** With the sky that it opens under. */
  _tour: { id: number; sky: string; loop: boolean; stops: Stop[] } | null;
}

/** The view that shows each projection off, for when it is picked from the menu. */
const SHOWCASE = {
  perspective: { fov: 75 },
  fisheye: { fov: 180 },
  planet: { fov: 75, pitch: 0 },
  equirect: { fov: 180, pitch: 0, roll: 0 },
};

export class Skybox extends PictureWidget<SkyboxTraits> {
  readonly label = "Sky. Drag or use the arrow keys to look around.";
  readonly mayBeTransparent = true;
  readonly framing = new Framing(this);
  readonly motion = new Motion(this);
  readonly windows = new Windows(this);
  readonly tour = new Tour(this);
  readonly playhead: Playhead = new Playhead(this);
  readonly given = new Given(this.scene);
  readonly parts = new Map<View, { input: Input; labels: Labels }>();
  markers: Marker[] = [];
  /** Those of a tour's skies that need no more waiting for. The painter keeps it up to date. */
  readySkies = new Set<string>();
  readonly overlays: Overlays = new Overlays(this);
  #sending = new Sending<SkyboxTraits>(this);

  async start() {
    const { state } = this;
    state.follow(["_markers"], () => (this.markers = readMarkers(this.model, state.values._markers.parts)));
    state.follow(["_peers"], () => void this.#findPeers(state.values._peers));
    state.follow(["autorotate"], () => state.set({}, { automatic: true })); // Where it stopped is reported at once.
    this.#sending.changed.add(() => {
      const { text, failed, done } = this.#sending.status;
      this.messages.set("upload", this.#sending.isOwn && (failed || !done) && [{ text, warning: !failed }]);
    });
    await this.scene.update();
  }

  async #findPeers(ids: string[]) {
    // A peer may be closed, or left out of an exported page.
    const open = (id: string) => openOnce(this.host, id, (model) => new Skybox(this.host, model));
    const found = await Promise.all(ids.map((id) => open(id).catch(() => undefined)));
    if (ids === this.state.values._peers) this.windows.peers = found.filter((peer) => peer instanceof Skybox);
  }

  get transparent() {
    return this.state.values.background === false;
  }

  /** Whether there is anything for the sky to light. */
  isLit(traits: SkyboxTraits) {
    return this.scene.things.length > 0 || traits.reference_balls;
  }

  /** How a picture of some size sees the sky. */
  lens({ width, height }: Size, traits = this.state.values) {
    return new Lens(traits, width / height, this.framing.dome(traits));
  }

  /** Python can draw a bare sky for itself. */
  get needsDrawing() {
    const traits = this.state.values;
    const isBare = !this.markers.length && !traits._layers.length && !traits.guides && showsTiles(traits);
    return !isBare || Boolean(this.model.get("_scene"));
  }

  lettering(size: Size) {
    const dots = inView(this.markers, this.lens(size));
    return {
      labels: placeLabels(spotsOf(dots, size), size),
      caption: this.tour.caption,
      legends: legendsOf(this.overlays),
    };
  }

  createPainter(context: PainterContext) {
    return new SkyboxPainter(context, this);
  }

  tick(seconds: number) {
    this.framing.update();
    const animated = [this.scene.animations.advance(seconds), this.given.advance(seconds)].includes(true);
    if (animated) this.frames.redraw();
    const inputs = [...this.parts.values()].map(({ input }) => input.advance(seconds));
    const camera = [this.motion.advance(seconds), this.tour.advance(seconds), this.windows.advance()];
    return [animated, this.playhead.advance(seconds), ...inputs, ...camera].includes(true);
  }

  protected arrange(view: View, messages: HTMLElement, panel: Panel) {
    const send = ({ index, row }: Marker) => this.model.send({ type: "marker", index, row });
    const labels = new Labels(view, { wanted: () => this.listens("marker"), send });
    this.parts.set(view, { input: new Input(this, view), labels });
    view.signal.addEventListener("abort", () => this.parts.delete(view));
    view.element.classList.add("nbsky-sky");
    this.state.follow(
      ["background"],
      () => view.element.classList.toggle("nbsky-clear", this.transparent),
      view.signal,
    );
    this.tour.attach(view);
    dragMarkers(this, view);
    this.#sending.acceptDrops(view.element, view.signal);
    return [view.element, playbar(this, view), messages, panel.element, this.overlays.attach(view)];
  }

  protected anglesAt(view: View, place: number[]) {
    const direction = directionAt(this.lens(view.size), place);
    return direction && anglesOf(direction);
  }

  protected hitAt(view: View, place: number[]) {
    return hitOf(this, view, place);
  }

  protected get controls() {
    const most = MAX_FOV[this.state.values.projection];
    return super.controls.map((control) => (control.label === "fov" ? { ...control, max: most, high: most } : control));
  }

  protected adjust(changes: Partial<SkyboxTraits>) {
    const { motion, state } = this;
    const { yaw, pitch, roll, fov, projection, navigation } = changes;
    if ((yaw ?? pitch ?? roll ?? fov ?? projection) !== undefined) motion.interrupt();
    // The ends of these sliders are the same angle. Stopping just short keeps the handle from jumping across.
    const angle = (degrees: number) => wrap(degrees === 180 ? 179.99999 : degrees);
    if (yaw !== undefined) motion.face(angle(yaw), state.values.pitch);
    else if (pitch !== undefined) motion.face(state.values.yaw, pitch);
    else if (roll !== undefined) state.set({ roll: angle(roll) });
    else state.set({ ...changes, ...(projection && SHOWCASE[projection]) });

    const centre = navigation && motion.orbited?.centre;
    if (centre) motion.fly(anglesOf(centre.clone().sub(new Vector3().fromArray(state.values.position))), 0.5, false);
  }
}
