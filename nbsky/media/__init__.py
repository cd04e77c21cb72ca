"""Things that change with time: videos, sounds, animations and sequences of skies. Nothing here needs a widget.

PyAV and Pillow decode them. Each is a `Reel`, which a page gets in parts, as it needs them.
"""
