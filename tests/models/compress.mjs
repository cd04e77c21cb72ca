// Writes draco.glb and meshopt.glb: node compress.mjs MODEL, in a folder that has these packages.

import { argv } from "node:process";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { draco, meshopt } from "@gltf-transform/functions";
import draco3d from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";

await MeshoptEncoder.ready;
const encoders = { "draco3d.encoder": await draco3d.createEncoderModule(), "meshopt.encoder": MeshoptEncoder };
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders);
for (const [name, method] of Object.entries({ draco: draco(), meshopt: meshopt({ encoder: MeshoptEncoder }) })) {
  await io.write(`${name}.glb`, await (await io.read(argv[2])).transform(method));
}
