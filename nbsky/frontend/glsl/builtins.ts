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
export const CHANNELS = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/** The start of every name that nbsky adds. Error messages leave it out. */
export const PREFIX = "nbsky_";

/** The uniform that reads the pass which one of glslCanvas's or glslViewer's macros selects. */
export const bufferSampler = (macro: string) =>
  macro.replace("DOUBLE_BUFFER_", "u_doubleBuffer").replace("BUFFER_", "u_buffer");
