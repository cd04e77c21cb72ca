// Builds three.js objects from Python's description of pythreejs ones, and follows its changes. It needs no GPU.
// widgets/scene/description.py has the format.

import * as THREE from "three";
import { type Decoders, loadModel } from "./models/loading";
import type { Model } from "./models/model";
import type { Painted } from "../runtime/painted";
import type { Messages } from "../ui/messages";
import { type ActionSettings, Animations } from "./animations";
import { assign, bindSkin, call, constant, create, placeholder, type Thing } from "./classes";

interface Recipe {
  type: string;
  args?: unknown[];
  props?: Record<string, unknown>;
  calls?: [string, unknown[]][];
}

interface Node extends Recipe {
  /** The nodes and the bytes that it names, with an image file's type, or what a model needs to be read. */
  refs: string[];
  bytes: Record<string, string | Decoders>;
  /** What Python found wrong with it. */
  error?: string;
}

type Summary = { roles: Record<string, string>; actions: string[] };
type Described = Partial<
  Record<"ref" | "constant" | "bytes" | "dtype", string> & Record<"numbers" | "entries", never[]>
>;

interface Built {
  node: Node;
  thing: Thing | null;
  /** The update in which it was made, and in which it or anything in it last changed. */
  made: number;
  changed: number;
  /** What it was made from, and what each property was given. */
  recipe: string;
  props: Record<string, string>;
  error?: string;
}

type Drawable = THREE.Object3D & { geometry: THREE.BufferGeometry; material: THREE.Material | THREE.Material[] };

const ARRAYS = { float32: Float32Array, int8: Int8Array, int16: Int16Array, int32: Int32Array };
const UNSIGNED = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

function dispose(thing: Thing | null) {
  // A helper or a light frees what it made for itself. A mesh's geometry and material are nodes of their own.
  if (typeof thing?.dispose === "function") thing.dispose();
  (thing?.skeleton as THREE.Skeleton | undefined)?.dispose();
}

export class SceneGraph {
  /** Holds the described scene, beside which a widget may put things of its own. */
  readonly scene = new THREE.Scene();
  readonly animations: Animations;
  /** What is visible and can be drawn, and the visible lights. */
  things: Drawable[] = [];
  lights: THREE.Light[] = [];
  /** Counts the updates that changed something. */
  version = 0;

  #roles: Record<string, string | undefined> = {};
  #built = new Map<string, Built>();
  #data = new Map<string, Uint8Array<ArrayBuffer> | HTMLImageElement | (() => THREE.Object3D) | Error>();
  #watched = new Set<string>();
  #outdated = true;
  #updating = Promise.resolve();

  constructor(
    readonly widget: Pick<Painted, "host" | "model" | "signal" | "autoplay"> & {
      messages: Messages;
      frames: { changedBy(sender: "python"): void };
    },
  ) {
    this.animations = new Animations(widget.autoplay);
    this.#read("_scene");
  }

  /** What plays a role such as "camera" or "material", if Python has made it. */
  get<Kind>(role: string) {
    return this.#built.get(this.#roles[role]!)?.thing as Kind | undefined;
  }

