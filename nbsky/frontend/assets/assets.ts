// Which widget uses which sky or picture. Each is on the GPU once, until its last user lets go.

import type { Gpu } from "../gpu/gpu";
import type { Sampling } from "../gpu/targets";
import type { Host } from "../platform/host";
import type { Asset } from "./asset";
import { Frames } from "./frames";
import { asTarget, asTexture, type Disposable, PictureAsset, type Realise } from "./picture";
import { Reel } from "./reel";
import type { Senses } from "./senses";
import { skyOf } from "./sky";
import { SoundFeed, trackOf } from "./sound";
import { VideoFeed } from "./video";

/** Bytes for all the skies of a page. */
const BUDGET = 768e6;
/** Milliseconds without a frame, after which a widget may have to give up its skies' detail to another. */
const RESTING = 2000;

let count = 0;

/** One user's hold on assets. It keeps those that it has asked for since the last `releaseUnused`. */
export class Assets {
  #id = ++count;
  #held = new Map<string, Asset>();
  #asked = new Set<string>();
  #all: Map<string, Asset>;
  /** When each user last asked, oldest first. */
  #users: Map<Assets, number>;

  /** `onChange` is called when an asset has improved or failed, and `onReplaced` when Python gives it other content. */
  constructor(
    readonly gpu: Gpu,
    readonly host: Host,
    readonly senses: Senses,
    readonly onChange: () => void,
    readonly onReplaced = () => {},
  ) {
    this.#all = gpu.shared("assets", () => new Map());
    this.#users = gpu.shared("users", () => new Map());
  }

  /** A sky as a cube of about this side and at most so many bytes, or the best there is meanwhile. Ask each frame. */
  sky(id: string, side = 0, bytes = 600e6) {
    return skyOf(this, id, side, bytes);
  }

  /** `flip` puts the top row at v = 1. */
  picture(id: string, { filter = "mipmap", wrap = "clamp", flip = true }: Sampling & { flip?: boolean } = {}) {
    return this.still(id, `${filter} ${wrap} ${flip}`, asTarget(this.gpu, { filter, wrap, flip }));
  }

  /** Something that comes as one piece. `manner` tells this way of realising it from others. */
  still<Value extends Disposable, Note>(id: string, manner: string, realise: Realise<Value, Note>) {
    const asset = this.use(`${id} ${manner}`, () => new PictureAsset(this.host, id, realise));
    asset.watchers.add(this.onReplaced);
    return asset;
  }

  reel(id: string) {
    return this.use(id, () => new Reel(this.host, id));
  }

  /** The pictures of a video or an animation. With no reader, Python decodes a video, which is exact. */
  film(reel: Reel) {
    const frames = () =>
      new Frames(
        reel,
        asTexture(this.gpu, () => ({ filter: "linear" })),
      );
    return this.own(`${reel.id} film`, () =>
      reel.info.renditions && !this.host.size ? new VideoFeed(reel) : frames(),
    );
  }

  /** A reel's sound, if it has any. */
  sound(reel: Reel, isSeen: boolean) {
    if (!reel.info.sound) return undefined;
    return this.own(`${reel.id} sound`, () => new SoundFeed(trackOf(reel), this.senses, isSeen));
  }

  get sounds() {
    return [...this.#held.values()].filter((asset) => asset instanceof SoundFeed);
  }

  /** An asset that is this user's alone, since it follows this user's clock. */
  own<Kind extends Asset>(key: string, make: () => Kind) {
    return this.use(`${key} of ${this.#id}`, make);
  }

  /** An asset that somebody holds. */
  find<Kind extends Asset>(key: string) {
    return this.#all.get(key) as Kind | undefined;
  }

  use<Kind extends Asset>(key: string, make: () => Kind) {
    this.#users.delete(this);
    this.#users.set(this, performance.now());
    let asset = this.find<Kind>(key);
    if (!asset) {
      this.#all.set(key, (asset = make()));
      void asset.start(!asset.bytes || this.#makeRoom());
    }
    asset.users.add(this.onChange);
    this.#held.set(key, asset);
    this.#asked.add(key);
    return asset;
  }

  /** A resting widget's canvas keeps its picture, and it asks again before it next draws. */
  #makeRoom() {
    const fits = () => [...this.#all.values()].reduce((sum, { bytes }) => sum + bytes, 0) <= BUDGET;
    for (const [user, asked] of this.#users) {
      if (asked < performance.now() - RESTING && user.settled && !fits()) user.#drop((_, { bytes }) => bytes > 0);
    }
    return fits();
  }

  /** Whether nothing better is on its way. */
  get settled() {
    return [...this.#held.values()].every((asset) => asset.settled);
  }

  get progress() {
    return [...this.#held.values()].map((asset) => asset.progress).find(Boolean);
  }

  get error() {
    return [...this.#held.values()].find((asset) => asset.error)?.error;
  }

  #drop(isSpare: (key: string, asset: Asset) => boolean) {
    for (const [key, asset] of this.#held) {
      if (!isSpare(key, asset)) continue;
      this.#held.delete(key);
      asset.users.delete(this.onChange);
      if (asset instanceof PictureAsset) asset.watchers.delete(this.onReplaced);
      if (asset.users.size) continue;
      this.#all.delete(key);
      asset.dispose();
    }
  }

  releaseUnused() {
    this.#drop((key) => !this.#asked.has(key));
    this.#asked.clear();
  }

  release() {
    this.#drop(() => true);
    this.#users.delete(this);
  }
}
