"""Between rasters and files, PIL images or arrays. Pillow and OpenImageIO do the decoding and encoding."""
