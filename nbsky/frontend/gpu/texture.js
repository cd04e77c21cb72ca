// Textures, and targets to draw into them.

/** Each format's GL names: internal format, layout, component type. */
const FORMATS = {
  rgb8: ["RGB8", "RGB", "UNSIGNED_BYTE"],
  rgba8: ["RGBA8", "RGBA", "UNSIGNED_BYTE"],
  rgb16f: ["RGB16F", "RGB", "HALF_FLOAT"],
  rgba16f: ["RGBA16F", "RGBA", "HALF_FLOAT"],
  r8: ["R8", "RED", "UNSIGNED_BYTE"],
  r32f: ["R32F", "RED", "FLOAT"],
  rgba32f: ["RGBA32F", "RGBA", "FLOAT"],
};

/** A 2D or cube texture of fixed size, zero at first. Pass `sampled()` as a uniform's value. */
export class Texture {
  /**
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {import("../assets/decode.js").Decoded} decoded A picture.
   * @returns {Texture} A texture that holds it, without mipmaps.
   */
  static of(gpu, { width, height, format, pixels }) {
    return new Texture(gpu, width, height, { format, pixels });
  }

  /**
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {number} width In texels.
   * @param {number} height In texels.
   * @param {{format?: string, cube?: boolean, mipmaps?: boolean, pixels?: object}} [options] Call `mipmap()` to fill
   *   mipmaps. For `pixels`, see `of`.
   */
  constructor(gpu, width, height, { format = "rgba8", cube = false, mipmaps = false, pixels } = {}) {
    const { gl } = gpu;
    Object.assign(this, { gpu, width, height, format });
    this.kind = cube ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D;
    // Some phones cannot filter 32-bit floats, and would read black if asked to.
    this.filterable = gpu.floatFiltering || !format.endsWith("32f");
    this.levels = mipmaps && this.filterable ? Math.floor(Math.log2(Math.max(width, height))) + 1 : 1;
    this.handle = gl.createTexture();
    const [internal, layout, type] = this.#bind();
    // Chromium passes a new picture to the GPU in one go, where `upload` blocks the page until the GPU has taken it.
    if (pixels) gl.texImage2D(this.kind, 0, internal, width, height, 0, layout, type, pixels);
    else gl.texStorage2D(this.kind, this.levels, internal, width, height);
  }

  /** Get ready for an upload, whatever three.js has set, and give the format's three GL names. */
  #bind() {
    const { gl } = this.gpu;
    this.gpu.bindTexture(this);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    return FORMATS[this.format].map((name) => gl[name]);
  }

  /**
   * Fill the texture. The first row of `pixels` is at v = 0.
   * @param {ImageBitmap | ArrayBufferView} pixels Exactly its size; rows are not padded.
   * @param {number} [face] For a cube, 0 to 5 in GL order.
   * @returns {this} The texture.
   */
  upload(pixels, face) {
    const { gl } = this.gpu;
    const [, layout, type] = this.#bind();
    const where = face === undefined ? this.kind : gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.texSubImage2D(where, 0, 0, 0, this.width, this.height, layout, type, pixels);
    return this;
  }

  /** @returns {this} The texture. Its smaller levels will be made from level 0 when they are first sampled. */
  mipmap() {
    this.mipmapsDue = this.levels > 1;
    return this;
  }

  /**
   * @param {import("./gpu.js").Sampling} [sampling] By default clamped, with mipmaps if there are any.
   * @returns {object} A value for a sampler uniform.
   */
  sampled({ filter = this.levels > 1 ? "mipmap" : "linear", wrap = "clamp" } = {}) {
    if (this.mipmapsDue && filter === "mipmap") {
      this.gpu.bindTexture(this);
      this.gpu.gl.generateMipmap(this.kind);
      this.mipmapsDue = false;
    }
    return { texture: this, sampler: this.gpu.sampler({ filter: this.filterable ? filter : "nearest", wrap }) };
  }

  /** Free the GPU memory. */
  dispose() {
    this.gpu.gl.deleteTexture(this.handle);
  }
}

/** A surface that draws into one face and level of a texture. */
export class Attachment {
  /**
   * @param {Texture} texture It stays the caller's.
   * @param {{face?: number, level?: number}} [where] For a cube, the face is 0 to 5 in GL order.
   */
  constructor(texture, { face, level = 0 } = {}) {
    const { gpu } = texture;
    const { gl } = gpu;
    if (texture.format.endsWith("f") && !gpu.floatTargets) {
      throw new Error("this GPU cannot draw into float textures (EXT_color_buffer_float).");
    }
    Object.assign(this, { gpu, texture, framebuffer: gl.createFramebuffer() });
    this.width = Math.max(1, texture.width >> level);
    this.height = Math.max(1, texture.height >> level);
    gpu.bind(this);
    const where = face === undefined ? gl.TEXTURE_2D : gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, where, texture.handle, level);
  }

  /**
   * Read RGBA pixels, bottom row first. This blocks until the GPU is done: wait on a fence first if that may be long.
   * @param {import("./gpu.js").Rect} [rect] All of it unless given.
   * @returns {Uint8Array | Float32Array} Floats from a float target.
   */
  readPixels({ x = 0, y = 0, width, height } = this) {
    const { gl } = this.gpu;
    const float = this.texture.format.endsWith("f");
    const pixels = new (float ? Float32Array : Uint8Array)(width * height * 4);
    this.gpu.bind(this);
    gl.readPixels(x, y, width, height, gl.RGBA, float ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  /** Free the framebuffer. */
  dispose() {
    this.gpu.gl.deleteFramebuffer(this.framebuffer);
  }
}

/**
 * Keep a surface for as long as its size is right.
 * @template {{width: number, height: number, dispose: () => void}} T
 * @param {T | null | undefined} old What there is. It is disposed of if it has another size.
 * @param {{width: number, height: number}} size What is needed.
 * @param {(width: number, height: number) => T} make Makes a new one.
 * @returns {T} The old one or a new one.
 */
export function resized(old, { width, height }, make) {
  if (old?.width === width && old.height === height) return old;
  old?.dispose();
  return make(width, height);
}

/** A surface with a 2D texture of its own. */
export class Target extends Attachment {
  /**
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   * @param {{format?: string, mipmaps?: boolean}} [options] As for a Texture.
   */
  constructor(gpu, width, height, options) {
    super(new Texture(gpu, width, height, options));
  }

  /** Free the framebuffer and its texture. */
  dispose() {
    super.dispose();
    this.texture.dispose();
  }
}
