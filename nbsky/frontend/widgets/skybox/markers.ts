// Markers: every dot in one draw call, and labels for as many as have room.

import {
  Camera,
  Float32BufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  type Vector3,
} from "three";
import type { Gpu, Size, Surface } from "../../gpu/gpu";
import { Pass } from "../../gpu/pass";
import type { Model } from "../../platform/host";
import type { View } from "../../runtime/view";
import fragment from "../../shaders/marker.frag.glsl";
import vertex from "../../shaders/marker.vert.glsl";
import { div } from "../../platform/dom";
import { LABEL } from "../../ui/lettering";
import { direction, type Lens } from "../../scene/lens";

/** In CSS pixels. */
const DOT = 20;
/** More would hide the sky. Any other shows when the pointer is on its dot. */
const MAX_LABELS = 40;

export interface Marker {
  index: number;
  /** As Python sent it, by which Python knows it again however the list has changed. */
  row: Row;
  label: string;
  direction: Vector3;
  color: string;
  draggable: boolean;
  labelWidth?: number;
}

/** A marker in view, -1 to 1 from the bottom left. */
interface Dot {
  marker: Marker;
  place: number[];
}

/** The same in CSS pixels from the top left. */
interface Spot {
  marker: Marker;
  x: number;
  y: number;
}

interface Label {
  marker: Marker;
  text: string;
  left: number;
  top: number;
  width: number;
}

type Row = [yaw: number, pitch: number, label: string, color: string, draggable: boolean];

/** They come in parts, so that no message is large. */
export function readMarkers(model: Model, parts: number): Marker[] {
  const rows = Array.from({ length: parts }, (_, part) => (model.get(`_markers${part}`) ?? []) as Row[]).flat();
  return rows.map(([yaw, pitch, label, color, draggable], index) => ({
    index,
    row: [yaw, pitch, label, color, draggable],
    label,
    color,
    draggable,
    direction: direction(yaw, pitch),
  }));
}

export const inView = (markers: Marker[], lens: Lens): Dot[] =>
  markers.flatMap((marker) => {
    const place = lens.project(marker.direction);
    return place ? { marker, place } : [];
  });

export const spotsOf = (dots: Dot[], { width, height }: Size): Spot[] =>
  dots.map(({ marker, place: [x, y] }) => ({ marker, x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 }));

const CORNERS = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];

export class Dots {
  #squares = new Mesh(new InstancedBufferGeometry());

  constructor() {
    this.#squares.geometry
      .setAttribute("position", new Float32BufferAttribute(CORNERS, 3))
      .setIndex([0, 1, 2, 2, 1, 3]);
    this.#squares.frustumCulled = false;
  }

  /** Returns those in view. `scale` is the surface's pixels for each CSS pixel. */
  draw(gpu: Gpu, surface: Surface, markers: Marker[], lens: Lens, scale: number): Dot[] {
    const dots = inView(markers, lens);
    if (!dots.length) return dots;
    const { geometry } = this.#squares;
    if (geometry.attributes.marker?.count !== markers.length) {
      this.dispose();
      geometry.setAttribute("marker", new InstancedBufferAttribute(new Float32Array(3 * markers.length), 3));
    }
    const { marker: rows } = geometry.attributes;
    dots.forEach(({ marker, place: [x, y] }, at) => rows.setXYZ(at, x, y, parseInt(marker.color.slice(1), 16)));
    rows.needsUpdate = true;
    geometry.instanceCount = dots.length;
    const diameter = DOT * scale;
    const reach = [diameter / surface.width, diameter / surface.height];
    this.#squares.material = Pass.shared(gpu, { vertex, fragment, blend: true }).set({ diameter, reach }).material;
    gpu.render(this.#squares, new Camera(), surface);
    return dots;
  }

  dispose() {
    this.#squares.geometry.dispose();
  }
}

const overlap = (a: Label, b: Label) =>
  a.left < b.left + b.width && b.left < a.left + a.width && Math.abs(a.top - b.top) < LABEL.height + 2;

let ruler: OffscreenCanvasRenderingContext2D | undefined;

/** The labels that have room. Earlier markers win it. */
export function placeLabels(spots: Spot[], size: Size) {
  const labels: Label[] = [];
  for (const { marker, x, y } of spots) {
    if (labels.length === MAX_LABELS) break;
    if (!marker.label) continue;
    ruler ??= Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, { font: LABEL.font });
    marker.labelWidth ??= ruler.measureText(marker.label.slice(0, 200)).width + LABEL.padding;
    const width = Math.min(marker.labelWidth, LABEL.maxWidth);
    const left = x + DOT / 2 + width > size.width ? x - DOT / 2 - width : x + DOT / 2;
    const label = { marker, text: marker.label, left, top: y - LABEL.height / 2, width };
    if (!labels.some((other) => overlap(label, other))) labels.push(label);
  }
  return labels;
}

/** The labels over one view, and clicks on its markers. */
export class Labels {
  #layer = div("nbsky-labels");
  #elements = new Map<Marker, HTMLElement>();
  #dots: Spot[] = [];
  #labels: Label[] = [];
  #hovered?: Marker;

  /** `clicks.wanted` says whether a click on a marker goes to `clicks.send`, and not to the sky behind it. */
  constructor(
    readonly view: View,
    clicks: { wanted(): boolean; send(marker: Marker): void },
  ) {
    view.canvas.after(this.#layer);
    view.on("pointermove", (event) => {
      const hovered = event.buttons ? undefined : this.#hit(event);
      if (hovered === this.#hovered) return;
      this.#hovered = hovered;
      view.canvas.style.cursor = hovered && clicks.wanted() ? "pointer" : "";
      this.#place();
    });
    view.on("click", (event) => {
      const marker = clicks.wanted() && this.#hit(event);
      if (!marker) return;
      event.stopImmediatePropagation();
      clicks.send(marker);
    });
  }

  show(dots: Dot[]) {
    this.#dots = spotsOf(dots, this.view.size);
    this.#place();
  }

  /** A label keeps its element, so a frame moves it without a repaint. */
  #place() {
    const hovered = this.#dots.filter((dot) => dot.marker === this.#hovered);
    this.#labels = placeLabels([...hovered, ...this.#dots], this.view.size);
    const before = this.#elements;
    this.#elements = new Map();
    for (const { marker, left, top } of this.#labels) {
      const shown = before.get(marker) ?? this.#layer.appendChild(div("nbsky-label", marker.label));
      shown.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
      this.#elements.set(marker, shown);
    }
    for (const [marker, shown] of before) if (!this.#elements.has(marker)) shown.remove();
  }

  #hit(event: MouseEvent) {
    if (!this.#dots.length) return undefined;
    const [across, down] = this.view.locate(event);
    const [x, y] = [across * this.view.size.width, down * this.view.size.height];
    const away = (dot: Spot) => Math.hypot(dot.x - x, dot.y - y);
    const nearest = this.#dots.reduce((best, dot) => (away(dot) < away(best) ? dot : best));
    const isOn = ({ left, top, width }: Label) => x >= left && x <= left + width && y >= top && y <= top + LABEL.height;
    const label = this.#labels.find(isOn);
    return label?.marker ?? (away(nearest) <= DOT * 0.6 ? nearest.marker : undefined);
  }
}
