// The uniforms that nbsky fills in. pipeline/inputs.ts gives them their values. See also nbsky/glsl/builtins.py.

/** Declared for the user, as on Shadertoy. */
export const SHADERTOY: Record<string, string> = {
  ...{ iTime: "float", iTimeDelta: "float", iFrame: "int", iFrameRate: "float", iDate: "vec4", iSampleRate: "float" },
  ...{ iResolution: "vec3", iMouse: "vec4", iChannelTime: "float", iChannelResolution: "vec3" },
};
export const PER_CHANNEL = ["iChannelTime", "iChannelResolution"];
/** Shadertoy's earlier names, declared only for code that uses them. */
export const RETIRED: Record<string, string> = { iGlobalTime: "float", iGlobalDelta: "float", iGlobalFrame: "int" };
/** Filled in when the user declares them, as in glslCanvas. */
export const CANVAS = ["u_time", "u_delta", "u_frame", "u_date", "u_resolution", "u_mouse"];
/** GLSL Sandbox's and twigl's, with their types. Filled in for code with a `main()`, unless a comment asks for a slider. */
export const SANDBOX = /^(float (time|frame|sound)|int frame|vec[23] resolution|vec2 (mouse|surfaceSize))$/;
/** Their sampler of the last frame. */
export const BACKBUFFER = /^back[bB]uffer0?$/;
/** What three.js gives a ShaderMaterial, and so a shader on a mesh. */
export const MESH: Record<string, string> = {
  ...{ modelMatrix: "mat4", viewMatrix: "mat4", modelViewMatrix: "mat4", projectionMatrix: "mat4" },
  ...{ normalMatrix: "mat3", cameraPosition: "vec3", isOrthographic: "bool" },
};
/** The attributes that a vertex shader has without declaring them. */
export const ATTRIBUTES = {
  position: "vec3",
  normal: "vec3",
  uv: "vec2",
  color: "vec3",
  tangent: "vec4",
  bitangent: "vec3",
};
/** Shadertoy's pass that draws a cube map, and the size of a face. */
export const [CUBE, CUBE_SIDE] = ["Cube A", 1024];
/** Its pass that makes sound, and the samples in each row of the picture that this is drawn as. */
export const [SOUND, SOUND_ROW] = ["sound", 512];
export const CHANNELS = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/** The start of every name that nbsky adds. Error messages leave it out. */
export const PREFIX = "nbsky_";

/** The uniform that reads the pass which one of glslCanvas's or glslViewer's macros selects. */
export const bufferSampler = (macro: string) =>
  macro.replace("DOUBLE_BUFFER_", "u_doubleBuffer").replace("BUFFER_", "u_buffer");
