"""The part of the sphere that a panorama covers."""

Span = tuple[float, float, float, float]  # yaw at the left and right, pitch at the top and bottom

FULL_SPAN: Span = (-180, 180, 90, -90)
