// The row under an editor: where edits are kept, starting again, and files. It is in the editor's bundle.

import { button, div, element, span } from "../platform/dom";
import { same } from "../platform/json";
import { noteDownload, wasDownloaded } from "./places";
import { attempt } from "./storage";
import type { Work } from "./work";

const WHERE = {
  cell: "Edits go into the cell.",
  notebook: "Edits are saved with this notebook.",
  browser: "Edits are kept in this browser only.",
  kernel: "Edits last only while the kernel runs. Save them to a file before you leave.",
  nowhere: "This browser will not keep your edits. Save them to a file before you leave.",
};
/** As nbsky/glsl takes. */
const MAX_BYTES = 1_000_000;

export async function textOf(file: File, limit = MAX_BYTES) {
  if (file.size > limit) throw new Error(`${file.name} is over ${limit / 1e6} MB, too large to be code.`);
  const bytes = await file.arrayBuffer();
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (text === undefined) throw new Error(`${file.name} is not UTF-8 text. Save it again with that encoding.`);
  return text.replace(/\r\n?/g, "\n");
}

/** A button that asks for a file. What `open` throws is said. */
export function openButton(label: string, open: (file: File) => Promise<void>, say: (fault?: string) => void) {
  const input = element("input", { type: "file", hidden: true });
  input.onchange = async () => {
    const [file] = input.files!;
    say();
    if (file) await open(file).catch((error: Error) => say(error.message));
    input.value = ""; // The same file may be chosen again.
  };
  return [button(label, () => input.click()), input];
}

export interface Files {
  /** Takes typing that is held back. */
  flush(): void;
  open(file: File): Promise<void>;
  /** Returns what `saveText` does. */
  save(): HTMLElement;
}

export function workBar<Code>(work: Work<Code>, files: Files, signal: AbortSignal, ...more: HTMLElement[]) {
  const { starter, read, messages } = work.owner;
  const flushed = (label: string, action: () => void) =>
    button(label, () => {
      files.flush();
      action();
    });
  const where = span("nbsky-where");
  const restart = flushed("Start again", () => work.replace(starter!));
  const back = flushed("Bring my code back", () => work.bringBack());
  const forget = flushed("Forget it", () => confirm("Forget the code that was put aside?") && work.discard());
  const open = openButton("Open", files.open, (text) => messages.set("file", text && [{ text, warning: true }]));
  let offer: HTMLElement | undefined;
  const save = flushed("Save to a file", () => {
    if (work.place) noteDownload(work.kind, work.place);
    refresh();
    offer = bar.appendChild(files.save());
  });
  const bar = div("nbsky-work", where, back, forget, restart, ...open, save, ...more);
  const refresh = () => {
    offer?.remove(); // It holds the code as it was.
    const { all, waiting } = work.spare;
    const isAtRisk = work.where === "browser" && work.entry && !wasDownloaded(work.kind, work.place!);
    const keeper = work.place?.keeper;
    where.textContent = keeper?.words ?? WHERE[work.where] + (isAtRisk ? " You have not downloaded them yet." : "");
    where.dataset.where = !keeper ? work.where : keeper.isSafe ? "keeper" : "nowhere";
    back.title = `${all.length} put aside. Press again for the next.`;
    restart.hidden = starter === undefined;
    restart.disabled = same(read(), starter);
    back.hidden = forget.hidden = all.length === waiting.length;
  };
  work.changed.add(refresh, signal);
  refresh();
  return bar;
}
