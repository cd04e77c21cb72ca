// Holds back whatever would move by itself, for a reader who has asked for reduced motion, until they press Play.

import { Listeners } from "../platform/listeners";

export class Autoplay {
  /** Whether something is being held back just now, so that there should be a Play button. */
  waiting = false;
  readonly changed = new Listeners();

  constructor(public held: boolean) {}

  /** Whether something that `wants` to move by itself may do so. */
  permits(wants: boolean) {
    if (wants && this.held && !this.waiting) {
      this.waiting = true;
      this.changed.call();
    }
    return wants && !this.held;
  }

  /** How many of these seconds pass for whatever moves by itself. */
  passing(seconds: number) {
    return this.held ? 0 : seconds;
  }

  play() {
    this.held = this.waiting = false;
    this.changed.call();
  }
}
