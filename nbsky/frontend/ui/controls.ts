// Every slider, checkbox, menu, colour picker and row of choices. A control holds no value: it reads and writes one.

import { div, element, span, update } from "../platform/dom";
import { clamp, decimalsOf, parseNumber, readout } from "../platform/numbers";

interface Slider {
  kind: "slider";
  min: number;
  max: number;
  step: number;
  /** What may be typed, where that is limited, and whether it must be whole. */
  low?: number | null;
  high?: number | null;
  whole?: boolean;
}

export type ControlSpec = { label: string; help?: string } & (
  Slider | { kind: "checkbox" | "color" } | { kind: "buttons" | "menu"; options: string[] }
);

export type Control = ControlSpec & { read(): unknown; write(value: unknown): void };

/** A control's inputs, and the function that makes them show its value. */
type Made = [inputs: HTMLElement[], refresh: () => void];

/** Make a range input show a value, with its track filled that far. */
export function setRange(input: HTMLInputElement, value: number) {
  update(input, "value", String(value));
  const share = (input.valueAsNumber - Number(input.min)) / (Number(input.max) - Number(input.min));
  input.style.setProperty("--filled", `${(100 * share).toFixed(1)}%`);
}

const valueBox = (label: string) =>
  element("input", { type: "text", className: "nbsky-value", ariaLabel: `${label} value`, spellcheck: false });

function slider({ label, min, max, step, low, high, whole, read, write }: Control & Slider): Made {
  const range = element("input", { type: "range", step: String(step), ariaLabel: label });
  const box = valueBox(label);
  let typing = false;
  const refresh = () => {
    const value = read() as number;
    // The track grows to hold a value beyond it, but does not shrink under the pointer.
    if (!range.matches(":active")) {
      const beyond = (distance: number) => Math.max(0, Math.ceil(distance / step - 1e-6)) * step;
      update(range, "min", (min - beyond(min - value)).toFixed(Math.max(decimalsOf(step), decimalsOf(min))));
      update(range, "max", String(Math.max(max, value)));
    }
    setRange(range, value);
    update(range, "ariaValueText", readout(value, step));
    if (!typing) update(box, "value", readout(value, step));
  };
  const choose = (value: number) => {
    if (Number.isFinite(value)) write(clamp(whole ? Math.round(value) : value, low ?? -Infinity, high ?? Infinity));
    refresh();
  };
  range.oninput = () => choose(Number(range.valueAsNumber.toPrecision(12)));
  box.onfocus = () => box.select();
  box.oninput = () => (typing = true);
  box.onchange = box.onblur = () => {
    const typed = typing ? parseNumber(box.value) : NaN;
    typing = false;
    choose(typed);
  };
  return [[range, box], refresh];
}

function checkbox({ label, read, write }: Control): Made {
  const input = element("input", { type: "checkbox", ariaLabel: label, onchange: () => write(input.checked) });
  return [[input], () => update(input, "checked", Boolean(read()))];
}

function color({ label, read, write }: Control): Made {
  const picker = element("input", { type: "color", ariaLabel: label, oninput: () => write(picker.value) });
  const box = valueBox(label);
  const refresh = () => {
    update(picker, "value", read() as string);
    if (!box.matches(":focus")) update(box, "value", read() as string);
  };
  box.onchange = () => {
    // A canvas gives any CSS colour back as #rrggbb, and ignores what is none.
    const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, { fillStyle: read() as string });
    context.fillStyle = box.value.trim();
    if (context.fillStyle.startsWith("#")) write(context.fillStyle);
    box.value = read() as string;
  };
  return [[picker, box], refresh];
}

function menu({ label, options, read, write }: Control & { options: string[] }): Made {
  const items = options.map((option) => element("option", {}, option));
  const select = element("select", { ariaLabel: label, onchange: () => write(select.value) }, ...items);
  return [[select], () => update(select, "value", read() as string)];
}

/** A row of buttons of which one is chosen. */
export class Choices {
  readonly element: HTMLElement;
  #shown = "";

  constructor(
    className: string,
    label: string,
    readonly onChoose: (value: string) => void,
  ) {
    this.element = element("div", { className, role: "group", ariaLabel: label });
  }

  show(choices: { value: string; text?: string; title?: string; className?: string }[], chosen: string) {
    if (JSON.stringify(choices) !== this.#shown) {
      this.#shown = JSON.stringify(choices);
      const make = ({ value, text = value, ...rest }: (typeof choices)[0]) =>
        element("button", { type: "button", value, onclick: () => this.onChoose(value), ...rest }, text);
      this.element.replaceChildren(...choices.map(make));
    }
    this.element.querySelectorAll("button").forEach((each) => update(each, "ariaPressed", `${each.value === chosen}`));
  }
}

function buttons({ label, options, read, write }: Control & { options: string[] }): Made {
  const choices = new Choices("nbsky-choices", label, write);
  const listed = options.map((value) => ({ value }));
  return [[choices.element], () => choices.show(listed, read() as string)];
}

function make(control: Control) {
  const kinds = { slider, checkbox, color, menu, buttons };
  const [inputs, refresh] = (kinds[control.kind] as (control: Control) => Made)(control);
  const name = span("nbsky-name", control.label);
  const row = control.kind === "checkbox" ? element("label", {}, ...inputs, name) : div("", name, ...inputs);
  Object.assign(row, { className: "nbsky-control", title: control.help || control.label });
  return { row, refresh };
}

/** The controls under a picture. Each keeps its elements, and so the focus, for as long as it is in the list. */
export class Panel {
  readonly element = div("nbsky-controls");
  #made = new Map<string, ReturnType<typeof make>>();

  constructor(readonly list: () => Control[]) {}

  refresh() {
    const before = this.#made;
    this.#made = new Map();
    for (const control of this.list()) {
      const key = JSON.stringify(control);
      this.#made.set(key, before.get(key) ?? make(control));
    }
    for (const [key, { row }] of before) if (!this.#made.has(key)) row.remove();
    [...this.#made.values()].forEach(({ row, refresh }, index) => {
      if (this.element.children[index] !== row) this.element.insertBefore(row, this.element.children[index] ?? null);
      refresh();
    });
  }
}
