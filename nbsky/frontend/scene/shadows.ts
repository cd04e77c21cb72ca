// Fits each light's shadow map to the objects.

import * as THREE from "three";
import { boundsOf, clippingPlanes, standing } from "./extent";

const MAP_SIDE = 2048;
/** A point light has six maps. */
const POINT_MAP_SIDE = 1024;

type Thing = THREE.Object3D & { geometry: THREE.BufferGeometry; material: THREE.Material | THREE.Material[] };
type Caster = THREE.DirectionalLight | THREE.SpotLight | THREE.PointLight;

export const castsShadows = (light: THREE.Light): light is Caster => light.castShadow && "shadow" in light;

/** Spend the whole map on what casts shadows, and reach deep enough for all that receives them. Returns its side. */
function fitParallel(light: THREE.DirectionalLight, casters: Thing[], receivers: Thing[]) {
  const { camera } = light.shadow;
  // As three.js will aim it. An orthographic camera may have a negative near plane, so the light need not move.
  light.getWorldPosition(camera.position);
  camera.lookAt(light.target.getWorldPosition(new THREE.Vector3()));
  camera.updateMatrixWorld();
  const box = boundsOf(casters, camera.matrixWorldInverse);
  if (box.isEmpty()) return 1;
  // Bones and morph targets move vertices out of the geometry's box.
  const bends = casters.some((thing) => "skeleton" in thing || (thing as THREE.Mesh).morphTargetInfluences?.length);
  const { min, max } = box.expandByScalar(box.min.distanceTo(box.max) * (bends ? 0.3 : 0.015));
  const far = -Math.min(min.z, boundsOf(receivers, camera.matrixWorldInverse).min.z);
  Object.assign(camera, { left: min.x, right: max.x, bottom: min.y, top: max.y, near: -max.z, far });
  return Math.max(max.x - min.x, max.y - min.y);
}

/** Returns roughly how wide the map is where it meets the casters. */
function fitDiverging(light: THREE.SpotLight | THREE.PointLight, casters: Thing[], receivers: Thing[]) {
  const place = light.getWorldPosition(new THREE.Vector3());
  Object.assign(light.shadow.camera, clippingPlanes(receivers, place));
  return 2 * boundsOf(casters).getCenter(new THREE.Vector3()).distanceTo(place);
}

/** Have the shadow maps drawn again, for the objects as they now are. */
export function fitShadows(lights: THREE.Light[], things: Thing[], ground: Thing[]) {
  const [casters, receivers] = [standing(things).filter((thing) => thing.castShadow), [...things, ...ground]];
  for (const { geometry, material } of casters) {
    // three.js casts from back faces, so a sheet that faces the light would cast nothing.
    const isSheet = geometry.boundingBox!.getSize(new THREE.Vector3()).toArray().includes(0);
    if (isSheet) for (const each of [material].flat()) each.shadowSide ??= THREE.DoubleSide;
  }
  for (const light of lights.filter(castsShadows)) {
    const { shadow } = light;
    const side = light instanceof THREE.PointLight ? POINT_MAP_SIDE : MAP_SIDE;
    const { mapSize = [side, side], bias = 0, radius = 1 } = light.userData.shadow ?? {};
    const isParallel = light instanceof THREE.DirectionalLight;
    const width = isParallel ? fitParallel(light, casters, receivers) : fitDiverging(light, casters, receivers);
    shadow.mapSize.fromArray(mapSize);
    shadow.camera.updateProjectionMatrix();
    // Surfaces are moved out by a few texels, so that they do not shade themselves.
    Object.assign(shadow, { bias, radius, normalBias: (2 * width) / mapSize[0], autoUpdate: false, needsUpdate: true });
  }
}
