// A GLSL editor: a plain textarea, which brings undo, selection and IME, over a coloured copy of its text.
//
//   const editor = new Editor({ label: "Your shader", onChange: (text) => ... });
//   host.append(editor.element);  // Give it a height.
//   editor.text = source;         // Does not call onChange. Ignored while newer typing is waiting for it.
//   editor.mark(errors);          // Anything with a `line` and a `message`.
//   editor.goTo(line);

import { addStyle, element } from "../../stage/dom.js";
import css from "./editor.css";
import { highlight } from "./highlight.js";

const INDENT = "    ";
/** Milliseconds after the last key before `onChange`, so that half-typed words do not flash errors. */
const PAUSE = 300;

/** Line numbers, colours and marked errors. Its keys do not reach the notebook. */
export class Editor {
  element = element("div", "nbsky-code");
  #area = element("textarea");
  #lines = element("div", "nbsky-code-lines");
  /** Each coloured line's pieces as JSON, to redraw only those that change. */
  #drawn = [];
  #timer;
  #onChange;

  /** @param {{label: string, onChange: (text: string) => void}} options A name for screen readers, and a listener. */
  constructor({ label, onChange }) {
    addStyle(css);
    this.#onChange = onChange;
    const area = Object.assign(this.#area, { ariaLabel: label, spellcheck: false, wrap: "off", autocomplete: "off" });
    ["autocapitalize", "autocorrect"].forEach((name) => area.setAttribute(name, "off"));
    this.#lines.ariaHidden = "true";
    const sheet = element("div", "nbsky-code-sheet");
    sheet.append(this.#lines, area);
    this.element.append(sheet);
    // JupyterLab takes keys and the context menu before they get here, unless these are present.
    Object.assign(this.element.dataset, { lmSuppressShortcuts: "true", jpSuppressContextMenu: "true" });

    area.addEventListener("input", () => {
      this.#draw();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.flush(), PAUSE);
    });
    area.addEventListener("keydown", (event) => this.#onKey(event));
    area.addEventListener("blur", () => this.flush());
    // The box around it scrolls. If the textarea did too, its text would slide off the coloured copy.
    area.addEventListener("scroll", () => area.scrollTo(0, 0));
    // The notebook would move the focus to the cell, or paste cells.
    for (const type of ["mousedown", "copy", "cut", "paste"])
      area.addEventListener(type, (event) => event.stopPropagation());
    this.#draw();
  }

  /** @returns {string} The code. */
  get text() {
    return this.#area.value;
  }

  /** @param {string} text Other code. */
  set text(text) {
    const clean = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    if (this.#timer !== undefined || clean === this.text) return;
    this.#area.value = clean;
    this.#draw();
  }

  /** Call `onChange` now, if it is due. */
  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#onChange(this.text);
  }

  /** @param {{line: number, message: string}[]} errors The lines to mark, in place of those before. */
  mark(errors) {
    for (const line of this.#lines.querySelectorAll(".nbsky-code-wrong")) line.className = line.title = "";
    for (const { line, message } of errors.toReversed()) {
      Object.assign(this.#lines.children[line - 1] ?? {}, { className: "nbsky-code-wrong", title: message });
    }
  }

  /** @param {number} line Put the cursor at its end, and scroll to it. */
  goTo(line) {
    const end = this.text.split("\n").slice(0, line).join("\n").length;
    this.#area.setSelectionRange(end, end);
    this.#area.focus({ preventScroll: true });
    this.element.scrollTo(0, (this.#lines.children[line - 1]?.offsetTop ?? 0) - this.element.clientHeight / 2);
  }

  #draw() {
    const lines = highlight(this.text);
    const [old, keys] = [this.#drawn, lines.map((pieces) => JSON.stringify(pieces))];
    const shorter = Math.min(old.length, keys.length);
    let [before, after] = [0, 0];
    while (before < shorter && old[before] === keys[before]) before++;
    while (before + after < shorter && old.at(-1 - after) === keys.at(-1 - after)) after++;
    const rows = [...this.#lines.children];
    const fresh = new DocumentFragment();
    for (const pieces of lines.slice(before, lines.length - after)) {
      const row = fresh.appendChild(element("div"));
      for (const [kind, text] of pieces) row.append(kind ? element("span", `nbsky-code-${kind}`, text) : text);
    }
    rows.slice(before, rows.length - after).forEach((row) => row.remove());
    this.#lines.insertBefore(fresh, rows[rows.length - after] ?? null);
    this.element.style.setProperty("--nbsky-digits", Math.max(2, String(lines.length).length));
    this.#drawn = keys;
  }

  #onKey(event) {
    event.stopPropagation();
    if (event.isComposing) return;
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const lineSoFar = this.text.slice(0, start).split("\n").at(-1);
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Escape") {
      // Tab is taken, so this is the keyboard's way out.
      this.#area.blur();
      this.element.closest(".jp-Cell")?.focus({ preventScroll: true });
    } else if ((event.key === "Enter" && (command || event.shiftKey)) || (event.key === "s" && command)) {
      this.flush();
    } else if (event.key === "Enter") {
      this.#type(`\n${lineSoFar.match(/^[ \t]*/)[0]}${/\{\s*$/.test(lineSoFar) ? INDENT : ""}`);
    } else if (event.key === "}" && start === end && lineSoFar.endsWith(INDENT) && !lineSoFar.trim()) {
      this.#type("}", start - INDENT.length);
    } else if (event.key === "Tab" && event.shiftKey) {
      this.#editLines((text) => text.replace(/^( {1,4}|\t)/gm, ""));
    } else if (event.key === "Tab" && !command) {
      if (start === end) this.#type(INDENT.slice(lineSoFar.length % INDENT.length));
      else this.#editLines((text) => text.replace(/^(?=.)/gm, INDENT));
    } else if (event.key === "/" && command) {
      this.#editLines((text) =>
        /^[ \t]*(?!\/\/)\S/m.test(text)
          ? text.replace(/^[ \t]*(?=\S)/gm, "$&// ")
          : text.replace(/^([ \t]*)\/\/ ?/gm, "$1"),
      );
    } else {
      return;
    }
    event.preventDefault();
  }

  /** execCommand is deprecated, and still the only edit that the browser's undo knows about. */
  #type(text, start = this.#area.selectionStart, end = this.#area.selectionEnd) {
    this.#area.setSelectionRange(start, end);
    document.execCommand("insertText", false, text);
  }

  #editLines(edit) {
    const { selectionStart, selectionEnd, value } = this.#area;
    const start = selectionStart && value.lastIndexOf("\n", selectionStart - 1) + 1;
    const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
    const text = edit(value.slice(start, end));
    if (text === value.slice(start, end)) return;
    this.#type(text, start, end);
    const caret = Math.max(start, selectionEnd + text.length - (end - start));
    this.#area.setSelectionRange(...(selectionStart === selectionEnd ? [caret, caret] : [start, start + text.length]));
  }
}
