// How the editor's panels and tooltips look. Tooltips are outside the widget, so they cannot use its variables.

import { EditorView } from "@codemirror/view";

const LINE = "1px solid rgb(128 128 128 / 35%)";
const ACCENT = "var(--jp-brand-color1, #1976d2)";
const MONO = "12px/1.5 var(--jp-code-font-family, ui-monospace, monospace)";
const SANS = "12px/1.45 var(--jp-ui-font-family, system-ui, sans-serif)";

export const theme = EditorView.theme({
  ".cm-tooltip": {
    zIndex: 10000,
    border: LINE,
    borderRadius: "5px",
    background: "var(--jp-layout-color1, Canvas)",
    boxShadow: "0 3px 10px rgb(0 0 0 / 18%)",
    color: "var(--jp-ui-font-color1, CanvasText)",
    font: SANS,
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: MONO, borderRadius: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "2px 8px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: ACCENT },
  ".cm-completionDetail": { margin: 0, fontStyle: "normal", opacity: 0.65 },
  ".cm-completionMatchedText": { fontWeight: "bold", textDecoration: "none" },
  ".nbsky-reference, .cm-tooltip.cm-completionInfo, .cm-diagnostic": { maxWidth: "340px", padding: "5px 9px" },
  ".nbsky-reference > code": { display: "block", font: MONO, fontWeight: "bold" },
  ".nbsky-number > input": { display: "block", width: "200px", margin: "4px 8px", accentColor: ACCENT },
  ".nbsky-swatch": {
    width: "11px",
    height: "11px",
    margin: "0 3px 0 1px",
    padding: 0,
    border: LINE,
    borderRadius: "3px",
    verticalAlign: "-1px",
    cursor: "pointer",
  },
  ".cm-panels": { zIndex: 1, font: SANS },
  ".cm-panels.cm-panels-bottom": { borderTop: LINE },
  ".cm-button, .cm-textfield": { border: LINE, borderRadius: "4px", background: "none", fontSize: "12px" },
  ".cm-searchMatch": { background: "rgb(255 200 0 / 30%)" },
  ".cm-searchMatch-selected": { background: "rgb(255 130 0 / 50%)" },
});
