import type { WebGLRenderTarget } from "three";
import type { Gpu } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { createTarget, type Sampling } from "../gpu/targets";
import type { Host } from "../runtime/host";
import { Asset } from "./asset";
import { decode, type PackedPicture } from "./decode";

/** A flat picture, for one way of sampling it. */
export class PictureAsset extends Asset {
  target: WebGLRenderTarget | undefined = undefined;

  constructor(
    gpu: Gpu,
    host: Host,
    id: string,
    readonly sampling: Sampling & { flip: boolean },
  ) {
    super(gpu, host, id);
  }

  protected nextStep() {
    return this.target ? undefined : () => this.#load(this.model!.get("full") as PackedPicture);
  }

  async #load(picture: PackedPicture) {
    const { gpu, sampling } = this;
    const part = { box: [0, 0, picture.width, picture.height], ...gpu.fit(picture) };
    const [source] = await decode(picture, await this.host.bytes(picture.data), [part], {});
    if (!this.signal.aborted) {
      const floats = gpu.filtersFloats || sampling.filter === "nearest" ? "rgba32f" : "rgba16f";
      this.target = createTarget(part, { ...sampling, format: picture.format === "rgba32f" ? floats : "rgba8" });
      copyOf(gpu, source, { flip: sampling.flip }).draw(this.target);
    }
    source.dispose();
  }

  dispose() {
    super.dispose();
    this.target?.dispose();
  }
}
