"""Arb calls the integrand, and cannot pass on an exception that arises as the call begins."""

import sys

import pytest
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.points.balls import Balls

from beltrami.errors import BeltramiError
from beltrami.runtime.precision import working_precision


class Interrupt(BaseException):
    pass


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("call", [1, 2, 5, 9, 14, 20])
def test_an_interrupted_integral_has_no_value(call):
    integral = Parser({}).expression("Integral(exp(3*I*t)/exp(I*t)^2, (t, 0, 2*pi))")
    calls = iter(range(1, 10**6))

    def interrupt(frame, event, _):
        if frame.f_code.co_name == "guarded" and next(calls) == call:
            raise Interrupt

    before = sys.gettrace()
    sys.settrace(interrupt)
    try:
        with working_precision(100), pytest.raises((Interrupt, SystemError, BeltramiError)):
            Balls()(integral)
    finally:
        sys.settrace(before)
