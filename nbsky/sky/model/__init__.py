"""What a sky is made of: directions, colours, rasters and the atlas that places them."""
