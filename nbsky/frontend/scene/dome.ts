// A sky that is projected onto a flat ground under a dome, so that it shifts as the camera moves. As in dome.glsl.

import { Vector3 } from "three";

/**
 * Places are in the sky's axes, from where it was photographed, and in heights of that place above the ground.
 * So the ground is at y = -1.
 */
export class Dome {
  readonly eye: Vector3;
  readonly radius: number;

  /** From below the ground or outside the dome there would be no sky to see, so neither can happen. */
  constructor(eye: Vector3, radius: number) {
    this.eye = eye.clone().setY(Math.max(eye.y, -0.99));
    this.radius = Math.max(radius, 1.5 * Math.max(this.eye.length(), 1));
  }

  #hit(from: Vector3, way: Vector3) {
    const along = from.dot(way);
    const toDome = Math.sqrt(along ** 2 + this.radius ** 2 - from.lengthSq()) - along;
    return from.clone().addScaledVector(way, Math.min(toDome, (1 + from.y) / Math.max(-way.y, 1e-9)));
  }

  /** The direction in the sky that a unit ray from the camera shows. */
  skyAlong(ray: Vector3) {
    return this.#hit(this.eye, ray).normalize();
  }

  /** The ray from the camera that shows a unit direction in the sky. */
  rayTo(direction: Vector3) {
    return this.#hit(new Vector3(), direction).sub(this.eye).normalize();
  }
}
