/** A chain of timeouts is held to 4 ms each, for which the GPU would stand idle. Safari has no scheduler. */
const pause = (delay) =>
  globalThis.scheduler?.postTask(() => {}, { delay }) ?? new Promise((resolve) => setTimeout(resolve, delay));

/** Tells, without blocking, when the GPU has caught up. */
export class Fence {
  /** @param {WebGL2RenderingContext} gl The context. */
  constructor(gl) {
    this.gl = gl;
    this.sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  /** @returns {boolean} Whether the work is finished. WebGL updates this only between tasks. */
  get done() {
    const { gl } = this;
    if (this.sync && gl.getSyncParameter(this.sync, gl.SYNC_STATUS) !== gl.UNSIGNALED) this.dispose();
    return !this.sync;
  }

  /**
   * @param {number} [interval] Milliseconds between looks. They thin out in a long wait.
   * @returns {Promise<void>} Resolves when the work is finished.
   */
  async wait(interval = 1) {
    const began = performance.now();
    while (!this.done) await pause(Math.max(interval, Math.floor((performance.now() - began) / 32)));
  }

  /** Stop watching. */
  dispose() {
    this.gl.deleteSync(this.sync);
    this.sync = null;
  }
}
