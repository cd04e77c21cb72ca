"""The skybox: its camera, objects, markers and tours."""
