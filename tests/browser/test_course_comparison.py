"""The end of lesson 14, on a page with no kernel."""

import numpy as np
import pytest

from nbsky.cli import main
from nbsky.teaching import course
from tests.browser.hosts import ROOT, until
from tests.browser.picture import Picture, difference
from tests.browser.test_site import answer


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--sealed"]], ids=["plain", "sealed"])
def test_the_students_vase_follows_their_code_and_three_js_camera(page_of, tmp_path, options):
    assert main(["site", str(ROOT / "notebooks/course/14-physically-based.ipynb"), str(tmp_path), *options]) == 0
    page = page_of(tmp_path / "14-physically-based.html")
    page.set_default_timeout(120_000)
    page.locator(".row").scroll_into_view_if_needed()
    yours, theirs = (Picture(page, within=page.locator(".row .widget").nth(index)) for index in (0, 1))

    def are_alike():
        page.locator(".row").scroll_into_view_if_needed()
        left, right = (each.pixels() for each in (yours, theirs))
        middle = left.shape[1] // 2
        belly = np.s_[130:220, middle - 60 : middle + 60]
        return difference(left[belly], right[belly]) < 8

    until(lambda: min(yours.pixels().max(), theirs.pixels().max()) > 200, timeout=120)
    assert not are_alike()
    answer(page, 2, course.exercise("14.3")["solution"], "passed")
    until(are_alike, timeout=120)
    before = yours.pixels()
    theirs.drag((0.2, 0.5), (0.8, 0.5))
    until(lambda: difference(yours.pixels(), before) > 4 and are_alike(), timeout=120)
