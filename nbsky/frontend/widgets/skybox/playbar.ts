// The row under a skybox that has frames: play, step and scrub, and for skies a strip of their thumbnails.

import type { Reel } from "../../assets/reel";
import { PRIORITY } from "../../assets/requests";
import { div, element, iconButton, setIcon, span, TRANSPORT, update } from "../../platform/dom";
import type { View } from "../../runtime/view";
import { setRange } from "../../ui/controls";
import type { Skybox } from "./skybox";

const BACK = "M18 5.5v13l-9-6.5zM5 5v14";
const STEP_KEYS: Record<string, number | undefined> = { ",": -1, "[": -1, PageUp: -1, ".": 1, "]": 1, PageDown: 1 };
const ARROWS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };
/** The strip holds this many frames round the present one. */
const LISTED = 60;
/** Milliseconds between moves of the scrubber while it plays. Repainting it can cost as much as the picture. */
const REST = 250;

const clock = (seconds: number, digits: number) => {
  const tenths = Math.floor(seconds * 10 ** digits + 1e-6) / 10 ** digits;
  return `${Math.floor(tenths / 60)}:${(tenths % 60).toFixed(digits).padStart(digits ? 3 + digits : 2, "0")}`;
};

class Strip {
  readonly element = element("div", { className: "nbsky-strip", role: "group", ariaLabel: "Skies" });
  #listed?: { reel: Reel; first: number; stop: AbortController };
  #current?: Element;

  constructor(
    readonly choose: (index: number) => void,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.#listed?.stop.abort());
  }

  show(reel: Reel, index: number, faults: Map<number, string>) {
    const { length } = reel.info;
    const old = this.#listed;
    const isListed = (at: number) => old && at >= old.first && at < old.first + LISTED;
    if (old?.reel !== reel || !isListed(Math.max(0, index - 3)) || !isListed(Math.min(length - 1, index + 3))) {
      this.#list(reel, Math.max(0, Math.min(index - LISTED / 2, length - LISTED)));
    }
    const buttons = [...this.element.children] as HTMLButtonElement[];
    buttons.forEach((button, at) =>
      update(button, "disabled", button.disabled || faults.has(this.#listed!.first + at)),
    );
    const current = buttons[index - this.#listed!.first];
    if (!current || current === this.#current) return;
    const hadFocus = this.element.matches(":focus-within");
    for (const button of buttons)
      Object.assign(button, { ariaPressed: String(button === current), tabIndex: button === current ? 0 : -1 });
    this.#current = current;
    if (hadFocus) current.focus({ preventScroll: true });
    // Not scrollIntoView, which would scroll the notebook too.
    const { scrollLeft, clientWidth } = this.element;
    const [from, to] = [current.offsetLeft - current.offsetWidth / 2, current.offsetLeft + 1.5 * current.offsetWidth];
    this.element.scrollLeft = Math.min(Math.max(scrollLeft, to - clientWidth), from);
  }

  /** A thumbnail costs Python the opening of a sky, so it is asked for only while it is in sight. */
  #list(reel: Reel, first: number) {
    this.#listed?.stop.abort();
    const { signal } = (this.#listed = { reel, first, stop: new AbortController() }).stop;
    const loading = new Map<Element, AbortController>();
    const sight = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        loading.get(target)?.abort();
        if (!isIntersecting) continue;
        const { signal } = loading.set(target, new AbortController()).get(target)!;
        void this.#paint(reel, target as HTMLButtonElement, signal).then(
          () => signal.aborted || sight.unobserve(target),
        );
      }
    });
    signal.addEventListener("abort", () => {
      sight.disconnect();
      for (const each of loading.values()) each.abort();
    });
    const buttons = reel.names!.slice(first, first + LISTED).map((name, at) => {
      const parts = [element("canvas", { width: 192, height: 96 }), span("", name.replace(/^.*\/|\.\w{2,4}$/g, ""))];
      const onclick = () => this.choose(first + at);
      return element("button", { type: "button", title: name, value: String(first + at), onclick }, ...parts);
    });
    this.element.replaceChildren(...buttons);
    for (const button of buttons) sight.observe(button);
  }

