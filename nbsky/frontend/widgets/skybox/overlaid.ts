// A skybox's painter, joined to that of its layers and guides once their bundle has arrived.

import type { WebGLRenderTarget } from "three";
import type { OverlayPainter } from "../../layers/painter";
import type { Frame } from "../../runtime/painter";
import { SkyboxPainter } from "./painter";
import type { SkyboxTraits } from "./skybox";

export class OverlaidPainter extends SkyboxPainter {
  declare overlay?: OverlayPainter;
  #failure?: Error;

  prepare(frame: Frame<SkyboxTraits>) {
    const { context, skybox } = this;
    const isReady = super.prepare(frame);
    if (!frame.traits._overlays) return isReady;
    this.overlay ??= skybox.overlays?.createPainter(context);
    if (this.overlay) return this.overlay.prepare(frame) && isReady;
    if (this.#failure) throw this.#failure;
    const loading = skybox.loadOverlays().catch((error: Error) => (this.#failure = error));
    void loading.then(context.assets.onChange);
    return false;
  }

  advance(frame: Frame<SkyboxTraits>, seconds: number) {
    return this.overlay?.advance(frame, seconds) ?? false;
  }

  capture(frame: Frame<SkyboxTraits>, target: WebGLRenderTarget) {
    if (frame.capture!.buffer) this.overlay!.drawTrails(target);
    else this.draw(frame, target);
  }

  dispose() {
    super.dispose();
    this.overlay?.dispose();
  }
}
