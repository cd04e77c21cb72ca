// Draws small widgets whose pixels are known, and says what came out. teaching/checkup/answers.py has the widgets.

import { currentGpu, type Size } from "../gpu/gpu";
import type { Watch } from "../inspector/subject";
import type { PictureWidget } from "../widgets/base/picture-widget";
import { element } from "../platform/dom";
import { NO_PYTHON } from "../platform/host";
import { Copies } from "./copies";
import { type Description, openInPage } from "./page";
import { fromBase64 } from "../platform/bundles";

interface KnownAnswer {
  name: string;
  description: Description;
  /** What to look at: a time of a replay or one of its buffers, an expression, the screen, or some answers' marks. */
  time: number;
  buffer: string | null;
  watch?: Watch;
  onScreen?: boolean;
  marks?: [source: string, score: number][];
  /** Pixels from the top left, each with its first few channels. */
  samples: [x: number, y: number, values: number[]][];
  tolerance: number;
}

/** The result of one check. It has passed unless it has a `fault`. */
export interface Finding {
  name: string;
  fault?: string;
  /** The way out. */
  advice?: string;
}

const SIZE = { width: 64, height: 48 };
const WRONG_PIXELS =
  "Update the browser and the graphics driver, or try another browser. If it still fails, turn hardware " +
  "acceleration off in the browser's settings, which is slower but right, and send this report to nbsky's authors.";

/** `values` are rows of pixels, bottom row first unless `isUpright`. */
function compare({ samples, tolerance }: KnownAnswer, values: ArrayLike<number>, size: Size, isUpright = false) {
  const channels = values.length / (size.width * size.height);
  const wrong = samples.flatMap(([x, y, expected]) => {
    const start = channels * ((isUpright ? y : size.height - 1 - y) * size.width + x);
    const found = expected.map((_, channel) => values[start + channel]);
    const isRight = found.every((value, channel) => Math.abs(value - expected[channel]) <= tolerance);
    const listed = (numbers: number[]) => numbers.map((each) => Number(each.toPrecision(8))).join(", ");
    return isRight ? [] : `the one at ${x}, ${y} is (${listed(found)}) and should be (${listed(expected)})`;
  });
  if (wrong.length) throw new Error(`${wrong.length} of ${samples.length} pixels are wrong: ${wrong[0]}.`);
}

/** Show a widget as a page does, and read its canvas. That is how a frame gets to the screen. */
async function checkScreen(answer: KnownAnswer, bytes: Description["bytes"]) {
  const place = element("div", { style: "position: fixed; top: 0; left: 0; opacity: 0.01", inert: true });
  document.body.append(place);
  const widget = (await openInPage({ ...answer.description, bytes }, place)) as PictureWidget;
  try {
    const [view] = widget.views;
    while (!view.hasPicture && !widget.messages.faults.length) await new Promise((wake) => setTimeout(wake, 20));
    if (!view.hasPicture) throw new Error(widget.messages.faults[0]);
    const copy = element("canvas", SIZE).getContext("2d")!;
    copy.drawImage(view.canvas, 0, 0, SIZE.width, SIZE.height);
    compare(answer, copy.getImageData(0, 0, SIZE.width, SIZE.height).data, SIZE, true);
  } finally {
    widget.state.setLocally({ _closed: true });
    place.remove();
  }
}

async function checkCopy(answer: KnownAnswer, copies: Copies) {
  await copies.open(answer.description, SIZE, answer.buffer);
  if (answer.marks) {
    for (const [source, expected] of answer.marks) {
      const { score, feedback } = await copies.mark(source);
      if (score !== expected) throw new Error(`an answer worth ${expected} got ${score}. ${feedback}`);
    }
  } else if (answer.watch) {
    const read = await copies.inspect(answer.watch, answer.time);
    if ("refusal" in read) throw new Error(read.refusal);
    compare(answer, read.bytes, SIZE);
  } else {
    const { data } = await copies.pixelsAt(answer.time);
    const [fault] = copies.faults.faults;
    if (fault) throw new Error(fault);
    compare(answer, data, SIZE);
  }
}

/** What all the other checks need, each with a function that throws. Their errors say the way out themselves. */
const FOUNDATIONS: Record<string, () => unknown> = {
  WebGL2: () => currentGpu(),
  "Reading pixels back": () => currentGpu().checkReadBack(),
};

/** `file` is what `known_answers` in teaching/checkup/answers.py returns. */
export async function* checkComputer(file: Uint8Array): AsyncGenerator<Finding> {
  for (const [name, check] of Object.entries(FOUNDATIONS)) {
    try {
      check();
      yield { name };
    } catch (error) {
      return yield { name, fault: (error as Error).message, advice: "Nothing else can be checked until then." };
    }
  }
  const { answers, bytes } = JSON.parse(new TextDecoder().decode(file)) as {
    answers: KnownAnswer[];
    bytes: Description["bytes"];
  };
  const copies = new Copies({ bytes: async (id) => fromBase64(bytes[id]), request: NO_PYTHON });
  for (const answer of answers) {
    const { name } = answer;
    yield await (answer.onScreen ? checkScreen(answer, bytes) : checkCopy(answer, copies)).then(
      () => ({ name }),
      (error: Error) => ({ name, fault: error.message, advice: WRONG_PIXELS }),
    );
  }
  copies.close();
}

/** The name of what draws. */
export function rendererName() {
  try {
    return currentGpu().name;
  } catch {
    return "none";
  }
}