  async #paint(reel: Reel, button: HTMLButtonElement, signal: AbortSignal) {
    const name = `thumbnail ${button.value}`;
    if (!reel.has(name) && !reel.canAsk) return;
    try {
      const { bytes } = await reel.part(name, PRIORITY.ahead, signal);
      const bitmap = await createImageBitmap(new Blob([bytes]));
      button.querySelector("canvas")!.getContext("2d")!.drawImage(bitmap, 0, 0);
      bitmap.close();
    } catch (error) {
      if (!signal.aborted) Object.assign(button, { disabled: true, title: (error as Error).message });
    }
  }
}

export function playbar(skybox: Skybox, view: View) {
  const { playhead, state, autoplay, senses } = skybox;
  const isPlaying = () => state.values.playing && !autoplay.held;
  let hasOfferedSound = false;
  const toggle = () => {
    const playing = !isPlaying();
    if (playing) autoplay.play();
    // Pressing Play is asking for the sound, until it has been turned off.
    if (playing && !hasOfferedSound) void senses.speaker.turnOn();
    hasOfferedSound ||= playing;
    state.set({ playing });
  };
  const pauseAnd = (act: () => void) => {
    state.set({ playing: false });
    act();
  };
  const step = (direction: number) => pauseAnd(() => playhead.step(direction));
  const play = iconButton("Play", TRANSPORT.play, toggle);
  const steps = [
    iconButton("Previous frame", BACK, () => step(-1)),
    iconButton("Next frame", TRANSPORT.step, () => step(1)),
  ];
  const scrubber = element("input", { type: "range", min: "0", step: "1", ariaLabel: "Frame" });
  scrubber.oninput = () => playhead.go(scrubber.valueAsNumber);
  const [place, name] = [span("nbsky-place"), span("nbsky-frame-name")];
  const strip = new Strip((index) => pauseAnd(() => playhead.go(index)), view.signal);
  const bar = div(
    "nbsky-playbar",
    div("nbsky-bar", div("nbsky-transport", play, ...steps, scrubber, place, name)),
    strip.element,
  );

  const show = () => {
    const { reel, index, faults } = playhead;
    update(bar, "hidden", !reel || !state.values.controls);
    if (!reel || bar.hidden) return;
    const { length, fps, renditions } = reel.info;
    setIcon(play, isPlaying() ? "Pause" : "Play", isPlaying() ? TRANSPORT.pause : TRANSPORT.play);
    update(scrubber, "max", String(length - 1));
    if (scrubber.valueAsNumber !== index || !scrubber.style.length) setRange(scrubber, index);
    const time = `${clock(reel.startOf(index), isPlaying() ? 0 : 2)} / ${clock(reel.duration, 0)}`;
    update(place, "textContent", renditions ? time : `${index + 1} of ${length}`);
    update(name, "textContent", reel.names?.[index] ?? (isPlaying() ? "" : `frame ${index}`));
    name.title = name.textContent;
    scrubber.ariaValueText = `${place.textContent} ${name.textContent}`;
    update(strip.element, "hidden", !reel.names);
    if (reel.names && !(fps && isPlaying())) strip.show(reel, index, faults);
  };
  let shownAt = 0;
  const follow = (endless?: boolean) => {
    if (endless && performance.now() < shownAt + REST) return;
    shownAt = performance.now();
    show();
  };
  state.changed.add((changes, sender, endless) => follow(endless), view.signal);
  for (const changes of [playhead.changed, autoplay.changed]) changes.add(show, view.signal);
  show();

  const onKey = (event: KeyboardEvent) => {
    const isOnPicture = event.target === view.canvas;
    if (!playhead.reel || event.ctrlKey || event.metaKey || event.altKey) return;
    const direction =
      STEP_KEYS[event.key] ?? (strip.element.contains(event.target as Node) ? ARROWS[event.key] : undefined);
    if (direction) step(direction);
    else if (event.key === " " && isOnPicture) toggle();
    else return;
    event.preventDefault();
    if (!isOnPicture) event.stopPropagation(); // An arrow would turn the camera too.
  };
  for (const target of [view.canvas, bar] as HTMLElement[])
    target.addEventListener("keydown", onKey, { signal: view.signal });
  return bar;
}
