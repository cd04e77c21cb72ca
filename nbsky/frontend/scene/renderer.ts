// Draws a scene's objects, with depth and antialiasing.

import * as THREE from "three";
import { readLog } from "../glsl/errors";
import type { Gpu, Size, Surface } from "../gpu/gpu";
import { compileFailure, copyOf, Pass } from "../gpu/pass";
import { createMultisampled, formatOf, type PictureFormat, resized } from "../gpu/targets";
import type { SceneGraph } from "./graph";

const NOTHING = "#version 300 es\nout lowp vec4 color; void main() { color = vec4(0); }";

/** A target that three.js treats as it does the screen, with tone mapping and sRGB output. */
function createCanvas(size: Size) {
  const target = createMultisampled(size);
  // Otherwise three.js keeps linear light in targets. Edges would then be smoothed before the tone map, which leaves
  // bright ones jagged, and a ShaderMaterial would not show as written. Its headset targets are the one exception.
  target.texture.setValues({ colorSpace: THREE.SRGBColorSpace, internalFormat: "RGBA8" });
  return Object.assign(target, { isXRRenderTarget: true });
}

/** A target that three.js leaves linear light in. It has antialiasing where the GPU offers that for floats. */
function createFilm({ gl }: Gpu, size: Size) {
  const [most = 0] = gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA32F, gl.SAMPLES) as Int32Array;
  return createMultisampled(size, "rgba32f", Math.min(most, 4));
}

/**
 * three.js draws what is behind glass again, into a target of linear light, and backdrops write screen values.
 * This pass follows them there and squares what they wrote, which is close to sRGB's curve.
 */
function toLight(gpu: Gpu, canvas: THREE.WebGLRenderTarget) {
  const pass = Pass.shared(gpu, { fragment: NOTHING }, { TO_LIGHT: true });
  const { material, mesh } = pass;
  material.setValues({ blending: THREE.CustomBlending, blendSrc: THREE.ZeroFactor, blendDst: THREE.DstColorFactor });
  mesh.renderOrder = -Number.MAX_VALUE;
  mesh.onBeforeRender = (renderer) => (material.colorWrite = renderer.getRenderTarget() !== canvas);
  return pass;
}

/** Takes a hidden sky off the picture again, and leaves it in what three.js shows through glass. */
function wipe(gpu: Gpu, canvas: THREE.WebGLRenderTarget) {
  const pass = Pass.shared(gpu, { fragment: NOTHING });
  pass.mesh.renderOrder = -1e10; // After the sky, and before its layers.
  pass.mesh.onBeforeRender = (renderer) => (pass.material.colorWrite = renderer.getRenderTarget() === canvas);
  return pass;
}

const isAttenuated = (material: THREE.PointsMaterial) => material.sizeAttenuation;

export class SceneRenderer {
  #canvas?: THREE.WebGLRenderTarget;
  #checked = 0;

  constructor(
    readonly gpu: Gpu,
    readonly graph: SceneGraph,
  ) {}

  /** The objects, over backdrops or over nothing. Only glass shows the `hidden`. The texture is good until the next call. */
  render(size: Size, format: PictureFormat, camera: THREE.Camera, backdrops: Pass[] = [], hidden: Pass[] = []) {
    const { gpu, graph } = this;
    const isLinear = format === "rgba32f";
    if (this.#canvas && formatOf(this.#canvas) !== format) this.dispose();
    const canvas = (this.#canvas = resized(this.#canvas, size, isLinear ? () => createFilm(gpu, size) : createCanvas));
    graph.scene.updateMatrixWorld();
    graph.get<THREE.Object3D>("scene")!.traverseVisible((object) => {
      if (object.type.endsWith("Helper")) (object as THREE.BoxHelper).update?.();
    });
    // three.js scales points by the height of the page's canvas, whatever it is drawing into.
    const points = graph.materials.filter((each) => each instanceof THREE.PointsMaterial).filter(isAttenuated);
    const sizes = points.map((material) => material.size);
    for (const material of points) material.size *= size.height / gpu.canvas.height;
    const hasGlass = graph.materials.some((material) => (material as THREE.MeshPhysicalMaterial).transmission > 0);
    const behind = [...backdrops, ...(hasGlass && hidden.length ? [...hidden, wipe(gpu, canvas)] : [])];
    if (hasGlass && behind.length && !isLinear) behind.push(toLight(gpu, canvas));
    for (const { mesh } of behind) graph.scene.add(mesh);
    try {
      gpu.clear(canvas);
      gpu.render(graph.scene, camera, canvas);
    } finally {
      for (const { mesh } of behind) mesh.removeFromParent();
      points.forEach((material, at) => (material.size = sizes[at]));
    }
    if (this.#checked !== graph.version) this.#reportErrors();
    return canvas.texture;
  }

  /** For widgets that have no camera: lay any objects over the picture, as seen from the origin. */
  overlay(surface: Surface) {
    if (!this.graph.things.length) return;
    this.gpu.renderer.toneMapping = THREE.NoToneMapping;
    const camera = new THREE.PerspectiveCamera(50, surface.width / surface.height);
    copyOf(this.gpu, this.render(surface, "rgba8", camera), { opacity: 1 }).draw(surface);
  }

  #reportErrors() {
    const { gpu, graph } = this;
    this.#checked = graph.version;
    const errors = graph.materials.flatMap((material) => {
      const failure = compileFailure(gpu, material);
      if (!failure) return [];
      const stage = `${material.name || material.type}.${failure.shader}Shader`;
      const code = material.userData.sources?.[failure.shader] ?? "";
      return readLog(failure.message, [{ stage, source: material.uuid, code }]);
    });
    graph.widget.messages.setErrors("materials", errors);
  }

  dispose() {
    this.#canvas?.dispose();
    this.#canvas = undefined;
  }
}
