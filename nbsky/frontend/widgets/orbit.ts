// The camera of a shader on a mesh. See widgets/shader/mesh.py.

import type { BufferGeometry, Object3D } from "three";
import type { MeshView, Textbook } from "../pipeline/mesh";
import { type Bundle, loadBundle } from "../platform/bundles";
import type { Host } from "../platform/host";
import type { State } from "../runtime/state";
import type { View } from "../runtime/view";
import type { SceneGraph } from "../scene/graph";
import { clamp } from "../platform/numbers";

export interface MeshTraits extends Pick<MeshView, "yaw" | "pitch" | "zoom" | "wireframe"> {
  _primitive: MeshView["primitive"] | "";
  _textbook: Bundle | null;
}

export const loadTextbook = async (host: Host, { _textbook: bundle }: MeshTraits) =>
  bundle ? loadBundle<Textbook>(host, bundle) : undefined;

/** Degrees for a drag as long as the picture is high, and for a key. */
const [DRAG, KEY] = [180, 10];
const KEYS: Record<string, number[] | undefined> = {
  ...{ ArrowLeft: [-KEY, 0], ArrowRight: [KEY, 0], ArrowUp: [0, KEY], ArrowDown: [0, -KEY] },
  ...{ "+": [0, 0, 1.2], "=": [0, 0, 1.2], "-": [0, 0, 1 / 1.2] },
};

/** Undefined for a flat picture. Its JSON changes whenever the picture would. */
export function meshView({ _primitive: primitive, yaw, pitch, zoom, wireframe }: MeshTraits, scene: SceneGraph) {
  const state = () => ({ version: scene.version, time: scene.animations.time });
  const shape = () => ({ source: scene.get<BufferGeometry | Object3D>("geometry"), ...state() });
  return primitive ? { shape, primitive, yaw, pitch, zoom, wireframe, ...state() } : undefined;
}

/** Drag or press the arrows to turn. Pinch to zoom, or once the picture has the focus use the wheel, + and -. */
export function orbit(view: View, state: Pick<State<MeshTraits>, "values" | "set">) {
  const pointers = new Map<number, PointerEvent>();
  const turn = ([across, up, closer = 1]: number[]) => {
    const { _primitive: primitive, yaw, pitch, zoom } = state.values;
    if (!primitive) return;
    state.set({ yaw: (yaw + across) % 360, pitch: clamp(pitch + up, -90, 90), zoom: clamp(zoom * closer, 0.05, 50) });
  };
  view.on("pointerdown", (event) => {
    if (event.button || !state.values._primitive) return;
    pointers.set(event.pointerId, event);
    if (event.isTrusted) view.canvas.setPointerCapture(event.pointerId);
  });
  view.on("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || !view.dragged) return;
    const other = [...pointers.values()].find((each) => each !== before);
    const gap = ({ x, y }: PointerEvent) => Math.hypot(x - other!.x, y - other!.y) || 1;
    const rate = DRAG / view.size.height;
    pointers.set(event.pointerId, event);
    turn(other ? [0, 0, gap(event) / gap(before)] : [(event.x - before.x) * rate, (before.y - event.y) * rate]);
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    view.on(type, (event) => pointers.delete(event.pointerId));
  view.on("keydown", ({ key, ctrlKey, metaKey }) => KEYS[key] && !ctrlKey && !metaKey && turn(KEYS[key]));
  view.on("wheel", (event) => {
    if (!state.values._primitive || !(view.focused || event.ctrlKey)) return;
    event.preventDefault();
    turn([0, 0, 2 ** (-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 500)]);
  });
}
