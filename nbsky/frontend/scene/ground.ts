import * as THREE from "three";
import type { Lighting } from "../assets/sky";
import type { Extent } from "./extent";

/** The share of a disc's radius at which it starts to fade. */
const FADE_FROM = 0.65;

function fadingDisc() {
  const geometry = new THREE.RingGeometry(0, 1, 64, 20).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  const opacity = (at: number) =>
    1 - THREE.MathUtils.smoothstep(Math.hypot(position.getX(at), position.getZ(at)), FADE_FROM, 1);
  const colors = Array.from({ length: position.count }, (_, at) => [1, 1, 1, opacity(at)]);
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 4));
}

const brightness = ({ r, g, b }: { r: number; g: number; b: number }) => (r + g + b) / 3;

/** What lies under a skybox's objects: a coloured disc, or only the shadows, on the sky's own ground. */
export class Ground {
  #disc = new THREE.MeshLambertMaterial({ vertexColors: true, transparent: true, depthWrite: false });
  #shadows = new THREE.ShadowMaterial({ depthWrite: false, toneMapped: false, fog: false });
  readonly mesh = new THREE.Mesh<THREE.BufferGeometry, THREE.Material>(fadingDisc(), this.#disc);

  /** `ground` is the trait. */
  place(ground: boolean | string, height: number, { centre, radius }: Extent) {
    const { mesh } = this;
    Object.assign(mesh, { visible: Boolean(ground), receiveShadow: true, renderOrder: -1 });
    mesh.material = ground === true ? this.#shadows : this.#disc;
    if (typeof ground === "string") this.#disc.color.set(ground);
    // A hair lower, so that flat things lying on it do not flicker.
    mesh.position.set(centre.x, height - radius / 1000, centre.z);
    mesh.scale.setScalar(radius * (ground === true ? 12 : 3));
    mesh.updateMatrixWorld();
  }

  /** Make the shadows as dark as it takes to dim the sky's ground by the light that they keep off. */
  shade(lights: THREE.Light[], { overhead }: Lighting) {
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
    this.#shadows.opacity = all ? 1 - (kept / all) ** (1 / 2.2) : 0;
  }

  dispose() {
    this.mesh.removeFromParent();
    for (const each of [this.mesh.geometry, this.#disc, this.#shadows]) each.dispose();
  }
}
