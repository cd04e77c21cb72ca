// Keeps what is typed into a shader's editor. In a notebook the cell's code decides what runs, so edits go into a
// %%shader cell, and those to any other shader are only offered back. A page has no cell, and restores them.

import type { Texts } from "../../glsl/program";
import { same } from "../../platform/json";
import type { Entry } from "../../work/entries";
import { type Origin, Work } from "../../work/work";
import type { Shader } from "./shader";

/** A %%shader's has the cell's code as it was run, and the number of that code's first line in the cell. */
export type ShaderOrigin = Origin & { body?: string; first_line?: number };

/** IPython changes a cell's indentation and its blank ends. */
const squashed = (text?: string) => text?.replace(/\s+/g, "");
const partsOf = (cell?: { getSource(): string }) => /^(\s*%%shader\b.*\n)([^]*)/.exec(cell?.getSource() ?? "") ?? [];

export class Edits {
  readonly work: Work<Texts>;
  /** The id of the cell whose output was used last. A duplicated cell shows the same widget as its original. */
  cell: string;

  constructor(readonly shader: Shader) {
    const { host, model, messages, state, signal } = shader;
    const origin = state.values._origin;
    this.cell = origin.slot.split(" ")[0];
    const work = (this.work = new Work<Texts>("shaders", origin, {
      ...{ host, messages, signal },
      kernel: model.live ? state : undefined,
      starter: model.live ? undefined : shader.texts,
      read: () => shader.texts,
      write: (texts) => this.#write(texts),
      follows: ({ code }) => !model.live && code === origin.code,
      inCell: (texts) => this.#putInCell(texts),
      hasPassedOn: (entry) => this.#hasPassedOn(entry),
      resembles: ({ code, inCell }) => code === origin.code && !inCell,
    }));
    work.follow();
    if (origin.body !== undefined && host.notebook) work.where = "cell";
    const catchUp = () => {
      work.file();
      work.refresh();
    };
    state.follow(["source", "common", "vertex", "sound", "_buffer_sources", "_kept"], () => queueMicrotask(catchUp));
  }

  #write({ image: source, common, vertex, sound, ...buffers }: Texts) {
    const { state } = this.shader;
    const { values } = state;
    const known = Object.entries(values._buffer_sources).map(([name, text]) => [name, buffers[name] ?? text]);
    const changes = {
      source,
      common,
      vertex: vertex ?? values.vertex,
      sound: sound ?? values.sound,
      _buffer_sources: Object.fromEntries(known),
    };
    const changed = Object.entries(changes).filter(([name, value]) => !same(value, values[name as "source"]));
    state.set(Object.fromEntries(changed));
  }

  /** A cell that has been edited by hand since it ran is left alone. */
  #putInCell({ image, ...others }: Texts) {
    const { host, texts } = this.shader;
    const ran = this.shader.state.values._origin.body;
    const cell = ran === undefined ? undefined : host.notebook?.cell(this.cell);
    const [, head, body] = partsOf(cell);
    if (!head || ![ran, texts.image].map(squashed).includes(squashed(body))) return false;
    if (body!.trimEnd() !== image.trimEnd()) cell!.setSource(head + image.trimEnd());
    return !Object.values(others).some(Boolean);
  }

  /** Whether a cell has run since with other code, or still holds it. One that was not saved has neither. */
  #hasPassedOn({ inCell, code, source }: Entry<Texts>) {
    const { host, state } = this.shader;
    const holds = () => host.notebook?.cells.some((cell) => squashed(partsOf(cell)[2]) === squashed(source.image));
    return Boolean(inCell && (code !== state.values._origin.code || holds()));
  }
}
