// What the pointer lays hold of: a marker that may be dragged, and the object under a click.

import { type Object3D, PerspectiveCamera, Raycaster, Vector3 } from "three";
import type { View } from "../../runtime/view";
import { anglesOf, orientation, worldLens } from "../../scene/lens";
import type { Skybox } from "./skybox";
import type { Marker } from "./markers";
import { directionAt } from "./layers/place";

/** In CSS pixels: a little more than a marker's dot. */
const GRIP = 14;

export function dragMarkers(skybox: Skybox, view: View) {
  const { state, model, frames, motion } = skybox;
  let held: { marker: Marker; start: PointerEvent; direction?: Vector3 } | undefined;

  const markerAt = (event: PointerEvent) => {
    const [lens, [across, down]] = [skybox.lens(view.size), view.locate(event)];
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
    held = { marker: skybox.markers[index], start: event };
  };
  const move = (event: PointerEvent) => {
    view.element.classList.toggle("nbsky-moving", Boolean(held) || (!event.buttons && markerAt(event) >= 0));
    if (held?.start.pointerId !== event.pointerId) return;
    event.stopImmediatePropagation();
    view.dragged ||= Math.hypot(event.clientX - held.start.clientX, event.clientY - held.start.clientY) > 3;
    const within = view.locate(event).map((share) => Math.min(Math.max(share, 0.005), 0.995));
    const direction = view.dragged && directionAt(skybox.lens(view.size), within);
    if (!direction) return;
    held.direction = held.marker.direction = direction;
    frames.redraw();
  };
  const drop = () => {
    if (held?.direction) {
      const [{ index, row }, { yaw, pitch }] = [held.marker, anglesOf(held.direction)];
      model.send({ type: "marker_moved", index, row: [...row], yaw, pitch });
      [row[0], row[1]] = [yaw, pitch]; // As Python will have it, should it be dragged again before that says so.
    }
    held = undefined;
  };
  // Python may change the list in the middle of a drag. As `find_dragged` in markers.py, find the marker in the new one.
  const keepHold = () => {
    if (!held) return;
    const { index, row, label } = held.marker;
    const there = skybox.markers[index];
    const found = skybox.markers.find((each) => String(each.row) === String(row)) ?? (there?.label === label && there);
    if (found) held.marker = Object.assign(found, { direction: held.direction ?? found.direction });
  };
  state.follow(["_markers"], keepHold, view.signal);
  view.element.addEventListener("pointerdown", press, { capture: true, signal: view.signal });
  view.element.addEventListener("pointermove", move, { capture: true, signal: view.signal });
  view.on("pointerup", drop);
  view.on("pointercancel", drop);
}

/** The nearest object at x and y, 0 to 1 from the top left: its node, the name of its part, and the point. */
export function hitOf({ scene, state, framing }: Skybox, view: View, place: number[]) {
  const lens = worldLens(state.values, view.size);
  const direction = directionAt(lens, place);
  if (!direction) return {};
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
  const threshold = (4 * distance) / lens.pixelsPerRadian(view.size.height);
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
