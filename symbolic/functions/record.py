"""All that is known of one function. Formulas are text in the language of claims."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from flint import acb, fmpq

# What a function gives where it is unable to enclose a value.
NO_BALL = acb("nan", "nan")


class Cut(NamedTuple):
    """The last argument z is on this cut where offset + slope·z is a real number ≤ 0.

    On it, the function takes its limit from the side where that number is above the axis.
    """

    offset: int
    slope: complex

    def distance(self, z: Any) -> Any:
        return self.offset + self.slope * z

    def formula(self, z: str) -> str:
        factor = {1: "+", -1: "-", 1j: "+ I*", -1j: "- I*"}.get(self.slope, f"+ {self.slope}*")
        return f"{self.offset} {factor}{z}" if self.offset else z


NEGATIVE, ABOVE_ONE, BELOW_MINUS_ONE = Cut(0, 1), Cut(1, -1), Cut(1, 1)


class Asymptotic(NamedTuple):
    """What a function is where `large` tends to infinity, with a phase of at most sector·π.

    `terms` takes a number of terms n, and the arguments as rationals or None. It gives a formula,
    and then formulas whose moduli add up to a bound on its error; or nothing, if it does not apply.
    """

    large: str
    sector: float
    terms: Callable[..., tuple[str, ...]]


class Law(NamedTuple):
    """An equal formula. One that is not `simpler` only changes the arguments.

    Some arguments must be `at` these values. Each of `positive` must have a real part > 0, each of
    `whole` must be an integer, and none of `off_cut` may be a negative number.
    """

    formula: str
    at: Mapping[str, str] = MappingProxyType({})
    positive: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()
    off_cut: tuple[str, ...] = ()
    simpler: bool = True


def exactly(formula: str, large: str = "", sector: float = 1) -> Asymptotic:
    """A formula with no error, which holds everywhere if nothing has to be large."""
    return Asymptotic(large, sector, lambda *_: (formula,))


def expanded(special: Callable[..., str | None], large: str = "") -> Asymptotic:
    """The simpler formula that some arguments give, such as a polynomial for a whole degree."""
    return Asymptotic(large, 1, lambda _, *known: (text,) if (text := special(*known)) else ())


def polynomial(p: Any, x: str) -> str:
    return " + ".join(f"({c})*{x}^{k}" for k, c in enumerate(p.coeffs())) or "0"


def _nowhere(*_: Any) -> Any:
    return None


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    arguments: tuple[str, ...]
    # Its enclosure in Arb, and its values on arrays of doubles, which may be NaN.
    ball: Callable[..., acb]
    array: Callable[..., Any] | None = None
    aliases: tuple[str, ...] = ()
    # The value of a last argument that is left out.
    default: int | None = None
    latex: str = ""
    # For each language of export that has it, a pattern for `str.format`.
    spellings: Mapping[str, str] = field(default_factory=dict)

    # Whether exact arguments are at a pole, or otherwise outside its domain.
    undefined: Callable[..., Any] = _nowhere
    # If any are listed, it is so only where one of these is 0, −1, −2, ….
    poles: tuple[str, ...] = ()
    # Where its first argument has one, if it is otherwise entire in that.
    simple_pole: int | None = None
    real_only: bool = False
    # Arb takes very long where one of these arguments has a larger modulus.
    reach: Mapping[str, float] = field(default_factory=dict)
    # Whether it has no zeros, and is positive at positive arguments.
    positive: bool = False
    # It is real and analytic at real arguments that make each of these formulas positive.
    smooth_where: tuple[str, ...] | None = None
    cuts: tuple[Cut, ...] = ()
    # Whether it also has a cut in another argument, on which it has no value.
    has_other_cut: bool = False
    # Whether these other arguments, such as a whole order, leave it with no cut.
    cutless: Callable[..., Any] = _nowhere
    # Where this formula is 0, a function that is not holomorphic has a kink or a jump.
    kink: str = ""
    # What it is where that formula is positive, and where it is negative.
    branches: tuple[str, ...] = ()
    # Whether it is so off its `cuts`. If not, and with no definition, it is taken at reals only.
    holomorphic: bool = True
    # Whether it has the cuts of its definition instead, which may lie in any argument. It then
    # does not count as holomorphic. With derivatives of its own, it stays an atom in the field.
    composite: bool = False

    # An equal formula in more basic functions. It and the derivatives need no further care where
    # each of `provided` has a real part > 0.
    definition: str = ""
    provided: tuple[str, ...] = ()
    # The definition also holds but for isolated values of this argument, and the function is
    # continuous in it while the others are fixed.
    continuous_in: str = ""
    derivatives: Mapping[str, str] = field(default_factory=dict)
    # f(z + 1) = factor·f(z) + term, as (factor, term), in the argument at the place `stepped`.
    recurrence: tuple[str, str] | None = None
    stepped: int = -1
    # Whether the recurrence holds at these other arguments.
    recurs: Callable[..., Any] = lambda *_: True
    # f(−z) in terms of f(z), in the last argument.
    reflection: str = ""
    # For a whole order n: f(n, z) in terms of f(−n, z), and of f(n, −z). Without the first, n ≥ 0.
    parities: tuple[str, ...] = ()
    # From arguments that are rationals or None: a rational value, or a simpler formula.
    rational: Callable[..., fmpq | None] = _nowhere
    special: Callable[..., str | None] = _nowhere
    # Values at particular last arguments.
    values: Mapping[str, str] = field(default_factory=dict)
    asymptotics: tuple[Asymptotic, ...] = ()
    # Its finite limits at −∞ and ∞, and the ends of its range on the real line. These are taken
    # unless it has limits.
    limits: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()

    # Laws that hold wherever their sides are defined. From arguments that are rationals or None:
    # f in terms of other functions, and f(z) by f(1 − z). From m and these: f(z) by f((z + k)/m).
    alternative: Callable[..., str | None] = _nowhere
    complement: Callable[..., str | None] = _nowhere
    multiplication: Any = None
    # f in terms of itself with its last argument but one lower by 1 and by 2.
    lowering: str = ""
    laws: tuple[Law, ...] = ()
    # "Sum" or "Product", and what that gives of f(z + k/N) over 0 ≤ k < N.
    spread: tuple[str, ...] = ()
    # f in terms of the hypergeometric function.
    series: str = ""

    @property
    def is_entire(self) -> bool:
        """Whether it is finite everywhere."""
        return self.undefined is _nowhere


def whole(x: Any) -> int | None:
    """The integer that a rational or a ball is exactly, if any."""
    if isinstance(x, acb):
        n = x.unique_fmpz() if x.is_exact() and x.abs_upper() < 1e300 else None
        return None if n is None else int(n)
    return int(x.p) if isinstance(x, fmpq) and x.q == 1 else None


def natural(x: Any, most: float = float("inf")) -> int | None:
    """The same, if it is from 0 to `most`."""
    n = whole(x)
    return n if n is not None and 0 <= n <= most else None


def at_gamma_pole(z: Any) -> bool:
    return natural(-z) is not None
