// Where a skybox's objects are, and where its camera starts.

import { type Object3D, Vector3 } from "three";
import { Dome } from "../../scene/dome";
import { boxOf, cornersOf, type Extent, measure, modelOf, standing } from "../../scene/extent";
import { orientation, RADIAN, skyTurn, worldLens } from "../../scene/lens";
import type { Skybox, SkyboxTraits } from "./skybox";

/** The share of the picture that objects fill when the camera steps back from them. */
const FILL = 0.75;
/** A model that is scaled by more than this no longer fits the picture, or is lost in it. */
const RESIZED = { down: 0.4, up: 1 / FILL };

/** The height that a sky is taken to be photographed from: in radii of the objects, or in metres if there are none. */
const TRIPOD = { radii: 1.5, alone: 1.6 };
/** The radius of a projected ground, in those heights. */
const DOME_HEIGHTS = 10;

export class Framing {
  /** Where the objects were when Python last changed them. */
  extent?: Extent;
  /** Where they were when they were added or scaled. The ground stays there while they move. */
  #placed?: Extent;
  #version = 0;
  #members = "";
  /** Of each model, when it was last framed. */
  #scales = new Map<number, number>();

  constructor(readonly skybox: Skybox) {}

  get groundHeight() {
    return this.skybox.state.values.ground_height ?? this.#placed?.bottom ?? 0;
  }

  /** What the sky is projected onto, if anything. */
  dome({ ground, position, sky_yaw: skyYaw, tripod_height: tripod, ground_radius: radius }: SkyboxTraits) {
    if (ground !== "projected") return undefined;
    const placed = this.#placed;
    const height = tripod ?? (placed ? TRIPOD.radii * placed.radius : TRIPOD.alone);
    const level = this.skybox.state.values.ground_height ?? placed?.bottom ?? -height;
    // Over the origin, so that the ground stays as objects come and go. A scan may be nowhere near that.
    const isFar = placed && Math.hypot(placed.centre.x, placed.centre.z) > (DOME_HEIGHTS / 4) * height;
    const centre = (isFar ? placed.centre.clone() : new Vector3()).setY(level + height);
    const eye = new Vector3().fromArray(position).sub(centre).applyQuaternion(skyTurn(-skyYaw));
    return new Dome(eye.divideScalar(height), radius ? radius / height : DOME_HEIGHTS);
  }

  /** The least height that the user may take the camera to. */
  get lowest() {
    const { extent } = this;
    const floor = this.skybox.state.values.ground ? this.groundHeight : extent?.floor;
    return extent && floor !== undefined ? floor + extent.radius / 20 : -Infinity;
  }

  /** What the camera carries moves with it, and so has no place among the others. */
  get #things() {
    const { scene } = this.skybox;
    const carried = new Set();
    scene.get<Object3D>("camera")?.traverse((object) => carried.add(object));
    return scene.things.filter((thing) => !carried.has(thing));
  }

  /** Catch up with the scene. */
  update() {
    const { scene, state } = this.skybox;
    if (this.#version === scene.version) return;
    this.#version = scene.version;
    this.extent = measure(this.#things);
    const members = this.#things.map(({ id }) => id).join();
    const models = new Set(this.#things.flatMap((thing) => modelOf(thing) ?? []));
    const scales = new Map([...models].map((model) => [model.id, model.matrixWorld.getMaxScaleOnAxis()]));
    const growths = [...scales].map(([id, scale]) => scale / (this.#scales.get(id) ?? scale));
    const isResized = growths.some((growth) => growth < RESIZED.down || growth > RESIZED.up);
    const isScaled = growths.some((growth) => Math.abs(growth - 1) > 1e-6);
    if (this.extent && isScaled) this.#placed = this.extent;
    if (this.extent && (members !== this.#members || isResized)) {
      const { _placed: placed, _walked: walked } = state.values;
      this.#placed = this.extent;
      this.#scales = scales;
      if (!placed && !walked && (isResized || this.#isLost(this.extent))) this.#stepBack(this.extent);
    }
    this.#members = members;
  }

  /** Objects are made around the origin, which is where the camera starts: inside one, or among them facing none. */
  #isLost({ centre, radius }: Extent) {
    const { state, size } = this.skybox;
    const eye = new Vector3().fromArray(state.values.position);
    const things = standing(this.#things);
    // A model's size and place are whatever its maker chose.
    const known = new Set(this.#members.split(","));
    if (this.#things.some(({ id, userData }) => userData.ofModel && !known.has(`${id}`))) return true;
    if (things.some((thing) => boxOf(thing).distanceToPoint(eye) < 1e-6 * radius)) return true;
    if (eye.distanceTo(centre) > radius) return false;
    const lens = worldLens(state.values, size);
    const inView = things.some((thing) => lens.project(thing.getWorldPosition(new Vector3()).sub(eye).normalize()));
    return state.values.navigation === "orbit" || !inView;
  }

  #stepBack({ centre, radius, boxes }: Extent) {
    const { state, size } = this.skybox;
    const turn = orientation({ ...state.values, roll: 0 });
    const slope = FILL * Math.tan((Math.min(state.values.fov, 90) * RADIAN) / 2);
    let distance = 1.2 * radius;
    for (const corner of boxes.flatMap(cornersOf)) {
      const { x, y, z } = corner.sub(centre).applyQuaternion(turn.clone().invert());
      distance = Math.max(distance, z + Math.max((Math.abs(x) * size.height) / size.width, Math.abs(y)) / slope);
    }
    const position = new Vector3(0, 0, distance).applyQuaternion(turn).add(centre).toArray();
    state.set({ position }, { automatic: true });
  }
}
