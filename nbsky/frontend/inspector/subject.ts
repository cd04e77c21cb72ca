// What the inspector needs of a widget and of the engine. Its bundle has no three.js, so it imports only their types.

import type { Texts } from "../glsl/program";
import type { copyOf, Pass } from "../gpu/pass";
import type { createTarget, resized } from "../gpu/targets";
import type { Painted, PaintedTraits } from "../runtime/painted";
import type { Bundle } from "../platform/bundles";
import type { addStyles } from "../ui/styles";

export interface Kit {
  Pass: typeof Pass;
  copyOf: typeof copyOf;
  createTarget: typeof createTarget;
  resized: typeof resized;
  addStyles: typeof addStyles;
}

/** What is inspected, and how it is shown. See widgets/shader/inspector.py. */
export interface Watch {
  expression?: string;
  /** A text, a pass or an included file. */
  stage?: string;
  /** As the editor's gutter counts. With a column, the expression is the one that stands there. */
  line?: number;
  column?: number;
  /** "colors", "arrows", or the number of a component or of a matrix's column. */
  view?: string | number;
  range?: number[];
  /** The pinned pixel, 0 to 1 from the top left. */
  pin?: number[];
}

export interface InspectedTraits extends PaintedTraits {
  inspector: boolean | Watch;
  _inspector: Bundle | null;
}

export interface Subject extends Pick<Painted<InspectedTraits>, "host" | "signal"> {
  readonly state: Pick<Painted<InspectedTraits>["state"], "values" | "set"> & {
    follow(names: never[] | (keyof InspectedTraits)[], listener: () => void, signal?: AbortSignal): void;
    changed: { add(listener: (changes: object, sender: unknown) => void, signal?: AbortSignal): void };
  };
  readonly frames: { redraw(): void };
  /** The code as it is in the editors. */
  readonly texts: Texts;
  /** The text that is meant where none is named, and the pass to try first for code that several share. */
  readonly inspects: { text: string; pass: string };
  firstLine(text: string): number;
}
