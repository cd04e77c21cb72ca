// A skybox's layers in one page: their numbers, their brush, their legend and their controls. painter.ts draws them.

import type { View } from "../../../runtime/view";
import type { Skybox } from "../skybox";
import { Brush } from "./brush";
import { layerControls } from "./controls";
import type { Description } from "./description";
import { showLegend } from "./legend";
import type { Numbers } from "./numbers";

export class Overlays {
  readonly brush: Brush;
  /** What the painter last drew of each layer, by its id. The pointer reads the numbers. */
  drawn = new Map<string, { layer: Description; numbers?: Numbers }>();

  constructor(readonly skybox: Skybox) {
    this.brush = new Brush(skybox);
  }

  /** Returns the rows of controls. */
  attach(view: View) {
    this.brush.attach(view);
    showLegend(this, view);
    return layerControls(this.skybox, view);
  }

  /** The layers as they were last drawn, with any labels that their frames have brought. */
  get layers() {
    return this.skybox.state.values._layers.map((layer) => {
      const drawn = this.drawn.get(layer.id)?.layer;
      return drawn?.source === layer.source && drawn.labels?.length > layer.labels?.length ? drawn : layer;
    });
  }
}
