// Under the picture: what is inspected, its legend, why it cannot be, and a pinned pixel's turns of a loop.

import { stageLabel } from "../../glsl/errors";
import { Choices } from "../../ui/controls";
import { button, div, element, span, update } from "../../platform/dom";
import { shapeOf } from "../code/types";
import type { Inspector } from "../inspector";
import { pixelAt } from "../painter";
import { MAX_TURNS } from "../pinned";
import { valueText } from "../scale";
import { Legend } from "./legend";

export class Panel {
  #expression = element("input", { ariaLabel: "Expression", placeholder: "expression", spellcheck: false });
  #line = element("input", { ariaLabel: "Line", type: "number", min: "1" });
  #when = span("");
  #type = element("code");
  #views = new Choices("nbsky-choices", "Show as", (view) =>
    this.inspector.change({ view: /\d/.test(view) ? Number(view) : view }),
  );
  #legend: Legend;
  #note = element("span", { role: "status" });
  #unpin = button("Unpin", () => this.inspector.change({ pin: undefined }));
  #turns = div("nbsky-turns");
  #shownTurns = "";

  constructor(
    readonly inspector: Inspector,
    readonly element: HTMLElement,
  ) {
    this.#legend = new Legend(inspector);
    const what = div("nbsky-watched", this.#expression, this.#when, this.#line, this.#type, this.#views.element);
    element.className = "nbsky-inspector";
    element.append(
      div("", what, this.#legend.element),
      div("nbsky-inspector-note", this.#note, this.#unpin),
      this.#turns,
    );
    this.#expression.onchange = this.#line.onchange = () => {
      const stage = inspector.watch.stage ?? inspector.openText;
      const line = Math.round(this.#line.valueAsNumber) || undefined;
      inspector.choose({
        expression: this.#expression.value.trim() || undefined,
        stage,
        line: line && Math.max(1, line),
      });
    };
  }

  show() {
    const { painter, watch, isOpen, subject } = this.inspector;
    update(this.element, "hidden", !isOpen);
    if (!isOpen) return;
    const { values, showing } = painter ?? {};
    const fill = (input: HTMLInputElement, text: string) => input.matches(":focus") || update(input, "value", text);
    fill(this.#expression, watch.expression ?? "");
    fill(this.#line, String(watch.line ?? ""));
    update(this.#line, "placeholder", String(values?.line ?? ""));
    const text = watch.stage && watch.stage !== subject.inspects.text ? `${stageLabel(watch.stage)} ` : "";
    update(this.#when, "textContent", `${values?.watching.inPlace ? "as used in" : "after"} ${text}line`);
    update(this.#type, "textContent", values?.watching.type ?? "");

    const { rows = 1, columns = 1 } = values?.shape ?? {};
    const names = columns > 1 ? ["[0]", "[1]", "[2]", "[3]"].slice(0, columns) : [..."xyzw".slice(0, rows)];
    const whole = [
      { value: "colors", text: "Colours" },
      { value: "arrows", text: "Arrows" },
    ];
    const chosen = columns > 1 ? showing?.column : showing?.kind === "scalar" ? showing.parts[0] : showing?.kind;
    this.#views.show(
      [...(columns > 1 ? [] : whole), ...names.map((text, at) => ({ value: String(at), text }))],
      String(chosen),
    );
    update(this.#views.element, "hidden", rows === 1);
    this.#legend.show();

    const refusal = painter?.refusal || painter?.pinRefusal;
    update(this.#note, "textContent", refusal || this.#advice());
    this.#note.classList.toggle("nbsky-refusal", Boolean(refusal));
    update(this.#unpin, "hidden", !watch.pin);
    this.#showTurns();
  }

  #advice() {
    const { painter, watch } = this.inspector;
    const { finite, nan, infinite } = painter?.survey ?? { finite: true };
    if (painter?.values && !finite && !nan && !infinite) return `No pixel gets to line ${painter.values.line}.`;
    if (watch.pin && painter) {
      const pixel = `(${pixelAt(watch.pin, painter.size).join(", ")})`;
      return painter.readings?.length === 0
        ? `This code sets nothing at pixel ${pixel}.`
        : `The values beside the code are those of pixel ${pixel}.`;
    }
    if (watch.expression) return "Point at the picture for exact values. Click a pixel to follow it through the code.";
    return "Click a variable in the code, or select an expression, to see its value at every pixel.";
  }

  /** The inspected line's variables, turn by turn. */
  #showTurns() {
    const { painter, subject } = this.inspector;
    const { values, pinned, readings = [] } = painter ?? {};
    const line =
      values && pinned?.home.name === values.home.name ? values.line - subject.firstLine(values.home.name) + 1 : 0;
    const looped = readings.filter((each) => each.line === line && each.turns.length);
    const rows = looped.map(({ name, type, turns }) => [
      name,
      ...turns.map((turn) => valueText(turn, shapeOf(type)!.scalar, 4)),
    ]);
    update(this.#turns, "hidden", !rows.length);
    if (this.#shownTurns === JSON.stringify(rows)) return;
    this.#shownTurns = JSON.stringify(rows);
    const count = Math.max(0, ...looped.map(({ turns }) => turns.length));
    const head = [
      count === MAX_TURNS ? `first ${count} turns` : "turn",
      ...Array.from({ length: count }, (_, at) => `${at + 1}`),
    ];
    const row = (cells: string[]) => element("tr", {}, ...cells.map((cell, at) => element(at ? "td" : "th", {}, cell)));
    const { scrollLeft } = this.#turns;
    this.#turns.replaceChildren(element("table", { ariaLabel: "The value at each turn" }, ...[head, ...rows].map(row)));
    this.#turns.scrollLeft = scrollLeft;
  }
}
