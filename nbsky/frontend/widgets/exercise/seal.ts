// A sealed exercise's pictures, which stand in for its solution. teaching/sealing/ stores them.

import type { Assets } from "../../assets/assets";
import { type Bytes, decode, type PackedPicture } from "../../assets/decode";
import type { Trial } from "./trials";

/** What marking must know of a solution. */
export interface Facts {
  feedback: boolean;
  /** Whether it reads a channel's picture. */
  picture: boolean;
  /** The inputs that it reads, in words. */
  reads: string[];
}

export interface Seal {
  facts: Facts;
  /** The numbers of the undefined cases that the solution's picture relies on. */
  relies: number[];
  trials: Trial[];
  /** Only to look at, if the target moves or is a mesh. */
  film: Trial | null;
  /** The id of the asset that holds all the pictures. */
  album: string;
}

type Pages = { pictures: (PackedPicture & { start: number; end: number })[] };

/** Its value decodes a picture by its number. The top row is at v = 0. */
export const albumOf = (assets: Assets, { album }: Seal) =>
  assets.still(album, "album", async ({ pictures }: Pages, bytes: Bytes) => ({
    picture: (at: number) =>
      decode(pictures[at], bytes.subarray(pictures[at].start, pictures[at].end), pictures[at], {}),
    dispose() {},
  }));
