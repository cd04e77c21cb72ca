"""Exercises that mark themselves, and the figures of the shader course."""

from nbsky.teaching.anatomy import SkyboxAnatomy
from nbsky.teaching.comparison import SideBySide
from nbsky.teaching.course.lights import lit_by
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.handin import hand_in
from nbsky.teaching.pottery import vase
from nbsky.teaching.shadows import ShadowMap
from nbsky.teaching.stages import RevealStages

__all__ = ["Exercise", "RevealStages", "ShadowMap", "SideBySide", "SkyboxAnatomy", "hand_in", "lit_by", "vase"]
