import { Target } from "./texture.js";

/** A surface with depth and antialiasing. */
export class Multisampled {
  /**
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   */
  constructor(gpu, width, height) {
    const { gl } = gpu;
    Object.assign(this, {
      gpu,
      gl,
      width,
      height,
      framebuffer: gl.createFramebuffer(),
      resolved: new Target(gpu, width, height),
    });
    gpu.bind(this);
    const samples = Math.min(4, gl.getParameter(gl.MAX_SAMPLES));
    const attach = (format, attachment) => {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
      return buffer;
    };
    this.buffers = [attach(gl.RGBA8, gl.COLOR_ATTACHMENT0), attach(gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT)];
  }

  /** @param {import("./gpu.js").Surface} surface Gets the finished picture. */
  resolveInto(surface) {
    // In two steps: the screen's format differs, and SwiftShader skews a resolve into a cube's face.
    this.gpu.blit(this, this.resolved);
    this.gpu.blit(this.resolved, surface);
  }

  /** Free the GPU memory. */
  dispose() {
    this.gl.deleteFramebuffer(this.framebuffer);
    this.buffers.forEach((buffer) => this.gl.deleteRenderbuffer(buffer));
    this.resolved.dispose();
  }
}
