// Has three.js's built-in materials take their light from the sky and share its tone map.
// The pieces replaced here are r97's shader chunks.

import lit from "../../shaders/lit.glsl";
import { blurredSky } from "./reflections.js";

/** One set for every program: they are given their values just before each scene is drawn. */
const UNIFORMS = Object.fromEntries(
  ["skyHarmonics", "skySharp", "skyBlurred", "skyGain", "skyScale", "skyHdr", "skyReflects"].map((name) => [
    name,
    { value: null },
  ]),
);

const SKY_LIGHT = `
irradiance += skyIrradiance(geometry.normal);
#ifdef PHYSICAL
  #ifndef USE_ENVMAP
    radiance += skyRadiance(geometry.normal, geometry.viewDir, material.specularRoughness);
    #ifndef STANDARD
      clearCoatRadiance += skyRadiance(geometry.normal, geometry.viewDir, material.clearCoatRoughness);
    #endif
  #endif
#elif defined(PHONG) && !defined(USE_ENVMAP)
  float skyRoughness = pow(2.0 / (material.specularShininess + 2.0), 0.25);
  reflectedLight.indirectSpecular += skyRadiance(geometry.normal, geometry.viewDir, skyRoughness)
    * decodeSrgb(material.specularColor) * material.specularStrength;
#endif`;

const DEVELOP = `
gl_FragColor.rgb = skyDevelop(gl_FragColor.rgb);
#ifdef SHADOW_CATCHER
  // Black, as opaque as it takes to dim the sky's own ground by the light that the shadows keep off.
  vec3 unshaded = reflectedLight.indirectDiffuse;
  #if NUM_DIR_LIGHTS > 0
    for (int i = 0; i < NUM_DIR_LIGHTS; i++) {
      unshaded += directionalLights[i].color * max(dot(normal, directionalLights[i].direction), 0.0);
    }
  #endif
  float kept = dot(reflectedLight.directDiffuse + reflectedLight.indirectDiffuse, vec3(1.0)) / max(dot(unshaded, vec3(1.0)), 1e-9);
  gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0 - pow(min(kept, 1.0), 1.0 / 2.2));
#endif
#if defined(SHADOW_CATCHER) || defined(GROUND_DISC)
  gl_FragColor.a *= 1.0 - smoothstep(0.65, 1.0, length(groundPlace));
#endif`;

/** Lambert is lit at its vertices, with one shadow for all lights. This lights it per pixel, as Phong without shine. */
function lambertPerPixel(shader) {
  const varyings = "varying vec3 vViewPosition;\nvarying vec3 vNormal;\n";
  shader.vertexShader =
    varyings +
    shader.vertexShader.replace(
      "#include <lights_lambert_vertex>",
      "vViewPosition = -mvPosition.xyz; vNormal = transformedNormal;",
    );
  const lighting = `#include <normal_fragment_begin>
    BlinnPhongMaterial material = BlinnPhongMaterial(diffuseColor.rgb, vec3(0.0), 1.0, 0.0);
    #include <lights_fragment_begin>
    #include <lights_fragment_maps>
    #include <lights_fragment_end>
    #include <aomap_fragment>`;
  shader.fragmentShader = shader.fragmentShader
    .replace("#include <shadowmask_pars_fragment>", "#include <lights_phong_pars_fragment>")
    .replace(/reflectedLight\.indirectDiffuse = getAmbient[^]*#include <aomap_fragment>/, lighting);
}

/** three.js calls this with the material as `this`. */
function patch(shader) {
  if (this.isMeshLambertMaterial) lambertPerPixel(shader);
  Object.assign(shader.uniforms, UNIFORMS);
  // r97 takes colours' numbers as they are, but people write sRGB. A map that says it is sRGB is decoded already.
  const isRaw = (map) => (map?.encoding === 3000 ? "decodeSrgb" : "");
  const after = (chunk, code) => [`#include <${chunk}>`, `#include <${chunk}>\n${code}\n`];
  const edits = [
    [/void\s+main\s*\(/, `${lit}\nvoid main(`],
    ["vec4( diffuse, opacity )", "vec4(decodeSrgb(diffuse), opacity)"],
    ["totalEmissiveRadiance = emissive;", "totalEmissiveRadiance = decodeSrgb(emissive);"],
    [
      "#include <map_fragment>",
      `#ifdef USE_MAP\nvec4 mapped = mapTexelToLinear(texture2D(map, vUv));\ndiffuseColor *= vec4(${isRaw(this.map)}(mapped.rgb), mapped.a);\n#endif`,
    ],
    ["#include <color_fragment>", "#ifdef USE_COLOR\ndiffuseColor.rgb *= decodeSrgb(vColor);\n#endif"],
    after("lights_fragment_maps", SKY_LIGHT),
    ["#include <tonemapping_fragment>", DEVELOP],
  ];
  shader.fragmentShader = edits.reduce((source, [from, to]) => source.replace(from, () => to), shader.fragmentShader);
  shader.vertexShader = shader.vertexShader.replace(
    /void\s+main\s*\(\s*\)\s*{/,
    "varying vec2 groundPlace;\n$&\ngroundPlace = position.xy;",
  );
}

/**
 * @param {import("./loan.js").Loan} loan Takes the changes back after the draw.
 * @param {Iterable<object>} materials three.js materials. Those with their own shaders are left alone.
 * @param {import("../../assets/sky.js").SkyAsset} sky A loaded sky with its lighting.
 * @param {{exposure: number, reflections: boolean}} options The skybox's traits.
 */
export function dressMaterials(loan, materials, sky, { exposure, reflections }) {
  const values = {
    skyHarmonics: sky.model.get("lighting").ambient,
    skySharp: sky.texture.sampled(),
    skyBlurred: blurredSky(sky).sampled(),
    skyGain: sky.gain,
    skyScale: 2 ** exposure,
    skyHdr: sky.hdr,
    skyReflects: reflections,
  };
  for (const [name, value] of Object.entries(values)) UNIFORMS[name].value = value;
  for (const material of materials) if (!material.isShaderMaterial) loan.set(material, { onBeforeCompile: patch });
}
