"""The light of a sky: its sun, its ambient light, and what rough and matte surfaces reflect of it."""
