"""The soft time limit: in any thread, nested, and never outside its block."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from beltrami.runtime.timer import at_most


def spin(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def finishes(limit, seconds):
    with at_most(limit), suppress(Exception):
        spin(seconds)
        return True
    return False


def test_a_block_is_left_only_when_its_time_is_up():
    assert not finishes(0.02, 10)
    assert not finishes(0, 10)
    assert finishes(math.inf, 0.01)


def test_each_thread_has_its_own_limit():
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(finishes, [0.02, 10], [10, 0.2])) == [False, True]


def test_errors_pass_through():
    with pytest.raises(KeyError), at_most(10):
        raise KeyError


def test_an_inner_limit_leaves_the_outer_block_running_and_limited():
    steps = []
    with at_most(0.5):
        steps.append(finishes(0.01, 10))
        spin(10)
        steps.append("too far")
    assert steps == [False]


@pytest.mark.parametrize("inner", [0.01, 0.1, 10])
def test_an_inner_limit_does_not_swallow_the_outer_one(inner):
    steps = []
    with at_most(0.05):
        with at_most(inner):
            time.sleep(0.2)  # both can run out during one call into C
            spin(10)
        steps.append("too far")
    assert steps == []


def test_time_that_runs_out_as_the_block_ends_raises_nothing_outside():
    outcomes = {finishes(0.002, k * 1e-4) for k in range(200)}
    base = 7
    with at_most(0.001):
        power = base**10**6  # it holds the GIL to the very end of the block
    spin(0.02)
    assert outcomes == {True, False}
    assert power > 0
