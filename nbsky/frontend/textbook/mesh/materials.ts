// A model's own textures, for the samplers that have a book's names for them and were given nothing.

import type { MeshPhysicalMaterial, Texture, WebGLRenderTarget } from "three";
import type { ProgramPass } from "../../glsl/program";
import type { Gpu } from "../../gpu/gpu";
import type { MeshKit } from "../../pipeline/mesh";
import { type MaterialRole, materialRole } from "../names";
import { isPair } from "../starts";
import fragment from "./material.frag.glsl";

export type Material = Partial<MeshPhysicalMaterial>;

/** See material.frag.glsl. Without a map, the picture is the factor alone. */
interface Recipe {
  map?: Texture | null;
  factor: number[];
  component?: number;
  isColor?: boolean;
}

const MAX_SIDE = 2048;
const grey = (level = 1) => [level, level, level];

/** glTF keeps occlusion, roughness and metalness in red, green and blue, and a book reads each from red. */
const RECIPES: Record<MaterialRole, (material: Material) => Recipe> = {
  color: ({ map, color, opacity = 1 }) => ({ map, factor: [...(color?.toArray() ?? grey()), opacity], isColor: true }),
  normal: ({ normalMap: map }) => ({ map, factor: map ? grey() : [0.5, 0.5, 1] }),
  specular: ({ specularColorMap: map }) => ({ map, factor: grey(map ? 1 : 0.5), isColor: Boolean(map) }),
  roughness: ({ roughnessMap: map, roughness }) => ({ map, factor: grey(roughness), component: 1 }),
  metallic: ({ metalnessMap: map, metalness = 0 }) => ({ map, factor: grey(metalness), component: 2 }),
  both: ({ roughnessMap, metalnessMap, roughness = 1, metalness = 0 }) => ({
    map: roughnessMap ?? metalnessMap,
    factor: [1, roughness, metalness],
  }),
  occlusion: ({ aoMap: map }) => ({ map, factor: grey(), component: 0 }),
  emission: ({ emissiveMap: map, emissive }) => ({ map, factor: emissive?.toArray() ?? grey(0), isColor: true }),
};

/** The samplers of a book's pair that a material can feed. */
export function materialSamplers(pass: ProgramPass) {
  const declared = isPair(pass) ? pass.modern.uniforms : [];
  return declared.flatMap(({ name, type }) => (type === "sampler2D" && materialRole(name) ? name : []));
}

export class MaterialPictures {
  #pictures = new Map<string, WebGLRenderTarget>();

  constructor(
    readonly kit: MeshKit,
    readonly gpu: Gpu,
  ) {}

  /** `flip` is for textures whose top row is at v = 0, as glTF's are. */
  textureFor(sampler: string, material: Material, flip: boolean) {
    const { map, factor, component = -1, isColor = false } = RECIPES[materialRole(sampler)!](material);
    const values = { flip, component, isColor, factor: [...factor, 1].slice(0, 4), hasSource: Boolean(map) };
    const key = JSON.stringify([map?.id, map?.version, values]);
    if (!this.#pictures.has(key)) {
      const { width = 1, height = 1 } = (map?.image ?? {}) as Partial<ImageBitmap>;
      const size = { width: Math.min(width, MAX_SIDE), height: Math.min(height, MAX_SIDE) };
      const picture = this.kit.createTarget(size, { filter: "mipmap", wrap: "repeat" });
      if (map) picture.texture.setValues({ wrapS: map.wrapS, wrapT: map.wrapT, magFilter: map.magFilter });
      this.kit.Pass.shared(this.gpu, { fragment })
        .set({ ...values, source: map ?? null })
        .draw(picture);
      this.#pictures.set(key, picture);
    }
    return this.#pictures.get(key)!.texture;
  }

  clear() {
    for (const picture of this.#pictures.values()) picture.dispose();
    this.#pictures.clear();
  }
}
