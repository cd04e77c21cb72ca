"""The sun and the ambient light of a sky."""
