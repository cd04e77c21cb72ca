import type { WebGLRenderTarget } from "three";
import type { Gpu } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { createTarget, type Sampling } from "../gpu/targets";
import type { Host } from "../platform/host";
import { Asset } from "./asset";
import { decode, type PackedPicture } from "./decode";

/** A flat picture, for one way of sampling it. */
export class PictureAsset extends Asset {
  target: WebGLRenderTarget | undefined = undefined;

  constructor(
    readonly gpu: Gpu,
    readonly host: Host,
    readonly id: string,
    readonly sampling: Sampling & { flip: boolean },
  ) {
    super();
  }

  protected async load() {
    const { gpu, host, sampling } = this;
    const picture = (await host.model(this.id)).get("picture") as PackedPicture & { data: string };
    const size = gpu.fit(picture);
    const source = await decode(picture, await host.bytes(picture.data), size, {});
    if (!this.signal.aborted) {
      const floats = gpu.filtersFloats || sampling.filter === "nearest" ? "rgba32f" : "rgba16f";
      this.target = createTarget(size, { ...sampling, format: picture.format === "rgba32f" ? floats : "rgba8" });
      copyOf(gpu, source, { flip: sampling.flip }).draw(this.target);
    }
    source.dispose();
  }

  dispose() {
    super.dispose();
    this.target?.dispose();
  }
}
