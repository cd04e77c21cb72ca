"""GLSL as text: buffers, uniforms, errors and Shadertoy exports. Nothing here needs a GPU or a widget."""

from .errors import CompileError
from .program import Program
from .text import is_source
from .uniforms import Uniform

__all__ = ["CompileError", "Program", "Uniform", "is_source"]
