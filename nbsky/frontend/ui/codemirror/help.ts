// Completion, and help on hover.

import { autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { hoverTooltip } from "@codemirror/view";
import { withoutComments } from "../../glsl/text";
import { div, element } from "../../platform/dom";
import { inComment, KEYWORDS } from "./language";
import { REFERENCE } from "./reference";

const BUILT_IN: Completion[] = [
  ...[...REFERENCE].map(([label, { signature, meaning }]) => ({
    label,
    detail: /\(.*/.exec(signature)?.[0],
    info: meaning,
  })),
  ...KEYWORDS.map((label) => ({ label, boost: -1 })),
];

function complete(context: CompletionContext) {
  const { state, pos, explicit } = context;
  const { from, text } = context.matchBefore(/[\w.]*/)!;
  // After a point come a vector's parts, or a number's decimals.
  if (/^\d|\./.test(text) || (text.length < 2 && !explicit) || inComment(state, pos)) return null;
  const code = withoutComments(`${state.sliceDoc(0, from)} ${state.sliceDoc(pos)}`);
  const own = new Set(code.match(/(?<![\w.])[A-Za-z_]\w+/g));
  for (const { label } of BUILT_IN) own.delete(label);
  const all = [...[...own].map((label) => ({ label, boost: 1 })), ...BUILT_IN];
  // Enter takes the first. So only words that start as typed are offered, and none once one is whole.
  const starts = all.filter(({ label }) => label.toLowerCase().startsWith(text.toLowerCase()));
  return !explicit && starts.some(({ label }) => label === text) ? null : { from, options: starts };
}

const hover = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const entry = word && REFERENCE.get(state.sliceDoc(word.from, word.to));
  if (!entry || inComment(state, word.to) || state.sliceDoc(word.from - 1, word.from) === ".") return null;
  const dom = div("nbsky-reference", element("code", {}, entry.signature), entry.meaning);
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
});

export const help = [autocompletion({ override: [complete], icons: false }), hover];
