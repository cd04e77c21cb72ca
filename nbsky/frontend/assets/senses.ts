// One widget's speakers, camera and microphone. Each is off until the reader clicks: see ui/senses.ts.

import { element } from "../platform/dom";
import { Listeners } from "../platform/listeners";
import { rawTexture } from "./decode";
import { Feed } from "./feed";
import { RATE, SOUND_TEXTURE } from "./spectrum";
import { VideoPicture } from "./video-picture";

export class Sense<Value> {
  /** Set while it is on. */
  value?: Value;
  /** Why it would not start. */
  error = "";
  #users = 0;
  #on?: AbortController;

  /** `start` must stop all that it has started when its signal aborts, which may be before it returns. */
  constructor(
    readonly start: (signal: AbortSignal, onEnd: () => void) => Promise<Value>,
    readonly changed: Listeners,
  ) {}

  get isWanted() {
    return this.#users > 0;
  }

  /** Something has a use for it, until a signal aborts. With no use left, it goes off. */
  want(signal: AbortSignal) {
    this.#users++;
    this.changed.call();
    signal.addEventListener("abort", () => {
      if (!--this.#users) this.turnOff();
    });
  }

  /** Only for a click. */
  async turnOn() {
    if (this.#on || !this.isWanted) return;
    const { signal } = (this.#on = new AbortController());
    try {
      const value = await this.start(signal, () => signal.aborted || this.turnOff());
      if (!signal.aborted) [this.value, this.error] = [value, ""];
    } catch (error) {
      this.error = (error as Error).message;
      this.turnOff();
    }
    this.changed.call();
  }

  turnOff() {
    this.#on?.abort();
    this.#on = this.value = undefined;
    this.changed.call();
  }
}

function onAbort(signal: AbortSignal, stop: () => unknown) {
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop);
}

function audioContext(signal: AbortSignal, sampleRate?: number) {
  const context = new AudioContext({ sampleRate });
  onAbort(signal, () => context.close());
  return context;
}

const REFUSALS: Record<string, string | undefined> = {
  NotAllowedError: "the browser has not been allowed to use it. Look for its icon in the address bar.",
  NotFoundError: "this computer has none.",
  NotReadableError: "another program is using it.",
};

export class Senses {
  readonly changed = new Listeners();
  /** Whether the picture may show something of the reader's. Buffers remember, so it stays true. */
  hasBeenLive = false;
  readonly speaker = new Sense(async (signal) => audioContext(signal, RATE), this.changed);
  readonly webcam = new Sense(async (signal, onEnd) => {
    const srcObject = await this.#stream({ video: { width: 1280, height: 720 } }, signal, onEnd);
    const video = element("video", { srcObject, muted: true, playsInline: true });
    await video.play();
    return video;
  }, this.changed);
  readonly microphone = new Sense(async (signal, onEnd) => {
    const context = audioContext(signal); // Firefox joins a stream only to a context at the device's own rate.
    const audio = { echoCancellation: false, noiseSuppression: false }; // They would take music for noise.
    const mediaStream = await this.#stream({ audio }, signal, onEnd);
    return new MediaStreamAudioSourceNode(context, { mediaStream }).connect(new AnalyserNode(context)) as AnalyserNode;
  }, this.changed);

  async #stream(wanted: MediaStreamConstraints, signal: AbortSignal, onEnd: () => void) {
    if (!navigator.mediaDevices) throw new Error("a browser allows that only on https, or on this computer.");
    const stream = await navigator.mediaDevices.getUserMedia(wanted).catch((error: Error) => {
      throw new Error(REFUSALS[error.name] ?? error.message);
    });
    this.hasBeenLive = true;
    for (const track of stream.getTracks()) {
      track.onended = onEnd;
      onAbort(signal, () => track.stop());
    }
    return stream;
  }

  turnOff() {
    for (const sense of [this.speaker, this.webcam, this.microphone]) sense.turnOff();
  }
}

/** It has no picture while it is off, and stands still while the clock does. */
abstract class DeviceFeed<Value> extends Feed {
  settled = true;
  picture?: Feed["picture"];

  constructor(readonly sense: Sense<Value>) {
    super();
    sense.want(this.signal);
    const follow = () => {
      if (!sense.value) this.picture = undefined;
      this.version++;
      this.announce();
    };
    sense.changed.add(follow, this.signal);
  }

  /** Returns whether `picture` has changed. */
  protected abstract take(value: Value): boolean;

  cue(time: number, isRunning: boolean) {
    this.time = time;
    if (this.sense.value && (isRunning || !this.picture) && this.take(this.sense.value)) this.version++;
  }
}

export class WebcamFeed extends DeviceFeed<HTMLVideoElement> {
  #frames?: VideoPicture;
  #isFresh = false;

  protected take(video: HTMLVideoElement) {
    if (this.#frames?.video !== video) {
      this.#frames?.dispose();
      this.#frames = new VideoPicture(video, () => (this.#isFresh = true));
    }
    this.#frames.poll();
    const wasFresh = this.#isFresh;
    [this.picture, this.#isFresh] = [this.#frames.latest, false];
    return wasFresh;
  }

  dispose() {
    super.dispose();
    this.#frames?.dispose();
  }
}

export class MicrophoneFeed extends DeviceFeed<AnalyserNode> {
  #bytes = new Uint8Array(SOUND_TEXTURE.width * SOUND_TEXTURE.height).fill(128, SOUND_TEXTURE.width);
  #texture = rawTexture(this.#bytes, SOUND_TEXTURE, "r8");

  protected take(analyser: AnalyserNode) {
    analyser.getByteFrequencyData(this.#bytes.subarray(0, SOUND_TEXTURE.width));
    analyser.getByteTimeDomainData(this.#bytes.subarray(SOUND_TEXTURE.width));
    this.#texture.needsUpdate = true;
    this.picture = { texture: this.#texture, ...SOUND_TEXTURE };
    return true;
  }

  dispose() {
    super.dispose();
    this.#texture.dispose();
  }
}
