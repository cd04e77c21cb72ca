// Which widget uses which sky or picture. Each is on the GPU once, until its last user lets go.

import type { Gpu } from "../gpu/gpu";
import type { Sampling } from "../gpu/targets";
import type { Host } from "../runtime/host";
import type { Asset } from "./asset";
import { PictureAsset } from "./picture";
import { SkyAsset } from "./sky";

/** One user's hold on assets. It keeps those that it has asked for since the last `releaseUnused`. */
export class Assets {
  #held = new Map<string, Asset>();
  #asked = new Set<string>();
  #all: Map<string, Asset>;

  /** `onChange` is called when an asset has improved or failed. */
  constructor(
    readonly gpu: Gpu,
    readonly host: Host,
    readonly onChange: () => void,
  ) {
    this.#all = gpu.shared("assets", () => new Map());
  }

  /** `side` is the face size that would be sharp: twice the screen's pixels a radian. */
  sky(id: string, side = 0) {
    return this.#use(id, () => new SkyAsset(this.gpu, this.host, id)).need(side);
  }

  /** `flip` puts the top row at v = 1. */
  picture(id: string, { filter = "mipmap", wrap = "clamp", flip = true }: Sampling & { flip?: boolean } = {}) {
    const make = () => new PictureAsset(this.gpu, this.host, id, { filter, wrap, flip });
    return this.#use(`${id} ${filter} ${wrap} ${flip}`, make);
  }

  #use<Kind extends Asset>(key: string, make: () => Kind) {
    if (!this.#all.has(key)) this.#all.set(key, make());
    const asset = this.#all.get(key) as Kind;
    asset.users.add(this.onChange);
    this.#held.set(key, asset);
    this.#asked.add(key);
    return asset;
  }

  /** Whether nothing better is on its way. */
  get settled() {
    return [...this.#held.values()].every((asset) => asset.settled);
  }

  get error() {
    return [...this.#held.values()].find((asset) => asset.error)?.error;
  }

  /** Let the next user have the skies no sharper than it asks, as if it were the first. */
  forgetDemand() {
    for (const asset of this.#held.values()) if (asset instanceof SkyAsset) asset.demand = 0;
  }

  releaseUnused() {
    for (const [key, asset] of this.#held) {
      if (this.#asked.has(key)) continue;
      this.#held.delete(key);
      asset.users.delete(this.onChange);
      if (asset.users.size) continue;
      this.#all.delete(key);
      asset.dispose();
    }
    this.#asked.clear();
  }

  release() {
    this.#asked.clear();
    this.releaseUnused();
  }
}
