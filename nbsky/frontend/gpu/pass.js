// A pass: one shader program drawn on one triangle that covers its target.

import triangle from "../shaders/triangle.vert.glsl";
import { Attachment } from "./texture.js";

const CUSTOM_BLENDING = 5;
const ONE = 201;
const DOUBLE_SIDE = 2;

/** A shader that does not compile or link. The message is the driver's log. */
export class CompileError extends Error {}

/**
 * @param {string} source GLSL that starts with a #version line.
 * @param {Record<string, number | boolean>} defines Macros; false ones are left undefined.
 * @returns {string} The source with the macros, and its line numbers unchanged.
 */
export function withDefines(source, defines) {
  const lines = Object.entries(defines).flatMap(([name, value]) =>
    value === false ? [] : `#define ${name} ${+value}\n`,
  );
  return source.replace(/^\s*#version.*\n/, (head) => `${head}${lines.join("")}#line ${head.split("\n").length}\n`);
}

/** A compiled program and its uniforms. */
export class Pass {
  /**
   * One of nbsky's own passes, compiled once for all widgets.
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {string} name Tells it from the others.
   * @param {{fragment: string, vertex?: string, blend?: boolean}} sources As for the constructor.
   * @param {Record<string, boolean>} [defines] Macros; each set of them is a pass of its own.
   * @returns {Pass} To use at once, and not to dispose of.
   */
  static shared(gpu, name, { fragment, vertex = triangle, blend }, defines = {}) {
    const make = () =>
      new Pass(gpu, { fragment: withDefines(fragment, defines), vertex: withDefines(vertex, defines), blend });
    return gpu.shared(`${name} pass ${JSON.stringify(defines)}`, make);
  }

  /**
   * Compile source that may be wrong or slow to compile, without blocking the page where the browser allows.
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {{fragment: string, vertex?: string}} sources As for the constructor.
   * @returns {Promise<Pass>} Rejects with a CompileError.
   */
  static async compile(gpu, sources) {
    const { gl } = gpu;
    const key = `${sources.fragment},${sources.vertex ?? triangle},`; // How three.js's key for a program starts.
    if (gpu.renderer.info.programs.some(({ code }) => code.startsWith(key))) return new Pass(gpu, sources);
    const program = gl.createProgram();
    const stages = [
      [gl.FRAGMENT_SHADER, sources.fragment],
      [gl.VERTEX_SHADER, sources.vertex ?? triangle],
    ];
    const shaders = stages.map(([kind, source]) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    const parallel = gl.getExtension("KHR_parallel_shader_compile");
    while (parallel && gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false) {
      await new Promise((resolve) => setTimeout(resolve, 4));
    }
    const linked = gl.getProgramParameter(program, gl.LINK_STATUS);
    const failed = !linked && shaders.find((shader) => !gl.getShaderParameter(shader, gl.COMPILE_STATUS));
    const log = linked ? "" : failed ? gl.getShaderInfoLog(failed) : gl.getProgramInfoLog(program);
    shaders.forEach((shader) => gl.deleteShader(shader));
    gl.deleteProgram(program);
    if (gl.isContextLost()) throw new Error("the WebGL context was lost.");
    if (!linked) throw new CompileError(log.replaceAll("\0", "").trim());
    return new Pass(gpu, sources);
  }

  /**
   * Compile source that is known to be right.
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {{fragment: string, vertex?: string, blend?: boolean}} sources Whole programs. The default vertex shader
   *   gives `uv`, 0 to 1 from the bottom left. With `blend`, premultiplied output goes over what is there.
   */
  constructor(gpu, { fragment, vertex = triangle, blend = false }) {
    this.gpu = gpu;
    // three.js replaces these names with numbers, even in raw shaders that define them for themselves.
    const shield = (source) =>
      source.replace(/NUM_(?=(DIR|SPOT|POINT|HEMI|RECT_AREA)_LIGHTS|CLIPPING_PLANES)/g, "NUm_");
    this.material = new gpu.three.RawShaderMaterial({
      vertexShader: shield(vertex),
      fragmentShader: shield(fragment),
      depthTest: false,
      depthWrite: false,
      side: DOUBLE_SIDE,
      ...(blend && { blending: CUSTOM_BLENDING, blendSrc: ONE }),
    });
    gpu.mesh.material = this.material;
    gpu.renderer.compile(gpu.scene, gpu.camera);
    if (gpu.gl.isContextLost()) return;

    // Learn the uniforms from the linked program, rather than declare them a second time.
    const active = this.material.program.getUniforms().seq;
    for (const uniform of active) {
      this.material.uniforms[uniform.id] = { value: null, needsUpdate: false };
      // r97 has no setter for unsigned integers.
      uniform.setValue ??= (gl, value) => gl[`uniform${value.length ?? 1}uiv`](uniform.addr, [value].flat());
    }
    gpu.renderer.properties.get(this.material).uniformsList = active;
    this.material.needsUpdate = false;
  }

  /**
   * @param {string} name A uniform.
   * @returns {boolean} Whether the compiled program reads it.
   */
  uses(name) {
    return name in this.material.uniforms;
  }

  /**
   * Set uniforms; those the program does not use are ignored. Passes with equal source share a program, so set
   * every uniform that it declares, with null for a sampler that has no texture.
   * @param {Record<string, unknown>} values Numbers, booleans, flat arrays, or `texture.sampled()`.
   * @returns {this} The pass.
   */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      if (this.uses(name)) Object.assign(this.material.uniforms[name], { value, needsUpdate: value !== undefined });
    }
    return this;
  }

  /**
   * @param {import("./gpu.js").Surface} surface Where to draw.
   * @param {{scissor?: object, viewport?: object, geometry?: object, points?: boolean}} [options] The part to
   *   draw on, and a three.js geometry to draw instead of the triangle, as triangles or points.
   */
  draw(surface, options = {}) {
    const { gpu } = this;
    const { geometry = gpu.triangle, points = false } = options;
    Object.assign(gpu.mesh, { material: this.material, geometry, isMesh: !points, isPoints: points });
    gpu.render(gpu.scene, gpu.camera, surface, options);
  }

  /**
   * @param {import("./texture.js").Texture} texture What to draw on.
   * @param {{face?: number, level?: number, scissor?: object}} [where] A cube's face is also the uniform `face`.
   */
  drawInto(texture, where = {}) {
    const surface = new Attachment(texture, where);
    if (where.face !== undefined) this.set({ face: where.face });
    this.draw(surface, where);
    surface.dispose();
  }

  /**
   * @param {import("./texture.js").Texture} cube Gets all six faces drawn.
   * @param {number} [level] Of its mipmaps.
   */
  fillCube(cube, level = 0) {
    for (let face = 0; face < 6; face++) this.drawInto(cube, { face, level });
  }

  /** Free the program, unless another pass shares it. */
  dispose() {
    this.material.dispose();
  }
}
