import * as THREE from "three";
import type { Lighting } from "../assets/sky";
import groundShadows from "../shaders/three/ground-shadows.glsl";
import type { Extent } from "./extent";
import { REACH } from "./occlusion";

/** The share of a disc's radius at which it starts to fade. */
const FADE_FROM = 0.65;
/** How far each kind reaches, in radii of the objects. */
const RADII = { disc: 3, shadows: 12 };

function fadingDisc() {
  const geometry = new THREE.RingGeometry(0, 1, 64, 20).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  const opacity = (at: number) =>
    1 - THREE.MathUtils.smoothstep(Math.hypot(position.getX(at), position.getZ(at)), FADE_FROM, 1);
  const colors = Array.from({ length: position.count }, (_, at) => [1, 1, 1, opacity(at)]);
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 4));
}

function shadowCatcher(uniforms: Record<string, THREE.IUniform>) {
  const material = new THREE.ShadowMaterial({ depthWrite: false, toneMapped: false, fog: false });
  material.onBeforeCompile = (shader) => {
    const onMap = `varying vec2 onMap;\n$&\nonMap = 0.5 + position.xz * float(${RADII.shadows / REACH / 2});`;
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader.replace("void main() {", onMap);
    shader.fragmentShader = shader.fragmentShader
      .replace("opacity * ( 1.0 - getShadowMask() )", "darkness()")
      .replace("void main() {", `${groundShadows}\n$&`);
  };
  return material;
}

const brightness = ({ r, g, b }: { r: number; g: number; b: number }) => (r + g + b) / 3;

/** What lies under a skybox's objects: a coloured disc, or only the shadows, on the sky's own ground. */
export class Ground {
  #uniforms = { shares: { value: [1, 0, 1] }, occlusion: { value: null as THREE.Texture | null } };
  #disc = new THREE.MeshLambertMaterial({ vertexColors: true, transparent: true, depthWrite: false });
  #shadows = shadowCatcher(this.#uniforms);
  readonly mesh = new THREE.Mesh<THREE.BufferGeometry, THREE.Material>(fadingDisc(), this.#disc);

  /** `ground` is the trait. */
  place(ground: boolean | string, height: number, { centre, radius }: Extent) {
    const { mesh } = this;
    const isDisc = String(ground).startsWith("#");
    Object.assign(mesh, { visible: Boolean(ground), receiveShadow: true, renderOrder: -1 });
    mesh.material = isDisc ? this.#disc : this.#shadows;
    if (isDisc) this.#disc.color.set(ground as string);
    // A hair lower, so that flat things lying on it do not flicker.
    mesh.position.set(centre.x, height - radius / 1000, centre.z);
    mesh.scale.setScalar(radius * (isDisc ? RADII.disc : RADII.shadows));
    mesh.updateMatrixWorld();
  }

  /**
   * Make the shadows as dark as it takes to dim the sky's ground by the light that they keep off.
   * `occlusion` is the map of the shadow in the sky's own light, if that is wanted.
   */
  shade(lights: THREE.Light[], { overhead }: Lighting, occlusion: THREE.Texture | null, isLinear: boolean) {
    let [kept, all] = [overhead, overhead];
    for (const light of lights) {
      const from = light.getWorldPosition(new THREE.Vector3());
      const to = light instanceof THREE.DirectionalLight ? light.target : this.mesh;
      const slope =
        "shadow" in light ? Math.max(0, from.sub(to.getWorldPosition(new THREE.Vector3())).normalize().y) : 1;
      const falling = brightness(light.color) * light.intensity * slope;
      all += falling;
      if (!light.castShadow) kept += falling;
    }
    this.#uniforms.shares.value = [all ? kept / all : 1, all && occlusion ? overhead / all : 0, isLinear ? 1 : 2.2];
    this.#uniforms.occlusion.value = occlusion;
  }

  dispose() {
    this.mesh.removeFromParent();
    for (const each of [this.mesh.geometry, this.#disc, this.#shadows]) each.dispose();
  }
}
