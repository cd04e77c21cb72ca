"""The shader canvas: its channels, uniforms and files."""
