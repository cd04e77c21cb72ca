// What the pointer lays hold of: a marker that may be dragged, and the object under a click.

import { type Object3D, PerspectiveCamera, Raycaster, Vector3 } from "three";
import type { View } from "../runtime/view";
import { anglesOf, orientation } from "../widgets/skybox/lens";
import type { Skybox } from "../widgets/skybox/skybox";
import { directionAt, lensOf } from "./place";

/** In CSS pixels: a little more than a marker's dot. */
const GRIP = 14;

export function dragMarkers(skybox: Skybox, view: View) {
  const { state, model, frames, motion } = skybox;
  let held: { index: number; edition: number; start: PointerEvent; direction?: Vector3 } | undefined;

  const markerAt = (event: PointerEvent) => {
    const [lens, [across, down]] = [lensOf(state.values, view), view.locate(event)];
    let [nearest, least] = [-1, GRIP];
    for (const { index, direction, draggable } of skybox.markers) {
      const [x, y] = (draggable && lens.project(direction)) || [];
      const away = Math.hypot(((1 + x) / 2 - across) * view.size.width, ((1 - y) / 2 - down) * view.size.height);
      if (away < least) [nearest, least] = [index, away];
    }
    return nearest;
  };
  const press = (event: PointerEvent) => {
    const index = event.target === view.canvas && !event.button ? markerAt(event) : -1;
    if (index < 0) return;
    event.stopImmediatePropagation(); // It neither turns the camera nor paints.
    motion.interrupt();
    view.dragged = false;
    view.canvas.setPointerCapture(event.pointerId);
    held = { index, edition: state.values._markers.edition, start: event };
  };
  const move = (event: PointerEvent) => {
    if (held?.edition !== state.values._markers.edition) held = undefined; // Python has replaced the markers.
    view.element.classList.toggle("nbsky-moving", Boolean(held) || (!event.buttons && markerAt(event) >= 0));
    if (held?.start.pointerId !== event.pointerId) return;
    event.stopImmediatePropagation();
    view.dragged ||= Math.hypot(event.clientX - held.start.clientX, event.clientY - held.start.clientY) > 3;
    const within = view.locate(event).map((share) => Math.min(Math.max(share, 0.005), 0.995));
    const direction = view.dragged && directionAt(lensOf(state.values, view), within);
    if (!direction) return;
    held.direction = skybox.markers[held.index].direction = direction;
    frames.redraw();
  };
  const drop = () => {
    const { index, edition, direction } = held ?? {};
    if (direction) model.send({ type: "marker_moved", edition, index, ...anglesOf(direction) });
    held = undefined;
  };
  view.element.addEventListener("pointerdown", press, { capture: true, signal: view.signal });
  view.element.addEventListener("pointermove", move, { capture: true, signal: view.signal });
  view.on("pointerup", drop);
  view.on("pointercancel", drop);
}

/** The nearest object along a ray from the camera: its node, the name of its part, and the point. */
function hitOf({ scene, state, framing }: Skybox, view: View, direction: Vector3) {
  const eye = new Vector3().fromArray(state.values.position);
  const [near, far] = state.values._clipping;
  const caster = new Raycaster(eye, direction, near ?? 0, far ?? Infinity);
  // Sprites and thick lines face the camera.
  const camera = new PerspectiveCamera(Math.min(state.values.fov, 179), view.size.width / view.size.height, 1e-6);
  camera.position.copy(eye);
  camera.quaternion.copy(orientation(state.values));
  camera.updateMatrixWorld();
  caster.camera = camera;
  // Points and thin lines are hit within a few pixels.
  const distance = (framing.extent?.centre.distanceTo(eye) ?? 0) || (framing.extent?.radius ?? 1);
  const threshold = (4 * distance) / lensOf(state.values, view).pixelsPerRadian(view.size.height);
  Object.assign(caster.params, { Points: { threshold }, Line: { threshold } });

  const shown = scene.things.filter(({ material }) => [material].flat().some(({ visible }) => visible));
  const [hit] = caster.intersectObjects(shown, false);
  let part: string | undefined;
  for (let object: Object3D | null = hit?.object; object; object = object.parent) {
    const node = scene.nodeOf(object);
    if (node) return { node, part, point: hit.point.toArray() };
    part ??= object.userData.name; // GLTFLoader keeps a node's name there as the file has it.
  }
  return {};
}

/** Tell Python what each click hit, just before it hears of the click. */
export function reportHits(skybox: Skybox, view: View) {
  view.on("click", (event) => {
    const direction = skybox.listens("click") && directionAt(lensOf(skybox.state.values, view), view.locate(event));
    if (direction) skybox.model.send({ type: "hit", ...hitOf(skybox, view, direction) });
  });
}
