"""Skies that need no file: `daylight`, `nebula` and `grid`. Each draws the same scene at every size."""
