// Reads models. Python has made each one a GLB that names no other file.

import * as THREE from "three";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { loadBundle } from "../../platform/bundles";
import type { Host } from "../../platform/host";
import type { Bundle } from "../../platform/bundles";
import { bulkOf } from "./bulk";
import type * as Draco from "./draco";
import type * as Meshopt from "./meshopt";
import { Model } from "./model";

/** The bundles that a compressed model needs. */
export type Decoders = Partial<Record<"draco" | "meshopt", Bundle>>;

/** In pixels. glTF gives points no size. */
const POINT_SIZE = 3;

async function dracoLoader(host: Host, bundle: Bundle) {
  const { wasm, wrapper } = await loadBundle<typeof Draco>(host, bundle);
  const [js, binary] = [wrapper, wasm].map((part) => URL.createObjectURL(new Blob([part])));
  const loader = new DRACOLoader().setDecoderPath({ js, wasm: binary });
  const close = () => {
    loader.dispose();
    for (const url of [js, binary]) URL.revokeObjectURL(url);
  };
  return { loader, close };
}

/** Make a file's scene fit to be copied, and to stand under a sky. */
function prepare({ scene, animations, parser }: GLTF) {
  const moved = new Set(animations.flatMap(({ tracks }) => tracks.map(({ name }) => name.split(".")[0])));
  scene.traverse((object) => {
    object.userData.node = parser.associations.get(object)?.nodes;
    // A track finds a node that has no name by its uuid, which a copy does not keep.
    if (moved.has(object.uuid)) object.name = object.uuid;
    // The sky gives the light. A file's own lamps are in other units, and often there by accident.
    if ((object as THREE.Light).isLight) object.layers.disableAll();
    const { geometry, material } = object as THREE.Mesh;
    // It is still shaded flat, but without normals it would cast shadows on itself.
    if (object instanceof THREE.Mesh && !geometry.attributes.normal) geometry.computeVertexNormals();
    geometry?.computeBoundingBox(); // The file's own bounds may be wrong.
    geometry?.computeBoundingSphere();
    if (material instanceof THREE.PointsMaterial) material.size = POINT_SIZE;
    for (const value of Object.values(material ?? {})) if (value instanceof THREE.Texture) value.anisotropy = 4;
  });
}

/** Read a file once. Each call of the result makes a copy that shares its geometry, materials and textures. */
export async function loadModel(host: Host, bytes: Uint8Array<ArrayBuffer>, { draco, meshopt }: Decoders) {
  const decoder = draco && (await dracoLoader(host, draco));
  const loader = new GLTFLoader();
  if (meshopt) loader.setMeshoptDecoder((await loadBundle<typeof Meshopt>(host, meshopt)).MeshoptDecoder);
  if (decoder) loader.setDRACOLoader(decoder.loader);
  try {
    const file = await loader.parseAsync(bytes.slice().buffer, "");
    prepare(file);
    const { scene, animations } = file;
    const bulk = bulkOf(scene);
    return () => new Model(scene, animations, bulk);
  } catch (error) {
    // Draco's worker reports a plain object.
    throw new Error(`its file is damaged. ${(error as Error).message ?? (error as { error: string }).error}`);
  } finally {
    decoder?.close();
  }
}
