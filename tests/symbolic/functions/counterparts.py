"""Each function of the table in mpmath, and a record's formulas evaluated with these alone."""

from functools import cache

import mpmath as mp
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import formula


def polygamma(n, z):
    """For other than whole orders, the function of Espinosa and Moll."""
    if mp.isint(n) and n.real >= 0:
        return mp.polygamma(int(n.real), z)
    return (mp.zeta(n + 1, z, 1) + (mp.euler + mp.psi(0, -n)) * mp.zeta(n + 1, z)) * mp.rgamma(-n)


def binomial(n, k):
    """A polynomial in n for whole k, which mpmath's is not at negative whole n."""
    if mp.isint(k):
        count = int(k.real)
        return mp.fprod((n - j) / (j + 1) for j in range(count)) if count >= 0 else mp.mpf(0)
    return mp.binomial(n, k)


def zeta(s, a):
    """For Re s < 0 a term 0^−s is 0, where mpmath sees a pole."""
    if s.real < 0 and mp.isint(a) and a <= 0:
        return mp.zeta(s) + mp.fsum(mp.mpf(k) ** -s for k in range(int(a), 0))
    return mp.zeta(s, a)


SAME_NAME = """exp log sqrt sin cos tan sinh cosh tanh cot coth sec csc sech csch asin acos atan
    asinh acosh atanh re im sign arg gamma factorial loggamma digamma beta erf erfc polylog
    legendre besselj besseli"""
MPMATH = {name: getattr(mp, name) for name in SAME_NAME.split()} | {
    "conjugate": mp.conj,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "polygamma": polygamma,
    "trigamma": lambda z: mp.polygamma(1, z),
    "binomial": binomial,
    "zeta": zeta,
    "besselk": lambda nu, z: mp.besselk(nu, z, zeroprec=400),
}
CONSTANTS = {"I": mp.j, "pi": mp.pi, "E": mp.e, "EulerGamma": mp.euler}


def call(name, *arguments):
    return _call(mp.mp.prec, name, *arguments)


@cache
def _call(_bits, name, *arguments):
    numbers = [x if x.imag else x.real for x in map(mp.mpmathify, arguments)]
    if name.startswith("hyper_"):
        p = int(name.split("_")[1])
        return mp.hyper(numbers[:p], numbers[p:-1], numbers[-1], zeroprec=400)
    return MPMATH[name](*numbers)


def evaluate(function, text, arguments):
    values = dict(zip(function.arguments, map(mp.mpmathify, arguments), strict=True))

    def walk(e):
        match e:
            case tree.Number(p, q):
                return mp.mpf(p) / q
            case tree.Constant(name):
                return +CONSTANTS[name]
            case tree.Symbol(name):
                return values[name]
            case tree.Add(terms):
                return mp.fsum(map(walk, terms))
            case tree.Mul(factors):
                return mp.fprod(map(walk, factors))
            case tree.Pow(base, exponent):
                return walk(base) ** walk(exponent)
        return call(e.name, *map(walk, e.arguments))

    return walk(formula(function.name, text).body)
