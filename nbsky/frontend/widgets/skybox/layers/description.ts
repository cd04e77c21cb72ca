// What Python says of a skybox's layers. See widgets/layers/layer.py and widgets/skybox/overlays.py.

export interface Description {
  id: string;
  name: string;
  reveal: boolean;
  kind: "sky" | "picture" | "labels" | "values";
  /** The id of a sky or a picture, or if it `moves` with the skybox's frame, of a reel. */
  source: string;
  moves?: boolean;
  /** Yaw at the left and right, and pitch at the top and bottom. */
  span: number[];

  /** For all but a sky: as `Field` in sky/resample/field.py has them. */
  shape: "panorama" | "cube" | "photo";
  size: number[];
  turn: number[];
  fov: number;

  /** For numbers. `colors` is RGBA in hexadecimal: 256 from low to high, or one for each label. */
  colors: string;
  extent: number[];
  /** Whether there are values far below `extent`, and far above it. */
  beyond: boolean[];
  offset: number;
  labels: [value: string, name: string][];
}

/** What a layer's controls change. */
export interface Tuning {
  opacity: number;
  visible: boolean;
  vmin: number | null;
  vmax: number | null;
  decay: number;
  brush_radius: number;
  softness: number;
}

/** The points are unit vectors, and the radius is in radians. */
export interface Stroke {
  points: number[][];
  radius: number;
  softness: number;
  duration?: number;
  erases?: boolean;
}

/** Strokes that come before some number, and after the last such pair's, have faded to some strength. */
export type Faded = [end: number, strength: number][];

/** See widgets/layers/paint.py. */
export interface Painted {
  first: number;
  end: number;
  revision: number;
  faded: Faded;
  undoable: boolean;
  /** For each page, the count of the last of its messages that this has. */
  heard: Record<string, number>;
  /** Whether a program's strokes start at full strength. */
  replays?: boolean;
}

export interface OverlayTraits {
  guides: boolean;
  _layers: Description[];
  _tuning: Record<string, Tuning>;
  _painted: Record<string, Painted>;
  _tool: "" | "brush" | "eraser";
  /** For each sky: the turn from the world to its cube, the pairs of faces that do not meet, and why. */
  _seams: Record<string, { turn: number[]; bad: number[][]; causes: string[] } | undefined>;
}

/** The values at the ends of the colour map. */
export const rangeOf = ({ extent }: Description, { vmin, vmax }: Tuning) => [vmin ?? extent[0], vmax ?? extent[1]];

export const nameOf = (layer: Description, all: Description[]) =>
  layer.name || (all.length > 1 ? `layer ${all.indexOf(layer) + 1}` : "layer");
