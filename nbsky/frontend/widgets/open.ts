import type { Host } from "../platform/host";
import { openOnce } from "./base/opened";
import { Exercise } from "./exercise/exercise";
import { SkyboxAnatomy } from "./figures/anatomy";
import { RevealStages } from "./figures/reveal-stages";
import { ShadowMap } from "./figures/shadow-map";
import { Reveal } from "./reveal/reveal";
import { Shader } from "./shader/shader";
import { Skybox } from "./skybox/skybox";
import { Upload } from "./upload";

/** By the `_kind` of each Python class. */
const KINDS = { Skybox, Reveal, Shader, Exercise, SkyboxAnatomy, RevealStages, ShadowMap, Upload };

export const openWidget = (host: Host, id: string) =>
  openOnce(host, id, (model) => new KINDS[model.get("_kind") as keyof typeof KINDS](host, model));
