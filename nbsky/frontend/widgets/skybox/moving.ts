// Chooses between a skybox's tiles, which are of a sky at rest, and the flat picture of one that moves.

import type { Assets } from "../../assets/assets";
import { Frames } from "../../assets/frames";
import { asTexture } from "../../assets/picture";
import type { Reel } from "../../assets/reel";
import type { Frame } from "../../runtime/painter";
import { type FlatNote, type FlatSky, type Mapping, samplingOf } from "./flat";
import type { Skybox, SkyboxTraits } from "./skybox";

/** Milliseconds for which a flat sky shows, before Python is asked for its tiles. */
const REST = 400;

export class MovingSky {
  /** Set while a flat sky is to be drawn. */
  #read?: () => FlatSky | undefined;
  /** The last of a loop. It stays until its tiles have come, though Python has let go of it. */
  #looped?: string;
  #resting?: { key: string; timer: ReturnType<typeof setTimeout> };

  constructor(
    readonly assets: Assets,
    readonly skybox: Skybox,
  ) {}

  /** Read it as late as can be. */
  get flat() {
    return this.#read?.();
  }

  /** `hasTiles` says that the sky which the traits name has loaded in all its sharpness. */
  prepare(frame: Frame<SkyboxTraits>, hasTiles: boolean) {
    const { traits } = frame;
    const { playhead } = this.skybox;
    const wasFlat = Boolean(this.flat);
    const reel = traits._reel ? this.assets.reel(traits._reel) : undefined;
    this.#looped = traits._flat ?? (reel || hasTiles || !wasFlat ? undefined : this.#looped);
    this.#read = undefined;
    if (reel?.isReady) playhead.offer(reel, true);
    if (this.#looped) this.#prepareLooped(this.#looped, Boolean(traits._flat));
    else if (reel?.isReady && reel.info.renditions) this.#prepareVideo(reel, frame);
    else if (reel?.isReady) this.#prepareSequence(reel, frame, wasFlat, hasTiles);
  }

  #realise() {
    return asTexture<FlatNote>(this.assets.gpu, samplingOf);
  }

  #prepareLooped(id: string, isNewest: boolean) {
    const asset = this.assets.still(id, "flat", this.#realise());
    this.#read = () => asset.value && { ...asset.value, version: asset.value.texture.id };
    if (isNewest) this.#askForTiles(`${id} ${asset.version}`);
  }

  #prepareVideo(reel: Reel, frame: Frame<SkyboxTraits>) {
    const { playhead } = this.skybox;
    const [film, sound] = [this.assets.film(reel), this.assets.sound(reel, false)];
    const { time, isRunning } = playhead.placeIn(frame);
    for (const feed of [film, sound]) feed?.cue(time, isRunning && !playhead.isHeld);
    if (sound && !frame.time) sound.offset = time;
    if ("position" in film) playhead.follow(film);
    const note = { flat: reel.info.flat as Mapping, gain: 1, format: "video" };
    this.#read = () => film.picture && { ...film.picture, note, version: `${reel.id} ${film.version}` };
  }

  #prepareSequence(reel: Reel, frame: Frame<SkyboxTraits>, wasFlat: boolean, hasTiles: boolean) {
    const { playhead } = this.skybox;
    const { index, isRunning } = playhead.placeIn(frame);
    const frames = this.assets.own(`${reel.id} skies`, () => new Frames(reel, this.#realise(), true));
    const tilesFit = frame.traits._sky_frame === index && !isRunning;
    frames.show(index, isRunning, tilesFit);
    playhead.waitFor((next) => frames.isReady(next));
    playhead.noteFaults(frames.faults, true);
    const isCurrent = frames.shown?.index === index;
    if (tilesFit ? isCurrent && wasFlat && !hasTiles : isCurrent || wasFlat) {
      this.#read = () => frames.shown && { ...frames.shown.value, version: frames.shown.value.texture.id };
    }
    if (!tilesFit && !isRunning && isCurrent) this.#askForTiles(`${reel.id} ${index} ${frame.traits._sky_frame}`);
    else this.dispose();
  }

  #askForTiles(key: string) {
    const { model, state } = this.skybox;
    if (key === this.#resting?.key) return;
    this.dispose();
    this.#resting = { key, timer: setTimeout(() => model.send({ type: "rest", frame: state.values.frame }), REST) };
  }

  dispose() {
    clearTimeout(this.#resting?.timer);
    this.#resting = undefined;
  }
}
