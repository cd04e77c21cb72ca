// meshopt's decoder, as a bundle of its own: few models need it, and it compiles its WebAssembly as soon as it loads.

export { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
