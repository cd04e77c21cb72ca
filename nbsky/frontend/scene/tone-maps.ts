// Which curve takes light to the screen: for three.js's materials, and for passes that include tone-maps.glsl.

import * as THREE from "three";
import type { Defines } from "../gpu/pass";
import custom from "../shaders/three/tone-mapping.glsl";

const CURVES = {
  aces: THREE.CustomToneMapping,
  agx: THREE.AgXToneMapping,
  neutral: THREE.NeutralToneMapping,
  linear: THREE.LinearToneMapping,
};

export interface Toning {
  exposure: number;
  tone_map: keyof typeof CURVES;
}

// ShaderChunk is three.js's way to extend all its materials. A pass has applied the exposure before it calls a curve.
const chunk = THREE.ShaderChunk.tonemapping_pars_fragment;
Object.assign(THREE.ShaderChunk, {
  tonemapping_pars_fragment: chunk.replace(/vec3 CustomToneMapping.*/, `\n${custom}`),
  tone_curves: chunk.replace("uniform float toneMappingExposure", "const float toneMappingExposure = 1.0"),
});

/** An 8-bit sky has been through its camera's film curve already, so a second one is left out. */
export const curveOfObjects = ({ tone_map: name }: Toning, isSkyHdr: boolean) =>
  CURVES[name === "aces" && !isSkyHdr ? "linear" : name];

/** An 8-bit sky is shown as it was photographed, whatever the tone map. */
export const curveOfSky = ({ tone_map: name }: Toning, isHdr: boolean): Defines => ({ [name.toUpperCase()]: isHdr });
