// A sky on the GPU: whole cubes, and single tiles where a view needs more than its cube has.

import type { Texture, WebGLCubeRenderTarget } from "three";
import type { Gpu } from "../gpu/gpu";
import { copyOf } from "../gpu/pass";
import { createCube } from "../gpu/targets";
import { Asset } from "./asset";
import type { Assets } from "./assets";
import { cubeLevel } from "./levels";
import { PRIORITY } from "./requests";
import { type Place, Tiles } from "./tiles";

export interface Lighting {
  /** The light from all but the sun: as RGB, averaged over the ways that a surface may face, and as one number, on the ground. */
  ambient: number[];
  overhead: number;
  sun: { yaw: number; pitch: number; color: number[]; irradiance: number; radius: number; ceiling: number } | null;
}

/** What objects are lit by. `side` is that of the blurred cubes, if not the usual. */
export type LightingSky = Pick<SkyAsset, "cube" | "derived" | "lighting" | "hdr" | "gain"> & { side?: number };

/** One level, whole. It is shown only once it is, and never changes afterwards. */
class Cube extends Asset {
  target?: WebGLCubeRenderTarget;
  readonly derived = new Map<string, WebGLCubeRenderTarget>();

  constructor(
    readonly gpu: Gpu,
    readonly tiles: Tiles,
    readonly level: number,
  ) {
    super();
    this.bytes = level && tiles.weight(6 * tiles.shape.sides[level] ** 2);
  }

  start(hasRoom: boolean) {
    const loaded = super.start(hasRoom);
    if (!this.level) this.tiles.previewed = loaded;
    return loaded;
  }

  protected async load() {
    const { gpu, tiles, level, signal } = this;
    const across = tiles.across(level);
    const faces = [4, 0, 1, 5, 3, 2].map((face) =>
      Array.from({ length: across ** 2 }, (_, at): Place => [level, face, at % across, Math.floor(at / across)]),
    );
    await tiles.expect(faces.flat(), level ? PRIORITY.needed : PRIORITY.inView, signal);
    if (level) await tiles.previewed;
    signal.throwIfAborted();
    const { sides, hdr } = tiles.shape;
    const cube = createCube(sides[level], { format: hdr ? "rgba16f" : "rgba8", filter: "mipmap" });
    signal.addEventListener("abort", () => [cube, ...this.derived.values()].forEach((each) => each.dispose()));
    // A face at a time, each after the frames that were asked for before it.
    for (const places of level ? faces : [faces.flat()]) {
      if (this.refused) break;
      const [textures] = await Promise.all([tiles.textures(places, {}), level && gpu.idle()]);
      const copy = (texture: Texture, index: number) => {
        const [[, face], viewport] = [places[index], tiles.area(places[index])];
        const scissor = {
          x: viewport.x + 1,
          y: viewport.y + 1,
          width: viewport.width - 2,
          height: viewport.height - 2,
        };
        cube.texture.mipmapsAutoUpdate = face === 2 && index === places.length - 1;
        if (!signal.aborted) copyOf(gpu, texture).draw(cube, { face, viewport, scissor });
        texture.dispose();
      };
      this.refused = !gpu.allocates(() => textures.forEach(copy)) || signal.aborted;
    }
    if (this.refused) cube.dispose();
    else this.target = cube;
    if (this.refused && !level) throw new Error("the GPU is out of memory. Close some widgets or tabs.");
  }
}

export class Tile extends Asset {
  texture?: Texture;
  fadesFrom = Infinity;

  constructor(
    readonly gpu: Gpu,
    readonly tiles: Tiles,
    readonly place: Place,
    readonly filter: "linear" | "mipmap",
  ) {
    super();
    const { width, height } = tiles.area(place);
    this.bytes = tiles.weight(width * height);
  }

  protected async load() {
    const { gpu, tiles, place, filter, signal } = this;
    const texture = await tiles.inView(async () => {
      await tiles.expect([place], PRIORITY.inView, signal);
      const [[decoded]] = await Promise.all([tiles.textures([place], { filter }), tiles.previewed]);
      return decoded;
    });
    this.refused = signal.aborted || !gpu.allocates(() => gpu.renderer.initTexture(texture));
    if (this.refused) return texture.dispose();
    signal.addEventListener("abort", () => texture.dispose());
    this.texture = texture;
    // From before the uploads: a machine that is slow over those has no frames to spare for a fade.
    this.fadesFrom = tiles.releasedAt;
  }
}

/** A sky as one user can draw it just now. */
export type SkyAsset = ReturnType<typeof skyOf>;

/** Which cube is used depends only on the side asked for, and not on who else has the sky or had it before. */
export function skyOf(assets: Assets, id: string, side: number, bytes: number) {
  const { gpu, host } = assets;
  const tiles = assets.use(id, () => new Tiles(host, id));
  const { sides } = tiles.shape;
  const cubeAt = (level: number) => assets.use(`${id} ${level}`, () => new Cube(gpu, tiles, level));
  const wanted = cubeLevel(tiles.shape, side, bytes * gpu.trust, gpu.maxSize);

  // The best cube that can be had; while that is on the wire, the best that is not; and first of all the preview.
  let [goal, isHere] = [undefined as Cube | undefined, false];
  for (let level = wanted; level >= 0; level--) {
    const isWhole = tiles.hasAll(level);
    const cube = (isWhole ? !isHere || !level : !goal && tiles.canAsk) && cubeAt(level);
    if (!cube || (cube.refused && level)) continue;
    goal ??= cube;
    isHere ||= isWhole || Boolean(cube.target);
  }
  const level = goal?.target ? goal.level : sides.findLastIndex((_, at) => assets.find<Cube>(`${id} ${at}`)?.target);
  const shown = level < 0 ? undefined : cubeAt(level);
  const error = tiles.error || goal?.error;
  const settled = Boolean(error || goal?.settled);
  return {
    ...tiles.shape,
    /** In GL orientation: front is +Z, so a world direction is looked up with its z negated. */
    cube: shown?.target,
    /** What has been made from the cube, and goes with it. */
    derived: shown?.derived as Cube["derived"],
    /** Null until a scene needs it. */
    lighting: (tiles.model?.get("lighting") ?? null) as Lighting | null,
    /** Whether `cube` is more than a preview, and whether nothing better is coming. */
    complete: level > 0 || (settled && level === 0),
    settled,
    error,
    tiles,
    /** The levels of `cube`, and of the cube that was asked for. */
    level,
    wanted,
  };
}
