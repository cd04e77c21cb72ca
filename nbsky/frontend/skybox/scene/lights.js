// Lights for one draw: linear colours, the sun during a tour, and shadow cameras fitted to the objects.

import { direction } from "../lens.js";
import { corners, range, standing } from "./extent.js";

const SHADOW_MAP = 2048;
const STOCK_SHADOW_MAP = 512;
const DOUBLE_SIDE = 2;

/** Spend the whole shadow map on what casts shadows, and reach deep enough for all that receives them. */
function fitShadow(light, casters, receivers) {
  const { shadow } = light;
  const { camera } = shadow;
  // As three.js will aim it. An orthographic camera may have a negative near plane, so the light need not move.
  camera.position.setFromMatrixPosition(light.matrixWorld);
  camera.lookAt(light.position.clone().setFromMatrixPosition(light.target.matrixWorld));
  camera.updateMatrixWorld();
  const seen = (things) =>
    range(things.flatMap(corners).map((corner) => corner.applyMatrix4(camera.matrixWorldInverse)));
  const { low, high } = seen(casters);
  if (!Number.isFinite(low[0])) return;
  // Bones and morph targets move vertices out of the geometry's box.
  const bends = casters.some((thing) => thing.isSkinnedMesh || thing.morphTargetInfluences?.length);
  const size = Math.max(...high.map((side, i) => side - low[i]));
  const margin = size * (bends ? 0.5 : 0.02);
  Object.assign(camera, {
    left: low[0] - margin,
    right: high[0] + margin,
    bottom: low[1] - margin,
    top: high[1] + margin,
  });
  Object.assign(camera, { near: -high[2] - margin, far: -seen(receivers).low[2] + margin });
  camera.updateProjectionMatrix();
  if (shadow.mapSize.x === STOCK_SHADOW_MAP && !shadow.map) shadow.mapSize.set(SHADOW_MAP, SHADOW_MAP);
}

/**
 * @param {import("./loan.js").Loan} loan Takes the changes back after the draw.
 * @param {object[]} lights three.js lights.
 * @param {object} scene What they shine on.
 * @param {object[]} scene.things The user's objects.
 * @param {object} [scene.ground] nbsky's ground.
 * @param {boolean} scene.shadows Whether there are any.
 * @param {boolean} scene.refit Whether anything has moved.
 * @param {object | null} [scene.sun] Given when a tour shows a sky that Python has not aimed the sun for.
 */
export function lightScene(loan, lights, { things, ground, shadows, refit, sun }) {
  const casters = refit ? standing(things).filter((thing) => thing.castShadow) : [];
  for (const caster of casters) {
    // three.js casts from back faces, so a sheet that faces the light would cast nothing.
    const { min, max } = caster.geometry.boundingBox;
    if (["x", "y", "z"].some((axis) => min[axis] === max[axis])) loan.set(caster.material, { shadowSide: DOUBLE_SIDE });
  }
  for (const light of lights) {
    // r97 takes a colour's numbers as they are, but people write sRGB.
    const color = light.color.clone().convertSRGBToLinear();
    loan.set(light, { color, castShadow: light.castShadow && shadows });
    if (light.name === "nbsky sun" && sun !== undefined) {
      loan.set(light, { intensity: (sun?.irradiance ?? 0) / Math.PI, matrixAutoUpdate: false });
      if (sun) {
        color.fromArray(sun.color);
        loan.set(light, { matrix: light.matrix.clone().makeTranslation(...direction(sun.yaw, sun.pitch)) });
        light.updateMatrixWorld(true);
      }
    }
    if (!light.isDirectionalLight || !light.castShadow) continue;
    if (refit) fitShadow(light, casters, ground ? [...things, ground] : things);
    const { camera, mapSize, bias } = light.shadow;
    const texel = Math.max(camera.right - camera.left, camera.top - camera.bottom) / mapSize.x;
    loan.set(light.shadow, { bias: bias || (-3 * texel) / (camera.far - camera.near) });
  }
}
