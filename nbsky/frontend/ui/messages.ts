// The one way that a widget says that something is wrong: a list under its picture.

import { type ShaderError, stageLabel } from "../glsl/errors";
import { Listeners } from "../platform/listeners";
import { button, div, element } from "../platform/dom";

export interface Message {
  text: string;
  warning?: boolean;
  /** Where the fault is, and a way to go there. */
  place?: { label: string; go?: () => void };
  code?: string;
  actions?: { label: string; run: () => void }[];
}

/** One slip often sets off dozens of errors, and only the first few help. */
const MAX_ERRORS = 3;

function row({ text, warning, place, code, actions = [] }: Message) {
  const made = div(warning ? "nbsky-message nbsky-warning" : "nbsky-message");
  if (place) made.append(element("b", {}, place.go ? button(place.label, place.go) : place.label), " ");
  made.append(text);
  for (const { label, run } of actions) made.append(" ", button(label, run));
  if (code) made.append(element("code", {}, code));
  return made;
}

export class Messages {
  #topics = new Map<string, Message[]>();
  #errors = new Map<string, ShaderError[]>();
  #changed = new Listeners();

  /** All the compile errors. */
  get errors() {
    return [...this.#errors.values()].flat();
  }

  /** The words of all that is more than a warning. */
  get faults() {
    return [...this.#topics.values()].flat().flatMap(({ text, warning }) => (warning ? [] : text));
  }

  /** Replace what is said on a topic. Leave the messages out to say nothing. */
  set(topic: string, said?: Message[] | string | false) {
    const messages = !said ? [] : typeof said === "string" ? [{ text: said }] : said;
    if (JSON.stringify(messages) === JSON.stringify(this.#topics.get(topic) ?? [])) return;
    this.#topics.set(topic, messages);
    this.#changed.call();
  }

  /** Show compile errors. `go` is called when the place of one is clicked. */
  setErrors(topic: string, errors: ShaderError[], go?: (error: ShaderError) => void) {
    this.#errors.set(topic, errors);
    // Later errors on a line are nearly always the first one's echoes.
    const placeOf = (error?: ShaderError) => `${error?.source} ${error?.line}`;
    const firsts = errors.filter((error, at) => placeOf(error) !== placeOf(errors[at - 1]));
    const messages: Message[] = firsts.slice(0, MAX_ERRORS).map((error) => ({
      place: { label: `${error.label ?? stageLabel(error.stage)}, line ${error.line}`, go: go && (() => go(error)) },
      text: error.message,
      code: error.text.trim(),
    }));
    if (firsts.length > MAX_ERRORS) messages.push({ text: `and ${firsts.length - MAX_ERRORS} more` });
    this.set(topic, messages);
  }

  /** An element that shows them until the signal aborts. It takes no room while there are none. */
  mount(signal: AbortSignal) {
    const list = element("div", { className: "nbsky-messages", role: "alert" });
    const show = () => list.replaceChildren(...[...this.#topics.values()].flat().map(row));
    this.#changed.add(show, signal);
    show();
    return list;
  }
}
