// Keeps what is typed into a shader's editor. In a notebook the cell's code decides what runs, so edits go into a
// %%shader cell, and those to any other shader are only offered back. A page has no cell, and restores them.

import type { Texts } from "../../glsl/program";
import { type Origin, same, Work } from "../../work/work";
import { codeOf } from "./code";
import type { Shader } from "./shader";

/** A %%shader's has the cell's code as it was run, and the number of that code's first line in the cell. */
export type ShaderOrigin = Origin & { body?: string; first_line?: number };

/** IPython changes a cell's indentation and its blank ends. */
const squashed = (text?: string) => text?.replace(/\s+/g, "");

export function shaderWork(shader: Shader) {
  const { host, model, messages, state } = shader;
  const origin = state.values._origin;
  const read = () => codeOf(state.values).texts;
  const starter = read();

  /** A cell that has been edited by hand since it ran is left alone. */
  function inCell(texts: Texts) {
    const cell = origin.body === undefined ? undefined : host.notebook?.cell(origin.slot.split(" ")[0]);
    const [, head, body] = /^(\s*%%shader\b.*\n)([^]*)/.exec(cell?.getSource() ?? "") ?? [];
    if (!head || ![origin.body, read().image].map(squashed).includes(squashed(body))) return false;
    if (body.trimEnd() !== texts.image.trimEnd()) cell!.setSource(head + texts.image.trimEnd());
    return !wasEdited && same({ ...texts, image: "" }, { ...starter, image: "" });
  }

  const work = new Work<Texts>("shaders", origin, {
    ...{ host, messages, read, inCell, live: model.live },
    starter: model.live ? undefined : starter,
    resembles: ({ code, inCell }) => code === origin.code && !inCell,
    write({ image: source, common, vertex = state.values.vertex, ...buffers }) {
      const { values } = state;
      const known = Object.entries(values._buffer_sources).map(([name, text]) => [name, buffers[name] ?? text]);
      const changes = { source, common, vertex, _buffer_sources: Object.fromEntries(known) };
      const changed = Object.entries(changes).filter(([name, value]) => !same(value, values[name as "source"]));
      state.set(Object.fromEntries(changed));
    },
  });

  const { kept } = work;
  const isOwn = kept?.code === origin.code;
  /** After a reload, `starter` has the edits that the kernel holds, which may not all be in the cell. */
  const wasEdited = isOwn && !kept.inCell && same(kept.source, starter);
  if (kept && !isOwn && (kept.inCell || same(kept.source, starter))) {
    work.store(); // The cell has them now.
  } else if (kept && isOwn && !model.live) {
    work.owner.write(kept.source, kept.time);
  } else if (kept && model.live && same(kept.source, starter)) {
    work.keep(starter, kept.time); // The page was reloaded, perhaps before a save.
  }
  if (origin.body !== undefined && host.notebook) work.where = "cell";
  state.follow(["source", "common", "vertex", "_buffer_sources"], () => queueMicrotask(() => work.refresh()));
  return work;
}
