// Text for the reader to copy: a report, or a file that the page may not be allowed to download.

import { button, div, element } from "../platform/dom";

export function copyBox(text: string, label: string) {
  const area = element("textarea", { value: text, readOnly: true, rows: 6, ariaLabel: label, spellcheck: false });
  const copy = button("Copy", () => {
    area.select();
    // Unlike navigator.clipboard, this works in a sandbox and on a page that is not served by https.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  return div("nbsky-copy-box", area, copy);
}
