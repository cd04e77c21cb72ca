"""The table of layouts. Reading, writing and the docs' pictures all work from it."""

from __future__ import annotations

from typing import NamedTuple

from ..errors import SkyError
from ..model.cube import FACES

_LETTERS = "FRBLUD"
GL_NAMES = ("px", "nx", "py", "ny", "pz", "nz")
WORDS = FACES
QUAKE_NAMES = ("rt", "ft", "lf", "bk", "up", "dn")
NUMBERS = ("0", "1", "2", "3", "4", "5")
SHADERTOY_NAMES = ("", *NUMBERS[1:])  # the first file has no number


class Layout(NamedTuple):
    """One way to store a sky.

    `grid` draws it, with "/" between rows. F, R, B, L, U and D are the faces as seen from inside, and a
    digit counts the anticlockwise quarter turns that bring a stored tile to that form. "." is unused and
    P is a picture of another kind. With `names`, each cell is a file of its own.
    """

    name: str
    title: str
    grid: str
    names: tuple[str, ...] = ()
    suffix: str = ""  # of the only format that holds it; the file's header then says the layout
    on_edges: bool = False  # the outer pixels are centred on the cube's edges, not half a pixel inside

    @property
    def is_cube(self) -> bool:
        return "P" not in self.grid

    @property
    def shape(self) -> tuple[int, int]:
        """Columns and rows."""
        rows = self.grid.split("/")
        return len(rows[0].split()), len(rows)

    @property
    def places(self) -> list[tuple[int, int]]:
        """For front, right, back, left, up and down: the cell, counted in reading order, and its turns."""
        cells = self.grid.replace("/", " ").split()
        found = {cell[0]: (index, int(cell[1:] or 0)) for index, cell in enumerate(cells)}
        return [found[letter] for letter in _LETTERS]


# Among layouts of one shape, or with the same names, the first is the default.
LAYOUTS = {
    layout.name: layout
    for layout in [
        Layout("equirect", "Equirectangular panorama", "P"),
        Layout("photosphere", "Photo sphere, with GPano metadata", "P"),
        Layout("band", "Panorama wider than 2:1", "P"),
        Layout("cylinder", "Cylindrical panorama, such as a phone's sweep", "P"),
        Layout("stereo", "Stereo panorama, one for each eye", "P / P"),
        Layout("fisheye", "One fisheye disc, looking straight up", "P"),
        Layout("dual-fisheye", "Two fisheye discs, front then back", "P P"),
        Layout("faces", "Six files named by words", "F R B L U D", WORDS),
        Layout("unity", "Unity's six files", "F L B R U D", WORDS),
        Layout("psv", "Photo Sphere Viewer's six files", "F R B L U2 D2", WORDS),
        Layout("gl", "Six files named by OpenGL axes", "R L U D F B", GL_NAMES),
        Layout("quake", "Quake's and Source's six files", "F R B L U D", QUAKE_NAMES),
        Layout("numbered", "Six numbered files (Pannellum, Minecraft)", "F R B L U D", NUMBERS),
        Layout("numbered-gl", "Six files numbered in OpenGL order", "R L U D F B", NUMBERS),
        Layout("shadertoy", "Shadertoy's six files", "R L U D F B", SHADERTOY_NAMES),
        Layout("cross", "Horizontal cross", ". U . . / L F R B / . D . ."),
        Layout("cross-right", "Horizontal cross, pointing right", ". . U . / B L F R / . . D ."),
        Layout("tee", "T on its side", "U . . . / F R B L / D . . ."),
        Layout("vertical-cross", "Vertical cross (cmft, skylibs)", ". U . / L F R / . D . / . B2 ."),
        Layout("cinder-cross", "Vertical cross with an upright back", ". U . / L F R / . D . / . B ."),
        Layout("gl-strip", "OpenGL strip", "R L U D F B"),
        Layout("py360-strip", "py360convert's strip", "F R B L U D"),
        Layout("psv-strip", "Photo Sphere Viewer's strip", "L F R B U2 D2"),
        Layout("gl-column", "OpenGL strip, upright", "R / L / U / D / F / B"),
        Layout("optifine", "OptiFine's sheet", "D U B / L F R"),
        Layout("gl-grid", "OpenGL order in two rows", "R L U / D F B"),
        Layout("openexr", "OpenEXR cube map", "L / R / U2 / D2 / F / B", suffix=".exr", on_edges=True),
        Layout("dds", "DDS cube map", "R / L / U / D / F / B", suffix=".dds"),
        Layout("ktx2", "KTX2 cube map", "R / L / U / D / F / B", suffix=".ktx2"),
    ]
}
SHEETS = [layout for layout in LAYOUTS.values() if layout.is_cube and not layout.names and not layout.suffix]


def find_layout(name: str) -> Layout:
    """The layout with this name, in any letter case and with any separator."""
    key = "-".join(str(name).lower().replace("_", " ").split())
    key = {"equirectangular": "equirect", "cylindrical": "cylinder", "horizontal-cross": "cross"}.get(key, key)
    if key not in LAYOUTS:
        raise SkyError(f"There is no layout called {name!r}. Choose from {', '.join(LAYOUTS)}.")
    return LAYOUTS[key]
