// Draws a pass on a geometry or a model, with depth, seen from a camera that orbits it.

import type { Box3, BufferGeometry, Mesh, Object3D, Sphere, WebGLRenderTarget } from "three";
import type { ProgramPass } from "../../glsl/program";
import type { Gpu, Rect, Size, Surface } from "../../gpu/gpu";
import type { Pass } from "../../gpu/pass";
import type { MeshDrawer, MeshKit, MeshView } from "../../pipeline/mesh";
import { inputsOf } from "./attributes";
import { OrbitCamera } from "./camera";
import { feed } from "./feeding";
import { MaterialPictures, materialSamplers } from "./materials";
import { materialOf } from "./model-parts";
import { posed } from "./posing";

/** A figure may raise its arms. */
const ROOM_FOR_LIMBS = 1.15;

interface Prepared {
  /** What it was made for. */
  made: unknown[];
  objects: Mesh[];
  /** For a model, a mesh with the material of each object, and the samplers that this can feed. */
  origins: Mesh[];
  samplers: string[];
  unfed: string[];
  /** What the camera keeps in view. */
  bounds: Sphere;
}

/** Around the vertices of a model that are not strays. */
function boundsOf({ Sphere, Vector3 }: MeshKit, bulk: Box3, geometries: BufferGeometry[]) {
  const [bounds, point] = [bulk.getBoundingSphere(new Sphere()), new Vector3()];
  let radius = 0;
  for (const { position } of geometries.map(({ attributes }) => attributes)) {
    for (let at = 0; at < position.count; at++) {
      const distance = point.fromBufferAttribute(position, at).distanceTo(bounds.center);
      if (distance <= 2 * bounds.radius) radius = Math.max(radius, distance);
    }
  }
  return bounds.set(bounds.center, radius || Math.max(bounds.radius, 0));
}

export class Drawer implements MeshDrawer {
  #camera: OrbitCamera;
  #pictures: MaterialPictures;
  #prepared?: Prepared;
  /** A model's bounds stay as they were while a clip plays, or the camera would shake. */
  #framed?: { version: number; bounds: Sphere };
  /** Smoothed for the screen, and in floats, which must not be mixed at edges. */
  #targets: (WebGLRenderTarget | undefined)[] = [];

  constructor(
    readonly kit: MeshKit,
    readonly gpu: Gpu,
  ) {
    this.#camera = new OrbitCamera(kit);
    this.#pictures = new MaterialPictures(kit, gpu);
  }

  #ofModel(model: Object3D & { bulk?: Box3 }, version: number, pass: ProgramPass) {
    const withTangents = inputsOf(pass, []).some(({ source }) => source?.endsWith("tangent"));
    const shapes = posed(this.kit, model, withTangents, materialSamplers(pass).length > 0);
    if (model.bulk && this.#framed?.version !== version) {
      const bounds = boundsOf(
        this.kit,
        model.bulk,
        shapes.map(({ geometry }) => geometry),
      );
      if (model.getObjectByProperty("isSkinnedMesh", true)) bounds.radius *= ROOM_FOR_LIMBS;
      this.#framed = { version, bounds };
    }
    return { shapes, bounds: this.#framed?.bounds };
  }

  #shapesOf(pass: ProgramPass, { shape, primitive }: MeshView) {
    const { source, version } = shape();
    if (source && "isObject3D" in source) return this.#ofModel(source, version, pass);
    if (!source?.attributes.position) return { shapes: [], bounds: undefined };
    if (!source.boundingSphere) source.computeBoundingSphere();
    return { shapes: [{ primitive, geometry: source }], bounds: source.boundingSphere! };
  }

  #prepare(pass: ProgramPass, view: MeshView) {
    const { kit } = this;
    const { source, version, time } = view.shape();
    const made = [source, version, time, pass, view.primitive];
    if (this.#prepared?.made.every((each, at) => each === made[at])) return this.#prepared;
    const { shapes, bounds = new kit.Sphere(undefined, 1) } = this.#shapesOf(pass, view);
    const unfed = new Set<string>();
    const objects = shapes.map(({ primitive, geometry: shape }) => {
      const fed = feed(kit, shape, primitive === "triangles", pass);
      for (const complaint of fed.unfed) unfed.add(complaint);
      return Object.assign(new (kit[primitive] as typeof Mesh)(fed.geometry), { frustumCulled: false });
    });
    const origins = shapes.flatMap((shape) => ("origin" in shape ? shape.origin : []));
    const samplers = origins.length ? materialSamplers(pass) : [];
    if (this.#prepared?.made[0] !== source || this.#prepared?.made[1] !== version) this.#pictures.clear();
    this.#release();
    return (this.#prepared = { made, objects, origins, samplers, bounds, unfed: [...unfed] });
  }

  unfed(pass: ProgramPass, view: MeshView) {
    return this.#prepare(pass, view).unfed;
  }

  feeds(sampler: string) {
    return Boolean(this.#prepared?.samplers.includes(sampler));
  }

  aim(pass: ProgramPass, view: MeshView, { width, height }: Size, own: Record<string, unknown>) {
    return this.#camera.aim(pass, this.#prepare(pass, view).bounds, view, width / height, own);
  }

  draw(
    passWith: (textures: Record<string, unknown>) => Pass,
    pass: ProgramPass,
    view: MeshView,
    surface: Surface,
    scissor: Rect,
    background?: number[],
  ) {
    const { gpu, kit } = this;
    const kind = Number(kit.formatOf(surface) === "rgba32f");
    const create = kind ? () => kit.createTarget(surface, { format: "rgba32f", depth: true }) : kit.createMultisampled;
    const target = (this.#targets[kind] = kit.resized(this.#targets[kind], surface, create));
    gpu.clear(target, background ?? [0, 0, 0, 1], { scissor });
    const { objects, origins, samplers } = this.#prepare(pass, view);
    objects.forEach((object, at) => {
      const textureFor = (name: string) =>
        this.#pictures.textureFor(name, materialOf(origins[at]), !origins[at].geometry.userData.hasUprightUvs);
      const { material } = passWith(Object.fromEntries(samplers.map((name) => [name, textureFor(name)])));
      material.setValues({ depthTest: true, depthWrite: true, wireframe: view.wireframe });
      gpu.render(Object.assign(object, { material }), this.#camera.camera, target, { scissor });
    });
    kit.copyOf(gpu, target.texture).draw(surface, { scissor });
  }

  #release() {
    for (const { geometry } of this.#prepared?.objects ?? []) geometry.dispose();
  }

  dispose() {
    this.#release();
    this.#pictures.clear();
    for (const target of this.#targets) target?.dispose();
  }
}
