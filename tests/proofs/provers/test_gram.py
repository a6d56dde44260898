"""Random sums of squares are recognised, and the same with a negative value are not."""

from beltrami.proofs.provers.analysis.gram import is_a_sum_of_squares
from flint import fmpq, fmpq_mpoly_ctx
from hypothesis import given, settings
from hypothesis import strategies as st

X, Y = fmpq_mpoly_ctx.get(("t", 2), "lex").gens()
MONOMIALS = (X, Y, X * X, X * Y, Y * Y)
ROWS = st.lists(st.lists(st.integers(-3, 3), min_size=5, max_size=5), min_size=1, max_size=4)


def squares(rows):
    """Each is 0 at the origin."""
    return sum(sum(c * m for c, m in zip(row, MONOMIALS, strict=True)) ** 2 for row in rows)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(ROWS)
def test_squares_with_room_to_spare(rows):
    assert is_a_sum_of_squares(squares(rows) + sum(m * m for m in MONOMIALS) / 100)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(ROWS, st.integers(1, 30), st.integers(-2, 2))
def test_a_dip_below_zero_is_never_rounded_away(rows, digits, shift):
    p = squares(rows).compose(X - shift, Y + 1) - fmpq(1, 10**digits)
    assert not is_a_sum_of_squares(p)


def test_motzkins_polynomial_is_one_only_with_a_factor():
    motzkin = X**4 * Y**2 + X**2 * Y**4 - 3 * X**2 * Y**2 + 1
    assert not is_a_sum_of_squares(motzkin)
    assert is_a_sum_of_squares(motzkin * (X**2 + Y**2 + 1))
