"""The recipes that compute something give known answers."""

from datetime import datetime
from pathlib import Path

import pytest

from docs.generator.examples import examples_in
from nbsky.teaching import notebooks


def first_example_of(recipe):
    """The names that it defines."""
    path = Path(__file__).parents[2] / "docs/recipes" / recipe
    with notebooks.running(path) as run_cell:
        assert not run_cell(notebooks.Cell("code", examples_in(path.read_text("utf-8"))[0].code, "0")).error
        return notebooks.namespace()


def test_the_sun_is_where_nrels_worked_example_has_it():
    """Reda and Andreas, Solar Position Algorithm for Solar Radiation Applications. It adds 0.016° of refraction."""
    sun = first_example_of("sun-path.md")["sun"]
    azimuth, height = sun(datetime.fromisoformat("2003-10-17T12:30:30-07:00"), 39.742476, -105.1786)
    assert (azimuth, 90 - height) == pytest.approx((194.34024, 50.11162), abs=0.03)


def test_a_healpix_source_at_positive_longitude_is_to_the_left(models):
    layer = first_example_of("healpix.md")["layer"]
    assert layer.sample(-40, 30) > 1.8
    assert layer.sample(40, 30) < 0.1
    assert layer.sample(-40, -30) < 0.1
