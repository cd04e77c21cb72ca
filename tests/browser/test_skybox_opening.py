"""The pictures that a skybox shows on the way to its last."""

import numpy as np
import pytest
from PIL import Image

from nbsky import Sky
from tests.browser.picture import READ, decode, difference, rest
from tests.sky.specimens import patchwork

SIZE = "width=320, height=200, controls=False"

#: Keeps every picture that reaches the page, with what it was drawn from.
RECORD = f"""() => {{
  const page = ImageBitmapRenderingContext.prototype;
  const [show, pictures] = [page.transferFromImageBitmap, []];
  page.transferFromImageBitmap = function (bitmap) {{
    show.call(this, bitmap);
    if (!bitmap) return;
    const gl = probes.drawing;
    const source = gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), "span") ? "panorama" : "cube";
    pictures.push(Promise.all([source, ({READ})(this.canvas)]));
  }};
  window.recorded = () => ((page.transferFromImageBitmap = show), Promise.all(pictures));
}}"""


def opening(lab, arguments):
    """Every picture that a new skybox draws from its "panorama", and every one from its "cube"."""
    lab.page.evaluate(RECORD)
    try:
        lab.show(f"w = nbsky.Skybox({arguments}, {SIZE}); w")
        lab.wait("w._holdings['sky'].full")
        rest(lab.page)
        lab.captured("w.capture()")
    finally:
        pictures = lab.page.evaluate("recorded()")
    return {name: [decode(read) for source, read in pictures if source == name] for name in ("panorama", "cube")}


def test_a_photograph_is_sharp_before_its_cube_is_whole(lab, tmp_path):
    stripes = np.zeros((2048, 4096, 3), "uint8")
    stripes[:, np.arange(4096) % 8 < 4] = 255
    Image.fromarray(stripes).save(tmp_path / "fine.jpg", quality=90)
    pictures = opening(lab, f"{str(tmp_path / 'fine.jpg')!r}, fov=8")
    expected = Sky.open(tmp_path / "fine.jpg").view(fov=8, size=(320, 200))
    assert difference(pictures["panorama"][-1], expected) < 2
    assert pictures["cube"][-1].std() > 0.9 * expected.std()


@pytest.mark.parametrize(
    "arguments",
    [
        "day, yaw=180, pitch=20, roll=15, fov=30",
        "day, yaw=170, pitch=-70, fov=130",
        "day, projection='fisheye', fov=300",
        "day, projection='planet', exposure=-1",
        "day[64:-64], yaw=-170, fov=120",
        "(day / 99.0) ** 2, exposure=-1, projection='equirect', fov=180",
    ],
)
def test_a_panorama_looks_the_same_before_and_after_its_cube(lab, arguments):
    lab.run("day = Sky.daylight().preview().equirect(512)")
    pictures = opening(lab, arguments)
    expected = lab.value("np.asarray(w.snapshot())")
    assert all(pictures.values())
    assert max(difference(pixels, expected) for each in pictures.values() for pixels in each) < 2.5


def test_fine_detail_is_averaged_before_there_are_mipmaps_even_at_the_seam(lab):
    lab.run("noise = np.random.default_rng(0).integers(0, 2, (512, 1024, 1), 'uint8').repeat(3, 2) * 255")
    middle = opening(lab, "noise, yaw=180, fov=120")["panorama"][-1][80:120, 140:180]
    assert middle.std() < 55, "one lookup a pixel gives about 85"
    assert middle.mean(axis=(0, 2)) == pytest.approx(128, abs=30)


def test_a_still_sky_is_drawn_once(lab):
    lab.run("faces = [np.full((8, 8, 3), 77, 'uint8')] * 6; earlier = nbsky.Skybox(faces)")
    rest(lab.page)
    before = lab.page.evaluate("probes.shown")
    lab.show(f"w = nbsky.Skybox(faces, {SIZE}); w").expect((77, 77, 77), 0)
    rest(lab.page)
    assert lab.page.evaluate("probes.shown") == before + 1


def test_a_bad_file_leaves_nothing_in_the_page_or_the_kernel(lab, tmp_path):
    lab.show(f"nbsky.Skybox(Sky.grid().preview(), {SIZE})")
    rest(lab.page)
    before = lab.resources()
    with pytest.raises(Exception, match="not found"):
        lab.run(f"nbsky.Skybox({str(tmp_path / 'absent.jpg')!r})")
    rest(lab.page)
    assert lab.resources() == before
    assert not lab.page.errors


#: Large JPEGs take short cuts that depend on how they were saved: each name's size and options.
JPEGS = {
    "420": ((2048, 1024), {"subsampling": "4:2:0"}),
    "422": ((2048, 1024), {"subsampling": "4:2:2"}),
    "444": ((2048, 1024), {"subsampling": "4:4:4"}),
    "progressive": ((2060, 1030), {"progressive": True}),
    "odd": ((2051, 1025), {}),
    "rgb": ((2048, 1024), {"keep_rgb": True, "subsampling": "4:4:4"}),
    "grey": ((2048, 1024), {}),
    "upside down": ((2048, 1024), {}),
    "stereo": ((2048, 1024), {}),
    "large": ((4096, 2048), {}),
    "large and odd": ((4101, 2050), {}),
}


@pytest.mark.parametrize("kind", JPEGS)
def test_a_large_jpeg_looks_as_python_reads_it_however_it_was_saved(lab, tmp_path, kind):
    size, options = JPEGS[kind]
    picture, exif = patchwork(*size), Image.Exif()
    if kind == "upside down":
        exif[0x0112] = 3
    if kind == "stereo":
        picture = Image.fromarray(np.concatenate([picture, picture]))
    picture.convert("L" if kind == "grey" else "RGB").save(tmp_path / "sky.jpg", quality=95, exif=exif, **options)
    sky = Sky.open(tmp_path / "sky.jpg")

    pictures = opening(lab, f"{str(tmp_path / 'sky.jpg')!r}, yaw=175, pitch=10, fov=70")
    expected = sky.view(175, 10, 70, (320, 200))
    for pixels in (pictures["panorama"][-1], pictures["cube"][-1]):
        assert difference(pixels, expected) < 4
        assert np.median(np.abs(pixels - expected)) == 0, "no colour is shifted"
    lab.run("w.fov = 10")
    assert difference(lab.captured("w.capture()"), sky.view(175, 10, 10, (320, 200))) < 1.5


@pytest.mark.parametrize(("width", "uploaded"), [(2048, [2048, 1024, 1024]), (4096, [2048])])
def test_a_plain_jpeg_goes_up_as_planes_or_is_never_decoded_whole(lab, tmp_path, width, uploaded):
    patchwork(width, width // 2).save(tmp_path / "sky.jpg")
    lab.page.evaluate("""() => {
      const [{ prototype }, create] = [WebGL2RenderingContext, createImageBitmap];
      const [upload, decoded, uploaded] = [prototype.texSubImage2D, [], []];
      prototype.texSubImage2D = function (...args) {
        uploaded.push(args[6].width ?? args[4]);
        upload.apply(this, args);
      };
      window.createImageBitmap = (source, ...rest) => (decoded.push(source.displayWidth), create(source, ...rest));
      window.noted = () => {
        [prototype.texSubImage2D, window.createImageBitmap] = [upload, create];
        return [decoded, uploaded];
      };
    }""")
    try:
        opening(lab, repr(str(tmp_path / "sky.jpg")))
    finally:
        decoded, widths = lab.page.evaluate("noted()")
    assert widths[-len(uploaded) :] == uploaded
    assert list(filter(None, decoded)) == [2048] * (width > 2048)
