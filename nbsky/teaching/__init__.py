"""Exercises that mark themselves, and the figures of the shader course."""

from nbsky.teaching.anatomy import SkyboxAnatomy
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.handin import hand_in
from nbsky.teaching.shadows import ShadowMap
from nbsky.teaching.stages import RevealStages

__all__ = ["Exercise", "RevealStages", "ShadowMap", "SkyboxAnatomy", "hand_in"]
