// One copy of a model in a scene, with its own skeleton and its own clips. See widgets/scene/model.py.

import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { fitToBones } from "./bounds";

/** A later one takes its `nodes`, which are indices in the file, from those before it. Null is all. */
interface Play {
  id: number;
  clip: number | null;
  nodes: number[] | null;
  speed: number;
  loop: boolean;
}

/** glTF counts v from a picture's top. pythreejs's textures count it from the bottom, as OpenGL does. */
function withUprightUvs(geometry: THREE.BufferGeometry) {
  if (!geometry.attributes.uv) return geometry;
  const copy = Object.assign(geometry.clone(), { userData: { hasUprightUvs: true } });
  const { uv } = geometry.attributes;
  const upright = Float32Array.from({ length: 2 * uv.count }, (_, at) =>
    at % 2 ? 1 - uv.getY(at >> 1) : uv.getX(at >> 1),
  );
  return copy.setAttribute("uv", new THREE.BufferAttribute(upright, 2));
}

export class Model extends THREE.Group {
  #original: THREE.Object3D;
  #clips: THREE.AnimationClip[];
  #root: THREE.Object3D;
  #meshes: THREE.Mesh[] = [];
  #restBounds = new Map<THREE.SkinnedMesh, THREE.Box3>();
  #mixer: THREE.AnimationMixer;
  /** What the file gave each mesh whose material has been replaced. */
  #own = new Map<THREE.Mesh, Pick<THREE.Mesh, "geometry" | "material">>();
  #actions = new Map<number, THREE.AnimationAction>();

  #bulk: THREE.Box3;

  /** `bulk` is where most of the file's scene is. */
  constructor(original: THREE.Object3D, clips: THREE.AnimationClip[], bulk: THREE.Box3) {
    super();
    this.#bulk = bulk;
    [this.#original, this.#clips, this.#root] = [original, clips, clone(original)];
    this.#mixer = new THREE.AnimationMixer(this.#root);
    this.add(this.#root).updateMatrixWorld(true);
    this.#root.traverse((object) => {
      if ("geometry" in object) this.#meshes.push(object as THREE.Mesh);
      Object.defineProperty(object.userData, "ofModel", { value: this }); // Not for three.js to copy as JSON.
      (object as THREE.SkinnedMesh).computeBoundingBox?.(); // With its bones, or its instances.
      if (!(object instanceof THREE.SkinnedMesh)) return;
      object.frustumCulled = false;
      this.#restBounds.set(object, object.boundingBox!);
    });
  }

  /** For a CloneArray. Such a copy stands still. */
  clone() {
    const copy = new Model(this.#original, this.#clips, this.#bulk).copy(this, false);
    copy.upright = this.#root.quaternion.toArray();
    return copy as this;
  }

  /** The quaternion that stands the file's scene up. */
  set upright(turn: number[]) {
    this.#root.quaternion.fromArray(turn);
  }

  /** Where most of it is, in the world. */
  get bulk() {
    return this.#bulk.clone().applyMatrix4(this.#root.matrixWorld);
  }

  /** One material for all its surfaces, or null for the file's own. */
  set material(material: THREE.Material | null) {
    for (const mesh of this.#meshes.filter((each) => each instanceof THREE.Mesh)) {
      if (!this.#own.has(mesh)) {
        if (!material) continue;
        this.#own.set(mesh, { geometry: mesh.geometry, material: mesh.material });
        mesh.geometry = withUprightUvs(mesh.geometry);
      }
      if (material) {
        mesh.material = material;
      } else {
        mesh.geometry.dispose();
        Object.assign(mesh, this.#own.get(mesh));
        this.#own.delete(mesh);
      }
    }
  }

  set shadows([castShadow, receiveShadow]: boolean[]) {
    for (const mesh of this.#meshes) Object.assign(mesh, { castShadow, receiveShadow });
  }

  /** Those that were already playing carry on from where they are. */
  set plays(plays: Play[]) {
    const times = new Map([...this.#actions].map(([id, { time }]) => [id, time]));
    this.#mixer.stopAllAction().uncacheRoot(this.#root);
    this.#actions.clear();
    for (const [mesh, boundingBox] of this.#restBounds) Object.assign(mesh, { boundingBox, boundingSphere: null });
    const ownerOf = (track: THREE.KeyframeTrack) => {
      const node = this.#nodeOf(track);
      return plays.findLast(({ nodes }) => !nodes || nodes.includes(node));
    };
    for (const play of plays.filter(({ clip }) => clip !== null)) {
      const { name, duration, tracks } = this.#clips[play.clip!];
      const own = tracks.filter((track) => ownerOf(track) === play);
      const action = this.#mixer.clipAction(new THREE.AnimationClip(name, duration, own));
      // three.js cannot loop a clip that is a single pose.
      action.setLoop(play.loop && duration > 0 ? THREE.LoopRepeat : THREE.LoopOnce, Infinity);
      const time = times.get(play.id) ?? (play.speed < 0 ? duration : 0);
      this.#actions.set(
        play.id,
        Object.assign(action, { time, timeScale: play.speed, clampWhenFinished: true }).play(),
      );
    }
    this.#mixer.update(0);
  }

  /** The index in the file of what a track moves. A mesh of several materials is several objects below its node. */
  #nodeOf({ name }: THREE.KeyframeTrack) {
    const { nodeName } = THREE.PropertyBinding.parseTrackName(name);
    let object = THREE.PropertyBinding.findNode(this.#root, nodeName) as THREE.Object3D | null;
    while (object && object.userData.node === undefined) object = object.parent;
    return object?.userData.node as number;
  }

  /** Returns whether any clip is playing. */
  advance(seconds: number) {
    if (![...this.#actions.values()].some((action) => action.isRunning())) return false;
    this.#mixer.update(seconds);
    this.updateMatrixWorld(true);
    for (const mesh of this.#restBounds.keys()) fitToBones(mesh);
    return true;
  }

  /** Free the GPU memory. three.js uploads again whatever another copy still draws. */
  dispose() {
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      (mesh as THREE.SkinnedMesh).skeleton?.dispose();
      (mesh as THREE.InstancedMesh).dispose?.();
      for (const material of [(this.#own.get(mesh) ?? mesh).material].flat()) {
        for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
        material.dispose();
      }
    }
  }
}
