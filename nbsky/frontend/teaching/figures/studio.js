// What the two 3D figures draw with: cameras as bare matrices, solids, outlines, and a canvas with depth.

import { Multisampled } from "../../gpu/multisampled.js";
import { Pass, withDefines } from "../../gpu/pass.js";
import { resized } from "../../gpu/texture.js";
import solidFragment from "../../shaders/teaching/solid.frag.glsl";
import solidVertex from "../../shaders/teaching/solid.vert.glsl";
import wireFragment from "../../shaders/teaching/wire.frag.glsl";
import wireVertex from "../../shaders/teaching/wire.vert.glsl";
import { axes, direction, RADIAN } from "../../skybox/lens.js";
import { ball, cube, wire } from "./models.js";

export const BACKDROP = [0.09, 0.1, 0.13, 1];
export const AMBER = [1, 0.76, 0.2];

/** @typedef {{view: object, projection: object}} Eye A camera's two three.js matrices. */
/** @typedef {{at: number[], size: number[], paint: number[], model?: string, tiled?: boolean}} Solid Half sizes. */

/** GPU resources for one figure. */
export class Studio {
  #passes = [];
  #canvas = null;

  /**
   * @param {import("../../gpu/gpu.js").Gpu} gpu The context.
   * @param {Record<string, boolean>} [defines] Macros for solid.frag.glsl.
   */
  constructor(gpu, defines = {}) {
    this.gpu = gpu;
    const geometry = (attributes) => {
      const made = new gpu.three.BufferGeometry();
      for (const [name, rows] of Object.entries(attributes)) {
        made.addAttribute(name, new gpu.three.BufferAttribute(new Float32Array(rows.flat()), rows[0].length));
      }
      return made;
    };
    // SwiftShader smears a triangle that has a corner exactly abreast of the eye. Small ones are out of sight by then.
    this.models = { cube: geometry(cube()), walls: geometry(cube(6)), ball: geometry(ball()), wire: geometry(wire()) };
    this.solid = this.pass(withDefines(solidFragment, defines));
    this.wire = this.pass(wireFragment, wireVertex);
  }

  /**
   * @param {string} fragment A fragment shader.
   * @param {string} [vertex] A vertex shader.
   * @returns {Pass} A pass that tests and writes depth, and is freed with the studio.
   */
  pass(fragment, vertex = solidVertex) {
    const pass = new Pass(this.gpu, { fragment, vertex });
    Object.assign(pass.material, { depthTest: true, depthWrite: true });
    this.#passes.push(pass);
    return pass;
  }

  /**
   * @param {number[]} at A position.
   * @param {number[]} size A scale along each axis.
   * @returns {object} The world matrix.
   */
  world([x, y, z], [wide, tall, deep]) {
    return new this.gpu.three.Matrix4().set(wide, 0, 0, x, 0, tall, 0, y, 0, 0, deep, z, 0, 0, 0, 1);
  }

  /**
   * @param {number[]} at Where a camera is.
   * @param {number} yaw Where it looks, in degrees.
   * @param {number} pitch In degrees.
   * @returns {object} Its view matrix: the inverse of the matrix that would put it there.
   */
  view(at, yaw, pitch) {
    const { Matrix4 } = this.gpu.three;
    return new Matrix4().getInverse(
      new Matrix4().fromArray([...axes({ yaw, pitch }).flatMap((axis) => [...axis, 0]), ...at, 1]),
    );
  }

  /**
   * @param {number} fov Vertical, in degrees.
   * @param {{width: number, height: number}} pane What it is for.
   * @param {number} near The near plane's distance.
   * @param {number} far The far plane's.
   * @returns {object} The projection matrix.
   */
  perspective(fov, { width, height }, near, far) {
    const top = near * Math.tan((fov * RADIAN) / 2);
    const right = (top * width) / height;
    return new this.gpu.three.Matrix4().makePerspective(-right, right, top, -top, near, far);
  }

  /**
   * @param {{centre: number[], distance: number, yaw: number, pitch: number}} orbit The pitch looks down.
   * @param {{width: number, height: number}} pane What it is for.
   * @returns {Eye} A camera that circles a point. In a narrow pane it steps back.
   */
  orbit({ centre, distance, yaw, pitch }, pane) {
    const away = distance * Math.max(1, (1.2 * pane.height) / pane.width);
    const at = direction(yaw, -pitch).map((part, i) => centre[i] - part * away);
    return { view: this.view(at, yaw, -pitch), projection: this.perspective(35, pane, 1, 3 * away) };
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface Where the picture will end up.
   * @returns {Multisampled} A cleared surface of its size, with depth.
   */
  begin(surface) {
    this.#canvas = resized(this.#canvas, surface, (...size) => new Multisampled(this.gpu, ...size));
    this.clear(this.#canvas, BACKDROP);
    return this.#canvas;
  }

  /**
   * @param {import("../../gpu/gpu.js").Surface} surface One with depth.
   * @param {number[]} color RGBA.
   */
  clear(surface, color) {
    this.gpu.renderer.state.buffers.depth.setMask(true); // A masked buffer would not be cleared.
    this.gpu.clear(surface, color);
  }

  /**
   * @param {Solid[]} solids What to draw, in one call each.
   * @param {Eye} eye From where.
   * @param {import("../../gpu/gpu.js").Surface} surface On what.
   * @param {{viewport?: object, pass?: Pass}} [options] The part to draw on, and a pass other than the lit one.
   */
  solids(solids, eye, surface, { viewport, pass = this.solid } = {}) {
    for (const { at, size, paint, model = "cube", tiled = false } of solids) {
      pass
        .set({ ...eye, world: this.world(at, size), paint, tiled })
        .draw(surface, { viewport, geometry: this.models[model] });
    }
  }

  /**
   * @param {Eye} camera A camera.
   * @returns {object} The matrix that takes a cube from -1 to 1 to the space that it sees.
   */
  sightOf({ view, projection }) {
    return new this.gpu.three.Matrix4().getInverse(projection.clone().multiply(view));
  }

  /**
   * @param {object} world Where to put a cube from -1 to 1, whose edges are drawn.
   * @param {number[]} paint Their colour.
   * @param {Eye} eye From where.
   * @param {import("../../gpu/gpu.js").Surface} surface On what.
   * @param {import("../../gpu/gpu.js").Rect} viewport The part to draw on.
   */
  outline(world, paint, eye, surface, viewport) {
    const thickness = Math.max(1.2, viewport.height / 220);
    const pixel = [thickness / viewport.width, thickness / viewport.height];
    this.wire.set({ ...eye, world, paint, pixel }).draw(surface, { viewport, geometry: this.models.wire });
  }

  /** Free everything. */
  dispose() {
    [...this.#passes, ...Object.values(this.models), this.#canvas].forEach((each) => each?.dispose());
  }
}
