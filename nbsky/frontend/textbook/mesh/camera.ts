// The camera that orbits a mesh, and its matrices under the names that a shader has for them.

import type { Matrix4, PerspectiveCamera, Sphere } from "three";
import type { ProgramPass } from "../../glsl/program";
import type { MeshKit, MeshView } from "../../pipeline/mesh";
import { type CameraUse, cameraUseOf } from "./camera-use";

/** Degrees from top to bottom, and the camera's distance in radii: there is room for vertices to move outwards. */
const [FOV, DISTANCE] = [35, 4.2];
/** A sky is seen from its middle, through a wider lens. */
const SKY_FOV = 60;
const DEGREE = Math.PI / 180;

export class OrbitCamera {
  readonly camera: PerspectiveCamera;
  #uses = new WeakMap<ProgramPass, CameraUse>();

  constructor(readonly kit: MeshKit) {
    this.camera = new kit.Camera();
  }

  #place({ center, radius }: Sphere, { yaw, pitch, zoom }: MeshView, aspect: number, isSky: boolean) {
    const { camera } = this;
    const distance = (DISTANCE * (radius || 1)) / zoom / Math.min(1, aspect);
    camera.rotation.set(pitch * DEGREE, -yaw * DEGREE, 0, "YXZ");
    camera.position.copy(center);
    if (isSky) camera.position.setScalar(0);
    else camera.translateZ(distance);
    const lens = isSky ? { fov: SKY_FOV, zoom } : { fov: FOV, zoom: 1 };
    Object.assign(camera, { ...lens, aspect, near: distance / 50, far: distance * 50 });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Returns the uniforms that nbsky fills in. Where the user has set `model`, `view` or `projection`, the rest follow. */
  aim(pass: ProgramPass, bounds: Sphere, seen: MeshView, aspect: number, own: Record<string, unknown>) {
    const { camera, kit } = this;
    const use = this.#uses.get(pass) ?? this.#uses.set(pass, cameraUseOf(pass)).get(pass)!;
    this.#place(bounds, seen, aspect, use.isSky);
    const given = (wanted: string, usual: Matrix4) => {
      const found = use.uniforms.find(
        ({ name, type, role, inverts, transposes }) =>
          own[name] && role === wanted && type === "mat4" && !inverts && !transposes,
      );
      return found ? new kit.Matrix4().fromArray(own[found.name] as number[]) : usual;
    };
    const product = (...factors: Matrix4[]) => factors.reduce((all, each) => all.multiply(each), new kit.Matrix4());
    const model = given("model", new kit.Matrix4());
    const view = given("view", camera.matrixWorldInverse);
    const projection = given("projection", camera.projectionMatrix);
    const matrices = {
      model,
      view,
      projection,
      modelView: product(view, model),
      viewProjection: product(projection, view),
      modelViewProjection: product(projection, view, model),
      directionProjection: product(projection, view.clone().setPosition(0, 0, 0)),
      normal: product(...(use.lightsInView ? [view] : []), model)
        .setPosition(0, 0, 0)
        .invert()
        .transpose(),
    };
    const values: Record<string, unknown> = {};
    for (const { name, type, role, inverts, transposes } of use.uniforms.filter(({ name }) => !own[name])) {
      if (role === "eye") {
        const isLocal = /local/i.test(name);
        values[name] = (isLocal ? matrices.modelView : view).clone().invert().elements.slice(12);
        continue;
      }
      const isShortcut =
        !inverts &&
        ((role === "view" && use.lacks === "projection") || (role === "projection" && use.lacks === "view"));
      const matrix = matrices[isShortcut ? "viewProjection" : role].clone();
      if (inverts) matrix.invert();
      if (transposes) matrix.transpose();
      values[name] = (type === "mat3" ? new kit.Matrix3().setFromMatrix4(matrix) : matrix).elements;
    }
    return values;
  }
}
