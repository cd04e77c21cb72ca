// Markers: every dot in one draw call, and labels for as many as have room.

import { Pass } from "../gpu/pass.js";
import fragment from "../shaders/marker.frag.glsl";
import vertex from "../shaders/marker.vert.glsl";
import { element } from "../stage/dom.js";
import { direction } from "./lens.js";

/** In CSS pixels. The label's sizes match skybox.css. */
const DOT = 20;
const LABEL = { height: 22, padding: 16, maxWidth: 260, font: "13px system-ui, sans-serif" };
/** More would hide the sky. Any other shows when the pointer is on its dot. */
const MAX_LABELS = 40;

const overlaps = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && Math.abs(a.top - b.top) < LABEL.height + 2;

/** The markers in a skybox's `_markers` trait. */
export class Markers {
  #markers = [];
  #geometry = null;
  /** For each view: its label elements, what is where, and the marker under the pointer. */
  #overlays = new Map();
  #ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: LABEL.font });

  /** @param {import("./skybox.js").default} stage The skybox. */
  constructor(stage) {
    this.stage = stage;
    stage.whileUnchanged("_markers", ({ list }) => {
      this.dispose();
      this.#overlays.forEach((overlay) => Object.assign(overlay, { dots: [], hovered: undefined }));
      this.#markers = list.map(([yaw, pitch, label, color], index) => {
        return { index, label, direction: direction(yaw, pitch), color: parseInt(color.slice(1), 16) };
      });
    });
  }

  /** @param {import("../stage/view.js").View} view Gets labels, and clicks on markers. */
  attach(view) {
    const { stage } = this;
    const overlay = {
      layer: element("div", "nbsky-labels"),
      elements: new Map(),
      dots: [],
      labels: [],
      hovered: undefined,
    };
    view.canvas.after(overlay.layer);
    this.#overlays.set(view, overlay);
    view.signal.addEventListener("abort", () => this.#overlays.delete(view));
    view.on("pointermove", (event) => {
      const hovered = event.buttons ? undefined : this.#hit(view, event);
      if (hovered === overlay.hovered) return;
      overlay.hovered = hovered;
      view.canvas.style.cursor = hovered && stage.listens("marker") ? "pointer" : "";
      this.#placeLabels(view);
    });
    view.on("click", (event) => {
      const marker = stage.listens("marker") && this.#hit(view, event);
      if (!marker) return;
      event.stopPropagation(); // Not a click on the sky behind it.
      stage.sync.send("marker", { edition: stage.get("_markers").edition, index: marker.index });
    });
  }

  /**
   * @param {import("../gpu/gpu.js").Surface} surface Gets the dots.
   * @param {import("./lens.js").Lens} lens How it sees the sky.
   * @param {import("../stage/view.js").View} [view] Gets the labels.
   */
  draw(surface, lens, view) {
    const inView = [];
    for (const marker of this.#markers) {
      const place = lens.project(marker.direction);
      if (place && Math.abs(place[0]) <= 1 && Math.abs(place[1]) <= 1) inView.push({ marker, place });
    }
    if (inView.length)
      this.#drawDots(surface, inView, surface.height / (view?.size.height ?? this.stage.get("height")));
    if (!view) return;
    const { width, height } = view.size;
    this.#overlays.get(view).dots = inView.map(({ marker, place }) => ({
      marker,
      x: ((1 + place[0]) * width) / 2,
      y: ((1 - place[1]) * height) / 2,
    }));
    this.#placeLabels(view);
  }

  #drawDots(surface, inView, pixelRatio) {
    const { gpu } = this.stage;
    const { BufferGeometry, BufferAttribute } = gpu.three;
    this.#geometry ??= new BufferGeometry().addAttribute(
      "position",
      new BufferAttribute(new Float32Array(3 * this.#markers.length), 3).setDynamic(true),
    );
    const { position } = this.#geometry.attributes;
    inView.forEach(({ marker, place }, i) => position.setXYZ(i, ...place, marker.color));
    position.needsUpdate = true;
    this.#geometry.setDrawRange(0, inView.length);
    const pass = Pass.shared(gpu, "marker", { vertex, fragment, blend: true });
    pass.set({ diameter: DOT * pixelRatio }).draw(surface, { geometry: this.#geometry, points: true });
  }

  /** Earlier markers win the room. A label keeps its element, so a frame moves it without a repaint. */
  #placeLabels(view) {
    const overlay = this.#overlays.get(view);
    const { layer, dots, hovered } = overlay;
    const labels = (overlay.labels = []);
    for (const { marker, x, y } of [...dots.filter((each) => each.marker === hovered), ...dots]) {
      if (labels.length === MAX_LABELS) break;
      if (!marker.label) continue;
      const width = (marker.width ??= Math.min(
        this.#ruler.measureText(marker.label.slice(0, 200)).width + LABEL.padding,
        LABEL.maxWidth,
      ));
      const left = x + DOT / 2 + width > view.size.width ? x - DOT / 2 - width : x + DOT / 2;
      const label = { marker, left, top: y - LABEL.height / 2, width };
      if (!labels.some((other) => overlaps(label, other))) labels.push(label);
    }
    const before = overlay.elements;
    overlay.elements = new Map();
    for (const { marker, left, top } of labels) {
      const shown = before.get(marker) ?? layer.appendChild(element("div", "nbsky-label", marker.label));
      shown.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
      overlay.elements.set(marker, shown);
    }
    before.forEach((shown, marker) => overlay.elements.has(marker) || shown.remove());
  }

  #hit(view, event) {
    const { dots, labels } = this.#overlays.get(view);
    if (!dots.length) return undefined;
    const [across, down] = view.locate(event);
    const [x, y] = [across * view.size.width, down * view.size.height];
    const away = (each) => Math.hypot(each.x - x, each.y - y);
    const nearest = dots.reduce((best, each) => (away(each) < away(best) ? each : best));
    const onLabel = labels.find(
      ({ left, top, width }) => x >= left && x <= left + width && y >= top && y <= top + LABEL.height,
    );
    return onLabel?.marker ?? (away(nearest) <= DOT * 0.6 ? nearest.marker : undefined);
  }

  /** Free the dots' buffer. */
  dispose() {
    this.#geometry?.dispose();
    this.#geometry = null;
  }
}
