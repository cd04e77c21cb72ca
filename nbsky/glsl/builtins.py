"""The uniforms that nbsky fills in. `frontend/pipeline/inputs.ts` gives them their values."""

import re

#: Declared for the user, as on Shadertoy.
SHADERTOY = {
    "iResolution": "vec3",
    "iTime": "float",
    "iTimeDelta": "float",
    "iFrame": "int",
    "iFrameRate": "float",
    "iMouse": "vec4",
    "iDate": "vec4",
    "iSampleRate": "float",
    "iChannelTime": "float",
    "iChannelResolution": "vec3",
}
#: Shadertoy's earlier names, declared only for code that uses them.
RETIRED = {"iGlobalTime": "float", "iGlobalDelta": "float", "iGlobalFrame": "int"}
#: Filled in when the user declares them, as in glslCanvas.
CANVAS = ("u_time", "u_delta", "u_frame", "u_date", "u_resolution", "u_mouse")
#: GLSL Sandbox's and twigl's, with their types. Filled in for code with a `main()`, unless a comment asks for a slider.
SANDBOX = {
    "time": ("float",),
    "frame": ("float", "int"),
    "sound": ("float",),
    "resolution": ("vec2", "vec3"),
    "mouse": ("vec2",),
    "surfaceSize": ("vec2",),
}
#: Their sampler of the last frame.
BACKBUFFER = re.compile("back[bB]uffer0?")
#: What three.js gives a ShaderMaterial, and so a shader on a mesh.
MESH = (
    "modelMatrix",
    "viewMatrix",
    "modelViewMatrix",
    "projectionMatrix",
    "normalMatrix",
    "cameraPosition",
    "isOrthographic",
)
#: Shadertoy's pass that draws a cube map. It runs after the other buffers.
CUBE = "Cube A"
CHANNELS = ("iChannel0", "iChannel1", "iChannel2", "iChannel3")

#: A macro that selects one of glslCanvas's or glslViewer's buffer passes.
BUFFER_MACRO = re.compile(r"\b(DOUBLE_)?BUFFER_(\d+)\b")


def buffer_sampler(macro: str) -> str:
    """The uniform that reads the pass which `macro` selects."""
    return macro.replace("DOUBLE_BUFFER_", "u_doubleBuffer").replace("BUFFER_", "u_buffer")
