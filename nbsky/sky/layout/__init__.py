"""How pictures hold a sky: the table of layouts, and telling which one a picture has."""
