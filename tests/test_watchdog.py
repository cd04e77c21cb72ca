import math

import pytest

from nbsky.output.errors import OverworkedError, StarvedError
from nbsky.output.watchdog import Reading, Watchdog


def gives_up(cores, in_software=True, finishes=False, limit=math.inf, tick=0.5):
    """The error, and after how many seconds, for a browser that gets this share of a core."""
    watchdog = Watchdog(Reading(0, 0, 0), in_software, 30, limit)
    for count in range(1, 5000):
        try:
            watchdog.check(Reading(count * tick, count * tick * cores, count * finishes))
        except (OverworkedError, StarvedError) as error:
            return type(error), pytest.approx(count * tick, rel=0.02)
    return None


def test_only_the_seconds_in_which_the_browser_ran_count():
    assert gives_up(1) == gives_up(16) == (OverworkedError, 30.5)
    assert gives_up(0.1) == (OverworkedError, 300)
    assert gives_up(0.001) == (StarvedError, 600)


def test_work_that_gets_on_is_stopped_only_by_its_limit():
    assert gives_up(1, finishes=True) is None
    assert gives_up(0.25, finishes=True, limit=120) == (OverworkedError, 480)


def test_a_real_gpu_goes_by_the_clock_but_not_by_a_night_asleep():
    assert gives_up(0, in_software=False) == (OverworkedError, 30.5)
    assert gives_up(0, in_software=False, tick=3600) == (OverworkedError, 31 * 3600)
