"""GLSL as text: buffers, uniforms, errors and Shadertoy exports. Nothing here needs a GPU or a widget."""

from .errors import ShaderError
from .program import Program
from .text import is_source
from .uniforms import Uniform

__all__ = ["Program", "ShaderError", "Uniform", "is_source"]
