"""What a newcomer tries first, in any host."""

from tests.browser.hosts import until
from tests.browser.picture import difference


def drags_and_slides(sky):
    before = sky.pixels()
    assert before.std() > 10
    sky.drag((0.8, 0.5), (0.3, 0.5))
    until(lambda: difference(sky.pixels(), before) > 5 and sky.readout("yaw") > 40)
    before = sky.pixels()
    sky.slide("pitch", 0.9)
    until(lambda: difference(sky.pixels(), before) > 5)


def paints(reveal):
    reveal.expect((0xF5, 0xF4, 0xEF), 0)
    reveal.move(0.3, 0.5)
    reveal.move(0.7, 0.5)
    until(lambda: reveal.at(0.5, 0.5)[1] < 200)
