// What a pipeline needs to draw a pass on a mesh. The code is in textbook/, whose bundle is loaded only for such shaders.

import * as THREE from "three";
import type { Dialect, ProgramPass } from "../glsl/program";
import type { Gpu, Rect, Size, Surface } from "../gpu/gpu";
import { copyOf, Pass } from "../gpu/pass";
import { createMultisampled, createTarget, formatOf, resized } from "../gpu/targets";

/** Angles are in degrees. See widgets/shader/mesh.py. */
export interface MeshView {
  /** A geometry or a model, the count of Python's changes to it, and the seconds for which its clips have played. */
  shape(): { source?: THREE.BufferGeometry | THREE.Object3D; version: number; time: number };
  primitive: "triangles" | "lines" | "points";
  yaw: number;
  pitch: number;
  zoom: number;
  wireframe: boolean;
}

export interface MeshDrawer {
  /** Place the camera for the next draw, and return the uniforms that follow from it. `own` are the user's values. */
  aim(source: ProgramPass, view: MeshView, size: Size, own: Record<string, unknown>): Record<string, unknown>;
  /** `passWith` gives the pass with textures for some of the samplers that have no channel. */
  draw(
    passWith: (textures: Record<string, unknown>) => Pass,
    source: ProgramPass,
    view: MeshView,
    surface: Surface,
    scissor: Rect,
    background?: number[],
  ): void;
  /** In words, the attributes that the code reads and the shape does not have. */
  unfed(source: ProgramPass, view: MeshView): string[];
  /** Whether the model that was last asked about has a texture for this sampler. */
  feeds(sampler: string): boolean;
  dispose(): void;
}

/** The bundle has no three.js of its own. */
export const MESH_KIT = {
  ...{ BufferAttribute: THREE.BufferAttribute, BufferGeometry: THREE.BufferGeometry, Camera: THREE.PerspectiveCamera },
  ...{ Matrix3: THREE.Matrix3, Matrix4: THREE.Matrix4, Sphere: THREE.Sphere, Vector3: THREE.Vector3 },
  ...{ triangles: THREE.Mesh, lines: THREE.LineSegments, points: THREE.Points },
  ...{ copyOf, createMultisampled, createTarget, formatOf, Pass, resized },
};
export type MeshKit = typeof MESH_KIT;

/** The exports of textbook/textbook.ts. */
export interface Textbook extends Dialect {
  meshDrawer(kit: MeshKit, gpu: Gpu): MeshDrawer;
}
