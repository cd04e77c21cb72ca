// Draco's decoder, as a bundle of its own: it is three times the size of the loader, and few models need it.

export { default as wasm } from "three/addons/libs/draco/gltf/draco_decoder.wasm";
export { default as wrapper } from "three/addons/libs/draco/gltf/draco_wasm_wrapper.js";
