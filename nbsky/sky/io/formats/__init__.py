"""From a file's bytes, a PIL image or an array to a raster. Pillow and OpenImageIO do the decoding."""
