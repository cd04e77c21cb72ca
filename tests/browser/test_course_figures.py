"""Each switch of the course's figures changes the pixels as its lesson says."""

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import difference, rest

PAPER = np.array([245, 244, 239])
BACKDROP = np.array([23, 26, 33])


def show(lab, figure):
    return lab.show(f"from nbsky.teaching import *\nw = {figure}\nw")


def seen(lab, then="", **traits):
    """The picture with these traits, which then go back to what they were."""
    lab.run(f"""
        _old = {{name: getattr(w, name) for name in {traits!r}}}
        for _name, _value in {traits!r}.items(): setattr(w, _name, _value)
        {then}
        _shot = w.capture()
        for _name, _value in _old.items(): setattr(w, _name, _value)
    """)
    return lab.captured("_shot").astype(int)


def matrices(picture):
    tables = picture.widget.locator(".nbsky-numbers table")
    cells = [table.locator("td").all_text_contents() for table in tables.all()]
    return [np.array([float(cell.replace("\N{MINUS SIGN}", "-")) for cell in each]).reshape(4, 4) for each in cells]


def test_the_reveals_switches(lab):
    picture = show(lab, "RevealStages(width=600, height=200, paused=True, halo=False, grain=0)")

    def drawn(*strokes, frames=0, **traits):
        commands = ["w.clear()", *(f"w.stroke({each})" for each in strokes), f"w.step({frames})"]
        pixels = seen(lab, "; ".join(commands), **traits)
        return pixels[:, :400], pixels[:, 400:, 0] / 255

    def painted(canvas):
        return np.abs(canvas - PAPER).max(axis=2) > 6

    line, dab = [(0.2, 0.5), (0.8, 0.5)], [(0.5, 0.5)]
    assert painted(drawn(line)[0])[100, 80:320].all()
    dots = painted(drawn(line, segments=False)[0])[100]
    assert dots[80] and dots[320] and not dots[110:290].any()

    assert not painted(drawn(line[:1], line[1:])[0])[100, 110:290].any()
    assert painted(drawn(line[:1], line[1:], snap=False)[0])[100, 80:320].all()

    for round_brush, stretch in ((True, 1), (False, 2)):
        spot = painted(drawn(dab, round_brush=round_brush)[0])
        assert spot[100].sum() / spot[:, 200].sum() == pytest.approx(stretch, abs=0.15)

    plain = drawn(dab)[0]
    darker = (plain - drawn(dab, halo=True)[0]).mean(axis=2)
    assert darker.min() >= 0 and darker.max() > 20
    assert darker[100, 200] < 2 and darker[100, 100] == 0

    masked, everywhere = (drawn(dab, grain=1, mask_grain=mask)[0] - plain for mask in (True, False))
    assert masked[:, :150].std() == 0 and masked[95:105, 195:205].std() > 8 and everywhere[:, :150].std() > 8

    assert drawn(dab, frames=150, frame_rate=20)[1].max() == 0
    assert drawn(dab, frames=170, float_trail=False)[1].max() == pytest.approx(25 / 255, abs=1.1 / 255)

    for rate, per_second, left in ((15, True, 0.98**60), (60, True, 0.98**60), (15, False, 0.98**15)):
        trail = drawn(dab, frames=rate, frame_rate=rate, per_second=per_second)[1]
        assert trail.max() == pytest.approx(left, abs=0.01)

    # It draws by itself, then follows a real pointer, and a real click works a switch.
    lab.run("w.clear(); w.paused = False")
    until(lambda: painted(picture.pixels()[:, :400]).any())
    picture.move(0.06, 0.92)
    until(lambda: painted(picture.pixels())[184, 36])
    picture.control("segments").locator("input").click()
    lab.wait("not w.segments")


