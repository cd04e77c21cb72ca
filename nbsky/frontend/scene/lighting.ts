// Lights three.js's materials with a sky, and puts them through its tone map.

import * as THREE from "three";
import { rawTexture } from "../assets/decode";
import type { LightingSky } from "../assets/sky";
import type { Gpu } from "../gpu/gpu";
import falloff from "../shaders/three/falloff.glsl";
import noReflections from "../shaders/three/no-reflections.glsl";
import phongReflections from "../shaders/three/phong-reflections.glsl";
import type { SceneGraph } from "./graph";
import { skyTurn } from "./lens";
import { linearCube } from "./linear-cube";
import { curveOfObjects, type Toning } from "./tone-maps";

export interface LightingTraits extends Toning {
  reflections: boolean;
  sky_yaw: number;
}

// ShaderChunk is three.js's way to extend all its materials. This copy of three.js is nbsky's alone.
THREE.ShaderChunk.lights_pars_begin += falloff;
THREE.ShaderChunk.envmap_physical_pars_fragment += noReflections;
THREE.ShaderChunk.lights_fragment_maps += phongReflections;

/** The sky, less its sun, blurred for each roughness. */
function environmentOf(gpu: Gpu, sky: LightingSky) {
  const { derived } = sky;
  if (!derived.has("environment")) {
    const small = linearCube(gpu, sky, false);
    const generator = gpu.shared("PMREM", () => new THREE.PMREMGenerator(gpu.renderer));
    derived.set("environment", generator.fromCubemap(small.texture) as unknown as THREE.WebGLCubeRenderTarget);
    small.dispose();
  }
  return derived.get("environment")!.texture;
}

const takesEnvironment = (material: THREE.Material) =>
  material instanceof THREE.MeshStandardMaterial ||
  material instanceof THREE.MeshPhongMaterial ||
  material instanceof THREE.MeshLambertMaterial;

export class Lighting {
  /** The sky's mean light, for materials that three.js gives no environment: toon ones, and those with their own. */
  #ambient = rawTexture(new Float32Array(4), { width: 1, height: 1 }, "rgba32f");

  constructor(readonly gpu: Gpu) {}

  /** Call before each draw. `extras` are meshes that the graph does not know. */
  apply(graph: SceneGraph, extras: THREE.Mesh[], sky: LightingSky, traits: LightingTraits) {
    const { renderer } = this.gpu;
    const materials = [...graph.materials, ...extras.flatMap(({ material }) => material)];
    renderer.toneMapping = curveOfObjects(traits, sky.hdr);
    renderer.toneMappingExposure = 2 ** traits.exposure;
    // It takes a software renderer seconds to make, so not for materials that need no light.
    graph.scene.environment = materials.some(takesEnvironment) ? environmentOf(this.gpu, sky) : null;
    graph.scene.environmentIntensity = sky.gain;
    graph.scene.environmentRotation.setFromQuaternion(skyTurn(traits.sky_yaw));
    (this.#ambient.image.data as Float32Array).set(sky.lighting!.ambient);
    this.#ambient.needsUpdate = true;

    for (const material of materials) {
      const { envMap, lightMap, defines = {} } = material as THREE.MeshStandardMaterial;
      const hasOwn = envMap && !(material instanceof THREE.MeshStandardMaterial) && takesEnvironment(material);
      const changes: object[] = [];
      const needsAmbient = hasOwn || material instanceof THREE.MeshToonMaterial;
      if (needsAmbient && !lightMap) changes.push({ lightMap: this.#ambient });
      const mirrors = traits.reflections || Boolean(envMap);
      if (takesEnvironment(material) && mirrors === Boolean(defines.NO_REFLECTIONS)) {
        changes.push({ defines: { ...defines, NO_REFLECTIONS: !mirrors } });
      }
      if (changes.length) Object.assign(material, ...changes, { needsUpdate: true });
    }
  }

  dispose() {
    this.#ambient.dispose();
  }
}
