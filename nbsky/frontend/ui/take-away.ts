// The buttons that save a picture and record a clip, in the page alone.

import { canvasReadsBack, FALSE_READ_BACK } from "../gpu/read-back";
import { PAPER, photograph, type Subject } from "./photograph";
import type { View } from "../runtime/view";
import { download, element, iconButton, isSandboxed, setIcon } from "../platform/dom";

const ICONS = {
  picture: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 .01 0",
  record: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  stop: "M7 7h10v10H7z",
};
/** In the order that they are wanted. Browsers differ in which they can write. */
const FORMATS = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm", "video/mp4"];
/** A clip is held in memory until it ends, which it does by itself after this many milliseconds. */
const LONGEST = 300_000;
/** Pixels on the longer side, and bits a pixel a second. */
const [WIDEST, QUALITY] = [1920, 8];
/** A picture at rest draws nothing, yet its time belongs in the clip. Milliseconds between repeats of it. */
const REPEAT = 100;
/** Milliseconds within which a second press is the other half of a double click. */
const DOUBLE_CLICK = 500;

/** Record a view in real time until `stop` aborts, and offer the file. */
function record(subject: Subject, view: View, stop: AbortController) {
  const scale = Math.min(1, WIDEST / Math.max(view.canvas.width, view.canvas.height));
  const even = (side: number) => 2 * Math.ceil((side * scale) / 2); // H.264 has no odd sizes.
  const canvas = element("canvas", { width: even(view.canvas.width), height: even(view.canvas.height) });
  const copy = () => photograph(subject, view, canvas, PAPER);
  const mimeType = FORMATS.find((format) => MediaRecorder.isTypeSupported(format))!;
  const videoBitsPerSecond = canvas.width * canvas.height * QUALITY;
  const recorder = new MediaRecorder(copy().captureStream(), { mimeType, videoBitsPerSecond });
  recorder.ondataavailable = ({ data }) => {
    if (data.size) download(data, `nbsky.${mimeType.split(/[/;]/)[1]}`);
    else subject.messages.set("take away", [{ text: "The clip ended before its first frame.", warning: true }]);
  };
  recorder.onstop = () => stop.abort();
  recorder.start();

  const [repeat, limit] = [setInterval(copy, REPEAT), setTimeout(() => stop.abort(), LONGEST)];
  subject.drawn.add((drawn) => drawn === view && copy(), stop.signal);
  view.signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
  stop.signal.addEventListener("abort", () => {
    clearInterval(repeat);
    clearTimeout(limit);
    recorder.stop();
  });
}

/** Whether a file would hold the true picture. Whatever may stand in the way is said under the picture. */
function mayTakeAway({ messages }: Subject) {
  const isTrue = canvasReadsBack();
  const sandboxed = "This page is in a sandbox. If no file arrives, save the page itself and open it from your disk.";
  const text = isTrue ? isSandboxed() && sandboxed : `nbsky cannot save the picture: ${FALSE_READ_BACK}`;
  messages.set("take away", text && [{ text, warning: true }]);
  return isTrue;
}

export function takeAwayButtons(subject: Subject, view: View) {
  const picture = iconButton("Save a picture", ICONS.picture, () => {
    if (!mayTakeAway(subject)) return;
    const canvas = element("canvas", { width: view.canvas.width, height: view.canvas.height });
    photograph(subject, view, canvas).toBlob((file) => download(file!, "nbsky.png"));
  });
  let recording: AbortController | undefined;
  const show = (now?: AbortController) => {
    recording = now;
    setIcon(clip, now ? "Stop and save the clip" : "Record a clip", now ? ICONS.stop : ICONS.record);
    clip.classList.toggle("nbsky-recording", Boolean(now));
  };
  let pressedAt = -Infinity;
  const clip = iconButton("Record a clip", ICONS.record, () => {
    if (performance.now() < pressedAt + DOUBLE_CLICK) return;
    pressedAt = performance.now();
    if (recording) return recording.abort();
    if (!mayTakeAway(subject)) return;
    const stop = new AbortController();
    record(subject, view, stop);
    stop.signal.addEventListener("abort", () => show());
    show(stop);
  });
  return "MediaRecorder" in globalThis ? [picture, clip] : [picture];
}
