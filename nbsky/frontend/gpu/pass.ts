// A pass: one program, drawn on one triangle that covers its target.

import * as THREE from "three";
import { type Sources, splitVersion } from "../glsl/assemble";
import copyFragment from "../shaders/copy.frag.glsl";
import triangleVertex from "../shaders/triangle.vert.glsl";
import type { Area, Gpu, Surface } from "./gpu";

/** Macros. False ones are left undefined. */
export type Defines = Record<string, boolean | undefined>;

/** GLSL ES lets a fragment shader's integers have 16 bits, and what it reads from a texture 8, unless it says otherwise. */
const FULL_PRECISION = ["float", "int", "sampler2D", "samplerCube"]
  .map((type) => `precision highp ${type};\n`)
  .join("");

type Copying = { flip?: boolean; opacity?: number; smooth?: boolean };

/** A program that does not compile or link. The message is the driver's log. */
export class CompileError extends Error {
  constructor(
    log: string,
    readonly shader: "vertex" | "fragment",
  ) {
    super(log.replaceAll("\0", "").trim());
  }
}

interface Linked {
  program: WebGLProgram;
  getUniforms(): unknown;
  diagnostics?: { runnable: boolean; programLog: string } & Record<"vertexShader" | "fragmentShader", { log: string }>;
}

function linkedProgram({ renderer }: Gpu, material: THREE.Material) {
  return (renderer.properties.get(material) as { currentProgram?: Linked }).currentProgram;
}

/** Why a material that three.js has compiled cannot run, if it cannot. */
export function compileFailure(gpu: Gpu, material: THREE.Material) {
  const linked = linkedProgram(gpu, material);
  linked?.getUniforms(); // three.js reads the logs on first use.
  const found = linked?.diagnostics;
  if (!found || found.runnable) return undefined;
  const shader = (["vertex", "fragment"] as const).find((name) => /ERROR/.test(found[`${name}Shader`].log));
  return new CompileError(shader ? found[`${shader}Shader`].log : found.programLog, shader ?? "fragment");
}

/** A material from whole programs, which start with a #version line unless they are GLSL ES 1.00. */
export function rawMaterial({ vertex = triangleVertex, fragment }: Sources, defines: Defines = {}) {
  const { text, modern } = splitVersion(fragment);
  return new THREE.RawShaderMaterial({
    vertexShader: FULL_PRECISION + splitVersion(vertex).text,
    fragmentShader: FULL_PRECISION + text,
    glslVersion: modern ? THREE.GLSL3 : null,
    defines: Object.fromEntries(Object.keys(defines).flatMap((name) => (defines[name] ? [[name, 1]] : []))),
    toneMapped: false,
    allowOverride: false,
  });
}

const corners = new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
const TRIANGLE = new THREE.BufferGeometry().setAttribute("position", corners);
const NO_CAMERA = new THREE.Camera();

export class Pass {
  readonly material: THREE.RawShaderMaterial;
  readonly mesh: THREE.Mesh;
  /** The uniforms that the compiler kept, by name, or by path in a struct. Only `compile` fills it. */
  readonly active = new Map<string, WebGLActiveInfo>();

  /** One of nbsky's own passes, compiled once for all widgets. Set its uniforms and draw it at once. */
  static shared(gpu: Gpu, sources: Sources & { blend?: boolean }, defines: Defines = {}) {
    const variants = gpu.shared(sources.fragment, () => new Map<string, Pass>());
    const key = JSON.stringify([defines, sources.blend]);
    if (!variants.has(key)) variants.set(key, new Pass(gpu, sources, defines));
    return variants.get(key)!;
  }

  /** Compile code that may be wrong, without blocking the page where the browser allows. May throw a CompileError. */
  static async compile(gpu: Gpu, sources: Sources, defines: Defines = {}) {
    const { gl, renderer } = gpu;
    const pass = new Pass(gpu, sources, defines);
    renderer.setRenderTarget(null);
    // Where the browser cannot compile in the background, compileAsync only adds a pause.
    if (renderer.extensions.has("KHR_parallel_shader_compile")) await renderer.compileAsync(pass.mesh, NO_CAMERA);
    else renderer.compile(pass.mesh, NO_CAMERA);
    if (gl.isContextLost()) await gpu.idle();
    const failure = compileFailure(gpu, pass.material);
    if (failure) {
      pass.dispose();
      throw failure;
    }
    const { program } = pass;
    for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index--;) {
      const uniform = gl.getActiveUniform(program, index)!;
      pass.active.set(uniform.name.replace(/\[0]$/, ""), uniform);
    }
    return pass;
  }

  /** The default vertex shader gives `uv`. With `blend`, premultiplied output goes over what is there. */
  constructor(
    readonly gpu: Gpu,
    sources: Sources & { blend?: boolean },
    defines: Defines = {},
  ) {
    this.material = rawMaterial(sources, defines);
    this.material.setValues({ depthTest: false, depthWrite: false, side: THREE.DoubleSide });
    if (sources.blend) this.material.setValues({ blending: THREE.CustomBlending, blendSrc: THREE.OneFactor });
    this.mesh = new THREE.Mesh(TRIANGLE, this.material);
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = -Infinity; // In a scene, it is the backdrop.
  }

  /** Once it is compiled. Passes with the same code share one. */
  get program() {
    return linkedProgram(this.gpu, this.material)!.program;
  }

  /** three.js lists a material's uniforms when it first draws, so name them all by then. A sampler may be null. */
  set(values: Record<string, unknown>) {
    for (const [name, value] of Object.entries(values)) (this.material.uniforms[name] ??= { value }).value = value;
    return this;
  }

  /** On a cube, the face is also the uniform `face`. */
  draw(surface: Surface, area: Area = {}) {
    if (area.face !== undefined) this.set({ face: area.face });
    this.gpu.render(this.mesh, NO_CAMERA, surface, area);
  }

  fillCube(cube: THREE.WebGLCubeRenderTarget) {
    for (let face = 0; face < 6; face++) {
      cube.texture.mipmapsAutoUpdate = face === 5;
      this.draw(cube, { face });
    }
  }

  dispose() {
    this.material.dispose();
  }
}

/** A pass that draws a texture: upside down, blended over what is there, or smoothly though it has no filter. */
export function copyOf(gpu: Gpu, source: THREE.Texture, { flip = false, opacity, smooth }: Copying = {}) {
  const pass = Pass.shared(gpu, { fragment: copyFragment, blend: opacity !== undefined }, { SMOOTH: smooth });
  return pass.set({ source, flip, opacity: opacity ?? 1 });
}
