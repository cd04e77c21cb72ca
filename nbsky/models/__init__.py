"""3D models as one checked GLB file each. Nothing here needs a browser or a widget."""