@pytest.mark.slow
def test_the_skyboxs_switches(lab):
    picture = show(lab, "SkyboxAnatomy(width=600, height=200)")

    def view(**traits):
        return seen(lab, **traits)[:, 300:]

    def holes(pixels):
        return (np.abs(pixels - BACKDROP).max(axis=2) <= 1).mean()

    def towers(pixels):
        return (pixels[..., 0] > 2 * pixels[..., 1] + 20).sum()

    right = view()
    assert difference(view(method="one cube"), right) < 3
    assert holes(right) < 0.001 and holes(view(scale="near")) > 0.1 and holes(view(scale="far")) > 0.1
    assert towers(right) > 1000 and towers(view(depth_test=True)) < 10

    sky = view(pitch=60)
    assert difference(view(pitch=60, walk=4), sky) < 0.1
    assert difference(view(pitch=60, walk=4, follow_camera=False), view(pitch=60, follow_camera=False)) > 8
    assert holes(view(walk=18, follow_camera=False)) > 0.5

    # A sky that darkens smoothly downwards has no edge of its own, so any jump between rows is a seam.
    lab.run("w.sky = np.tile(np.arange(256, dtype='uint8')[::-1, None, None], (1, 512, 3))")
    lab.run("w.yaw, w.pitch, w.fov, w.texture_size, w.inset = 0, 45, 30, 32, False")
    cures = [{}, {"inset": True}, {"sampling": "clamp"}, {"method": "one cube"}]
    seam, *cured = (np.abs(np.diff(view(**cure)[:, 150, 0])).max() for cure in cures)
    assert seam > 30 and max(cured) < 5

    counts = {}
    for method, said in (("one cube", "1 draw call"), ("six quads", "6 draw calls")):
        picture.control("method").get_by_text(method).click()
        picture.widget.get_by_text(said).wait_for()
        rest(lab.page)
        before = lab.page.evaluate("probes.draws")
        lab.captured("w.capture()")
        rest(lab.page)
        counts[method] = lab.page.evaluate("probes.draws") - before
    # Five more in each of two panes, each time the picture is drawn: for the capture, and again for the screen.
    assert counts["six quads"] - counts["one cube"] == 5 * 2 * 2

    lab.run("w.yaw, w.pitch, w.fov, w.walk = 90, 0, 90, 2")
    until(lambda: matrices(picture)[2][1, 1] == 1 and matrices(picture)[0][2, 3] == 3)
    world, view_matrix, projection = matrices(picture)
    np.testing.assert_allclose(world, [[10.5, 0, 0, 0], [0, 10.5, 0, 1.6], [0, 0, 10.5, 3], [0, 0, 0, 1]])
    np.testing.assert_allclose(view_matrix @ [1, 1.6, 3, 1], [0, 0, -1, 1])
    for distance, depth in ((1, -1), (20, 1)):
        clip = projection @ [0, 0, -distance, 1]
        assert clip[2] / clip[3] == pytest.approx(depth, abs=0.01)

    picture.drag((0.8, 0.5), (0.7, 0.5))
    lab.wait("abs(w.yaw - 117) < 1")


def test_the_shadow_maps_switches(lab):
    picture = show(lab, "ShadowMap(width=700, height=300, map_size=192, bias=0.15)")
    lit = seen(lab, extent=0.5, bias=2)[:, :400]

    def shade(**traits):
        """How much darker each pixel of the scene is than without shadows. The light's yellow box is left out."""
        scene = seen(lab, **traits)[:, :400]
        floor = (np.ptp(lit, axis=2) < 30) & (lit.min(axis=2) > 150) & (scene[..., 2] >= scene[..., 0] - 30)
        return np.where(floor, (lit - scene).mean(axis=2), 0)

    def area(**traits):
        return (shade(**traits) > 50).sum()

    def penumbra(**traits):
        darkness = shade(**traits)
        return ((darkness > 10) & (darkness < 50)).sum()

    usual = area()
    assert usual > 1500
    assert area(bias=0) > 3 * usual
    assert area(bias=1) < 0.95 * usual
    assert area(extent=1.5) < 0.7 * usual
    assert area(map_size=32) > 1.15 * usual
    assert penumbra(soften=True) > 1.5 * penumbra()

    # From straight above, the floor is 7 units from a camera that sees from 1 to 13, and the ball's top is 5.2.
    depths = seen(lab, light_pitch=90, light_yaw=180)[:, 400:, 0] / 255
    assert depths[270, 30] == pytest.approx(6 / 12, abs=0.01)
    assert depths[203, 160] == pytest.approx(4.2 / 12, abs=0.01)
    assert depths[5, 5] == 1

    lab.run("w.light_pitch, w.extent = 90, 2")
    until(lambda: matrices(picture)[1][0, 0] == 0.5 and matrices(picture)[0][2, 1] == 1)
    view, projection = matrices(picture)
    assert view[2].tolist() == [0, 1, 0, -7] and projection[3].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("widget", ["RevealStages()", "SkyboxAnatomy()", "ShadowMap()", "Exercise.from_course('4.2')"])
def test_closing_frees_the_gpu(lab, widget):
    def live():
        return lab.page.evaluate("['Texture', 'Framebuffer', 'Renderbuffer'].map((kind) => probes.live[kind].size)")

    before = live()
    show(lab, widget)
    assert live() > before
    lab.run("w.close()")
    until(lambda: live() == before)
