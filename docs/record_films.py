"""Records the two films at the top of the README: `python docs/record_films.py`."""

from pathlib import Path

import numpy as np

import nbsky

IMAGES = Path(__file__).with_name("images")
FILM = {"seconds": 4, "fps": 15, "size": (400, 250), "overwrite": True}

along = np.linspace(0, 1, 90)
reveal = nbsky.Reveal(decay=0.984, brush_radius=0.2, grain=0)
reveal.stroke(np.column_stack([0.08 + 0.84 * along, 0.5 + 0.27 * np.sin(16 * along)]), duration=2.6)
reveal.record(IMAGES / "reveal.webp", **FILM)

box = nbsky.Skybox(yaw=-10, pitch=3, fov=65)
box.play([nbsky.Stop(35, 8, hold=0), nbsky.Stop(-10, 3, hold=0)])
box.record(IMAGES / "sky.webp", **FILM)
