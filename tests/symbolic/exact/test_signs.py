"""What the field certifies as positive or not zero, from domains and assumptions."""

import pytest
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language.parser import Parser
from formulas import NAMES, WHERE, lines, read

SIGNS = {
    (1, True): """
        3; p; -q; 1 - r; 1 - u^2; 1 + x^2; 1 - Abs(a)^2; 1/x^2; 1/Abs(z); exp(x); n + 1; pi - 3
        Abs(1 - a*b)^2; 3 + a + conj(a) + v; Abs(p)^y; 1 + Abs(x)^y; Abs(exp(z))
        1/(1 + Abs(x)); (w - 1)*(3 - w); 1 - s*2; Abs(1 + I); p + x^2; 1/4 - Abs(d)^2; e - 2.718
    """,
    (1, False): """
        0; x^2; Abs(z); n; 1 - m; 1 + m; 2 - j; x^2 + y^2; Abs(a)^2; (1 - c)*(1 - conj(c)); Abs(x)^p
        Abs(1 + exp(I*x))^2; Abs(x)^-y; Abs(x)^(-1 - y); 1/(1 + Abs(x)^y); n + Abs(a)^2; sqrt(n)
        Abs(1 + m*a + a)^2; (w - 2)^2; Abs(1 + s/2)^2; Abs(sqrt(z)); Abs(1 + m)^2; Abs(log(p))
        Abs(z + I)^2; (1 - m)*p + n
    """,
    (-1, True): "-3; q; r - 1; q^3/p; -1 - x^2; v - 1; I^2*p; 1/q; a + conj(a) - 2; s - 1/2",
    (-1, False): "-x^2; j - 2; q*n; -Abs(z)^3",
    None: """
        x; x^3; r; -r - 1; v; m; z^2; a; I; 1 + a; 1 + x; 1 + x + x^2/5; 1 - Abs(c)^2; w - 2
        1 - Abs(z)^2; 1 + a + conj(a); 1 + 2*cos(x); exp(z); exp(I*x); 1 + s/2; j; j + 5; log(p)
        z^2*conj(z); z/conj(z); sqrt(x); gamma(x); 1 + log(u)^3; 1/5 - Abs(d)^2; 1 + a^2 + conj(a)^2
        3.1415926535897 - e; e - 2.7182818284591; pi - 3.141592653589794 + u/10^20; 2 - exp(u)
        1 + x*y; 1 + x^3; 2 + I*v; 2 + exp(I*x); u - v; 1 + a*conj(b) + b*conj(a)
        6.2831853071795 + f + conj(f); 9.8696044010892 - Abs(f)^2; 1.15 - Abs(c)^2; exp(x) - 1
        exp(z) + exp(conj(z)); 3.1415926535895 - pi; u - 1/2; 1 - n; 2 + exp(q*I + p)
    """,
}


@pytest.mark.parametrize(
    ("text", "sign"), [(f, sign) for sign, listed in SIGNS.items() for f in lines(listed)]
)
def test_sign(text, sign):
    setting = Setting(WHERE)
    assert setting.field.signs.of(setting.value(read(text))) == sign


@pytest.mark.parametrize(
    ("assumed", "text", "sign"),
    [
        ("x > y", "x - y", (1, True)),
        ("x < y", "x - y", (-1, True)),
        ("x >= y", "x - y", (1, False)),
        ("2*q*x <= 0", "x", (1, False)),
        ("n*x > 0", "x", (1, True)),
        ("n*x >= 0", "x", None),
        ("x*y > 0", "x", None),
        ("x*y > 0", "y", None),
        ("x != y", "x - y", None),
        ("z^2 > 0", "z", None),
        ("z^3 > 0", "z", None),
        ("Abs(x) < y", "y", (1, True)),
        ("Abs(x) <= y", "y + x", (1, False)),
        ("Abs(x) < y", "y - x", (1, True)),
        ("Abs(x) < y", "x", None),
        ("Abs(x) > y", "y", None),
        ("Abs(z) < y", "y^2 - Abs(z)^2", (1, True)),
        ("Abs(z + conj(z) + I*x) < y", "Abs(z + conj(z) + I*x)^2 - y^2", (-1, True)),
    ],
)
def test_what_an_assumption_teaches(assumed, text, sign):
    setting = Setting(WHERE, Parser(NAMES).relations(assumed))
    assert setting.field.signs.of(setting.value(read(text))) == sign


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("1/(z - 1) + 1/(a - 1) + 1/exp(z) + 1/I + 1/p + (z + 2)^2", {"1 - z"}),
        ("1/(1/z + 1/x)", {"z", "x", "x + z"}),
        ("log(x/(1 + c))", {"x", "c + 1"}),
        ("1/n + 1/(n + 1) + 1/(1 + m)", {"n", "m + 1"}),
    ],
)
def test_conditions(text, conditions):
    setting = Setting(WHERE)
    setting.value(read(text))
    assert set(map(str, setting.conditions())) == conditions


def test_a_sign_from_samples_is_listed():
    setting = Setting(WHERE, for_model=True)
    signs = setting.field.signs
    for text, seen in (("1 + x^2", (True, 0)), ("1 + x", (False, 0)), ("1 + x + x^2", (True, 1))):
        assert (signs.positive(setting.value(read(text))), len(signs.sampled)) == seen
