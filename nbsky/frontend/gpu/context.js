// Keeps the page's Gpu: opens it on first use, and replaces it when the browser takes it away.

import { Gpu, NO_WEBGL2 } from "./gpu.js";

let classes;
let current;

/** Fires "lost" when everything on the GPU is gone. */
export const contextEvents = new EventTarget();

/** There is no THREE global: each class is taken from an object that pythreejs made. */
async function findClasses(seed, screen) {
  const view = await seed.widget_manager.create_view(seed);
  const WebGLRenderer = view.renderer.constructor;
  // A view removed with a frame pending would take a renderer back from pythreejs's pool.
  view.renderScene = () => {};
  view.remove();
  const { scene, camera } = view;
  const { geometry, material, position, matrix } = screen;
  const examples = {
    Scene: scene,
    PerspectiveCamera: camera,
    Mesh: screen,
    BufferGeometry: geometry,
    BufferAttribute: geometry.attributes.position,
    RawShaderMaterial: material,
    Vector3: position,
    Matrix4: matrix,
  };
  return { WebGLRenderer, ...Object.fromEntries(Object.entries(examples).map(([name, it]) => [name, it.constructor])) };
}

let finding;

/**
 * Get ready for `currentGpu()`.
 * @param {object} seed The model of a pythreejs Renderer.
 * @param {object} screen A three.js Mesh with a BufferGeometry and a RawShaderMaterial.
 */
export async function prepareGpu(seed, screen) {
  const missing = new Error(NO_WEBGL2);
  if (!globalThis.OffscreenCanvas || !globalThis.WebGL2RenderingContext) throw missing;
  try {
    classes ??= await (finding ??= findClasses(seed, screen));
  } catch (error) {
    finding = undefined;
    throw new OffscreenCanvas(1, 1).getContext("webgl2") ? error : missing;
  }
}

/** @returns {Gpu} The page's context. Throws if the browser refuses one. */
export function currentGpu() {
  // A new context comes at once, where a lost one is restored only if and when the browser chooses.
  current ??= new Gpu(classes, () => {
    current = undefined;
    contextEvents.dispatchEvent(new Event("lost"));
  });
  return current;
}
