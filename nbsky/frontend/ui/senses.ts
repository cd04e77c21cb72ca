// The buttons on a picture that turn its sound, the camera and the microphone on, and say that they are.

import type { Sense } from "../assets/senses";
import { div, element, iconButton, setIcon, span, update } from "../platform/dom";
import type { Painted } from "../runtime/painted";
import type { View } from "../runtime/view";
import type { Messages } from "./messages";

const SPEAKER = "M4 9.5h3.5L12 5v14l-4.5-4.5H4z";
const KINDS = {
  speaker: {
    name: "sound",
    on: `${SPEAKER}M16 9a4.5 4.5 0 0 1 0 6M18.5 6a8.5 8.5 0 0 1 0 12`,
    off: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  },
  webcam: { name: "camera", on: "M12 3a7 7 0 1 0 .01 0M12 8a2 2 0 1 0 .01 0M12 17v4M7 21h10" },
  microphone: { name: "microphone", on: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21" },
};

interface Subject extends Pick<Painted, "senses" | "waitingFor"> {
  readonly messages: Messages;
}

function senseButton({ senses, messages }: Subject, kind: keyof typeof KINDS, signal: AbortSignal) {
  const sense = senses[kind] as Sense<unknown>;
  const { name, on, off = on } = KINDS[kind] as { name: string; on: string; off?: string };
  const button = iconButton("", off, () => {});
  // A script's click must not start a camera.
  button.onclick = ({ isTrusted }) => (sense.value ? sense.turnOff() : isTrusted && void sense.turnOn());
  const show = () => {
    const isOn = Boolean(sense.value);
    const label = `Turn the ${name} ${isOn ? "off" : "on"}`;
    if (button.title !== label) {
      setIcon(button, label, isOn ? on : off);
      if (kind !== "speaker") button.append(isOn ? `${name[0].toUpperCase()}${name.slice(1)} is on` : label);
      else if (!isOn) button.append("Sound");
    }
    button.hidden = !sense.isWanted;
    button.classList.toggle("nbsky-live", isOn && kind !== "speaker");
    const text = `nbsky cannot turn the ${name} on: ${sense.error}`;
    messages.set(name, sense.isWanted && Boolean(sense.error) && [{ text, warning: true }]);
  };
  senses.changed.add(show, signal);
  show();
  return button;
}

/** They show whether or not the widget has controls. */
export function showSenses(subject: Subject, view: View) {
  const [bar, label] = [element("progress", { ariaLabel: "Progress" }), span("")];
  const waiting = div("nbsky-progress", label, bar);
  const follow = () => {
    const { now } = subject.waitingFor;
    update(waiting, "hidden", !now);
    if (now) [label.textContent, bar.value] = [now.text, now.share];
  };
  subject.waitingFor.changed.add(follow, view.signal);
  follow();
  const kinds = Object.keys(KINDS) as (keyof typeof KINDS)[];
  view.element.append(div("nbsky-senses", ...kinds.map((kind) => senseButton(subject, kind, view.signal)), waiting));
}
