// The part of a widget that lives on the GPU. It is made when first needed, and again after a context loss.

import type { WebGLRenderTarget } from "three";
import type { Assets } from "../assets/assets";
import type { Gpu, Size, Surface } from "../gpu/gpu";
import type { Command } from "./commands";
import type { View } from "./view";

export interface PainterContext {
  gpu: Gpu;
  assets: Assets;
}

export interface Frame<Traits> {
  /** During a command, as they were when it was given. */
  traits: Readonly<Traits>;
  /** The widget's, in device pixels. */
  size: Size;
  /** Set if the work is for a command, and for a capture. */
  command?: Command<Traits>;
  capture?: { size: Size; buffer: string | null };
  /** Set in a replay: the seconds since it began. */
  time?: number;
  /** Set in a replay, for a step on the way that is not drawn. */
  isPassing?: boolean;
  /** Aborts when the work is no longer wanted. */
  signal: AbortSignal;
}

export interface Painter<Traits> {
  /** Whether a replay may advance it by any time at once, and not only by 1/60 s. */
  readonly jumps?: boolean;

  /**
   * Ask for every asset that the frame needs, and compile its programs. Returns whether it can be drawn.
   * If not, it is called again when an asset or a trait has changed.
   */
  prepare(frame: Frame<Traits>): boolean | Promise<boolean>;

  /** Whether a command must let the picture move on first. */
  postpones?(command: Command<Traits>): boolean;

  perform?(frame: Frame<Traits>, command: Command<Traits>): void | Promise<void>;

  /** Move on by the time since the last frame, which is 0 after a rest. Returns whether another frame is wanted. */
  advance?(frame: Frame<Traits>, seconds: number): boolean | Promise<boolean>;

  /** Fill a surface with the picture, once for each view. A capture has no view. */
  draw(frame: Frame<Traits>, surface: Surface, view?: View): void;

  /** Whether a capture has an alpha, where that depends on a trait which may have changed since it was asked for. */
  isTransparent?(frame: Frame<Traits>): boolean;

  /** Fill a capture's target, where that takes more than `draw`. The target holds floats if a buffer is named. */
  capture?(frame: Frame<Traits>, target: WebGLRenderTarget): void | Promise<void>;

  dispose(): void;
}
