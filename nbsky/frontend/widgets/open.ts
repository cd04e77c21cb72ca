import type { Host, Model } from "../runtime/host";
import type { Widget } from "../runtime/widget";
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

const opened = new WeakMap<Model, Promise<Widget>>();

async function start(host: Host, model: Model) {
  const widget = new KINDS[model.get("_kind") as keyof typeof KINDS](host, model);
  await widget.start();
  return widget as unknown as Widget;
}

/** The page's one widget for a model. */
export async function openWidget(host: Host, id: string) {
  const model = await host.model(id);
  if (!opened.has(model)) opened.set(model, start(host, model));
  return opened.get(model)!;
}
