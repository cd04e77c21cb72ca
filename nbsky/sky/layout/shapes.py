"""What a picture's width and height allow it to be."""

from .table import SHEETS


def fits(size: tuple[int, int], shape: tuple[int, int]) -> bool:
    """Whether a picture is, to within a few pixels, this many square cells across and down."""
    across, down = size[0] / shape[0], size[1] / shape[1]
    cell = min(across, down)
    return cell >= 1 and abs(across - down) <= max(0.01 * cell, min(4, 0.1 * cell))


def sheet_shape(size: tuple[int, int]) -> tuple[int, int] | None:
    return next((layout.shape for layout in SHEETS if fits(size, layout.shape)), None)


def is_two_to_one(size: tuple[int, int]) -> bool:
    # The widest common photo or video frame short of 2:1 is 1.9:1.
    return 1.93 < size[0] / size[1] <= 2 or fits(size, (2, 1))


def is_panorama_shaped(size: tuple[int, int]) -> bool:
    return size[0] > 2 * size[1] or is_two_to_one(size)
