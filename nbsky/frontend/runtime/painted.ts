// What the runtime needs of a widget that draws. widgets/base/picture-widget.ts is one.

import type { Senses } from "../assets/senses";
import type { Size } from "../gpu/gpu";
import type { Host, Model } from "../platform/host";
import type { Listeners } from "../platform/listeners";
import type { Autoplay } from "./autoplay";
import type { Painter, PainterContext } from "./painter";
import type { State } from "./state";
import type { View } from "./view";

export interface PaintedTraits {
  height: number;
  /** The user's GLSL that was running when the GPU was reset. */
  _halted: string;
}

export interface Notice {
  text: string;
  actions?: { label: string; run: () => void }[];
}

export interface Painted<Traits extends PaintedTraits = PaintedTraits> {
  readonly host: Host;
  readonly model: Model;
  readonly state: State<Traits>;
  /** Aborts when the widget is closed. */
  readonly signal: AbortSignal;
  readonly autoplay: Autoplay;
  readonly senses: Senses;
  /** Long work that the picture depends on. */
  readonly waitingFor: { now?: { text: string; share: number }; changed: Listeners };
  /** What is said under the picture, by topic. */
  readonly messages: { set(topic: string, said?: Notice[] | string | false): void };
  readonly scene: { update(): Promise<void>; release(): void };
  readonly views: Set<View>;
  /** Called when a view has been handed a frame, and when Python has changed something. */
  readonly drawn: Listeners<[View]>;
  readonly steered: Listeners;
  /** Whether the page shows through the picture. */
  readonly transparent: boolean;
  /** The GLSL that a user wrote, which may hang a GPU. */
  readonly userCode: string;
  /** In device pixels: the size that buffers have, and that of the largest view once one has been laid out. */
  readonly size: Size;
  readonly laidOutSize?: Size;

  createPainter(context: PainterContext): Painter<Traits>;

  /** Move on by some seconds whatever needs no GPU. Returns whether it is still moving. */
  tick?(seconds: number): boolean;
}