  /** The id of the node that something was made from. */
  nodeOf(thing: unknown) {
    return [...this.#built].find(([, built]) => built.thing === thing)?.[0];
  }

  get materials() {
    return [...new Set(this.things.flatMap(({ material }) => material))];
  }

  get userCode() {
    const nodes = [...this.#built.values()].map(({ node }) => node);
    return nodes.flatMap(({ type, args }) => (type.endsWith("ShaderMaterial") ? args : [])).join("");
  }

  /** Catch up with Python. */
  update() {
    if (this.#outdated) this.#updating = this.#updating.catch(() => {}).then(() => this.#update());
    this.#outdated = false;
    return this.#updating;
  }

  /** Free the GPU memory. three.js uploads whatever is drawn again. */
  release() {
    for (const { thing } of this.#built.values()) dispose(thing);
  }

  #read(key: string) {
    const { model, frames, signal } = this.widget;
    const outdate = () => {
      this.#outdated = true;
      frames.changedBy("python");
    };
    if (!this.#watched.has(key)) model.on(key, outdate, signal);
    this.#watched.add(key);
    return model.get(key);
  }

  async #update() {
    const { roles, actions } = (this.#read("_scene") as Summary) ?? { roles: {}, actions: [] };
    const ids = new Set([...Object.values(roles), ...actions]);
    const nodes = new Map<string, Node>();
    for (const id of ids) {
      const node = this.#read(`_node_${id}`) as Node | null;
      if (node) nodes.set(id, node);
      for (const ref of node?.refs ?? []) ids.add(ref);
    }
    await this.#load(Object.assign({}, ...[...nodes.values()].map(({ bytes }) => bytes)));

    this.animations.stop();
    this.get<THREE.Object3D>("scene")?.removeFromParent();
    this.#roles = roles;
    // Twice: a helper may be a child of the very object that it needs to be made.
    for (let round = 0; round < 2; round++) {
      const visited = new Set<string>();
      this.version++;
      for (const id of nodes.keys()) this.#build(id, nodes, visited);
    }
    for (const [id, { thing }] of this.#built) {
      if (nodes.has(id)) continue;
      dispose(thing);
      this.#built.delete(id);
    }
    this.#survey();
    const sound = actions.filter((id) => this.#built.get(id)?.thing?.clip);
    this.animations.start(sound.map((id) => [id, this.#built.get(id)!.thing as unknown as ActionSettings]));
    const errors = [...this.#built.values()].flatMap(({ error, node }) => error ?? node.error ?? []);
    this.widget.messages.set("scene", [...new Set(errors)].join("\n"));
  }

  async #load(wanted: Node["bytes"]) {
    const { host } = this.widget;
    const load = async (id: string, type: Node["bytes"][string]) => {
      const bytes = await host.bytes(id);
      if (!type) return bytes;
      if (typeof type === "object") return loadModel(host, bytes, type);
      const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([bytes], { type })) });
      await image.decode().finally(() => URL.revokeObjectURL(image.src));
      return image;
    };
    const entries = Object.entries(wanted).map(
      async ([id, type]) => [id, this.#data.get(id) ?? (await load(id, type).catch((error: Error) => error))] as const,
    );
    this.#data = new Map(await Promise.all(entries));
  }

  /** Bring a node up to date, after all that it names. It is made again only if its arguments have changed. */
  #build(id: string, nodes: Map<string, Node>, visited: Set<string>) {
    const node = nodes.get(id);
    if (!node || visited.has(id)) return;
    visited.add(id);
    for (const ref of node.refs) this.#build(ref, nodes, visited);
    let built = this.#built.get(id);
    if (built?.node === node && !node.refs.some((ref) => (this.#built.get(ref)?.changed ?? 0) > built!.changed)) return;

    const stamped = (value: unknown, stamp: "made" | "changed") =>
      JSON.stringify(value, (key, part) => (key === "ref" ? [part, this.#built.get(part)?.[stamp]] : part));
    const recipe = stamped([node.type, node.args, node.calls, node.error], "changed");
    const isNew = !built || built.recipe !== recipe || Boolean(built.error);
    if (isNew) dispose(built?.thing ?? null);
    built = isNew ? { node, thing: null, made: this.version, changed: 0, recipe, props: {} } : built!;
    this.#built.set(id, Object.assign(built, { node, changed: this.version }));
    try {
      const changes = Object.entries(node.props ?? {}).filter(
        ([name, to]) => built.props[name] !== stamped(to, "made"),
      );
      const update = { ...node, props: Object.fromEntries(changes), calls: isNew ? node.calls : [] };
      built.thing = node.error ? placeholder(node.type) : this.#make(update, built.thing);
      for (const [name, value] of changes) built.props[name] = stamped(value, "made");
    } catch (error) {
      const thing = placeholder(node.type);
      Object.assign(built, { thing, error: `nbsky cannot draw a ${node.type}: ${(error as Error).message}` });
    }
  }

  #make({ type, args = [], props = {}, calls = [] }: Recipe, existing?: Thing | null) {
    const thing = existing ?? create(type, this.#resolve(args) as unknown[]);
    for (const [name, value] of Object.entries(props)) assign(thing, name, this.#resolve(value));
    for (const [name, values] of calls) call(thing, name, this.#resolve(values) as unknown[]);
    if (thing instanceof THREE.Material || thing instanceof THREE.Texture) thing.needsUpdate = true;
    return thing;
  }

  #resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((part) => this.#resolve(part));
    if (!value || typeof value !== "object") return value;
    const described = value as Described;
    if (described.ref) return this.#built.get(described.ref)?.thing;
    if (described.constant) return constant(described.constant);
    if (described.entries) return Object.fromEntries(this.#resolve(described.entries) as [string, unknown][]);
    if ("type" in value) return this.#make(value as Recipe);
    const data = this.#data.get(described.bytes!);
    if (data instanceof Error) throw data;
    if (data instanceof HTMLImageElement || typeof data === "function") return data;
    const Type = { ...ARRAYS, ...UNSIGNED }[described.dtype as "uint8"];
    return data ? new Type(data.slice().buffer) : new Type(described.numbers!);
  }

  #survey() {
    const { scene } = this;
    const described = this.get<THREE.Scene>("scene");
    const all: THREE.Object3D[] = [];
    const posed = this.get<Model>("geometry"); // A Shader's.
    this.animations.models = posed && "advance" in posed ? [posed] : [];
    if (!described) return;
    Object.assign(scene.add(described), { fog: described.fog, overrideMaterial: described.overrideMaterial });
    described.traverse((object) => object.userData.unbound && bindSkin(object as THREE.SkinnedMesh, scene));
    scene.updateMatrixWorld(true);
    described.traverseVisible((object) => all.push(object));
    this.things = all.filter((object): object is Drawable => "geometry" in object);
    this.lights = all.filter(
      (object): object is THREE.Light => object instanceof THREE.Light && object.layers.mask > 0,
    );
    this.animations.models.push(...all.filter((object): object is Model => "advance" in object));
    for (const light of this.lights) (light as THREE.SpotLight).target?.updateWorldMatrix(true, false);
  }
}
