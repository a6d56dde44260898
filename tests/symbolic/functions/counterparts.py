"""Each function of the table in mpmath, and a record's formulas evaluated with these alone."""

from functools import cache
from itertools import pairwise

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


def rf(x, k):
    if mp.isint(k):
        count = int(k.real)
        return mp.fprod(x + j for j in range(count)) / mp.fprod(x + j for j in range(count, 0))
    return mp.gamma(x + k) * mp.rgamma(x)


def harmonic(z, m):
    if mp.isint(z) and z >= 0:
        return mp.fsum(mp.mpf(k) ** -m for k in range(1, int(z) + 1))
    return mp.harmonic(z) if m == 1 else mp.zeta(m) - zeta(m, z + 1)


def stieltjes(n, a):
    """By Euler and Maclaurin, since mpmath's integrates, and only right of the imaginary axis."""
    n, far = int(n), a + 40
    head = mp.fsum(mp.log(a + k) ** n / (a + k) for k in range(40))
    total = head - mp.log(far) ** (n + 1) / (n + 1) + mp.log(far) ** n / (2 * far)
    row = [0] * n + [1]  # the j-th derivative of logⁿx/x is this polynomial in log x, over xʲ⁺¹
    for j in range(1, 40):
        row = [(i + 1) * d - j * c for i, (c, d) in enumerate(pairwise([*row, 0]))]
        slope = mp.polyval(row[::-1], mp.log(far)) / far ** (j + 1)
        total -= mp.bernoulli(j + 1) / mp.factorial(j + 1) * slope if j % 2 else 0
    return total


def lowergamma(s, z):
    """mpmath's own does not end at some negative z."""
    return mp.gamma(s) - mp.gammainc(s, z) if z else mp.gamma(s) * z**s


def by_limit(function):
    """mpmath divides by zero at some parameters, in which these are polynomials."""

    @mp.extradps(60)
    def value(n, *rest):
        *parameters, z = rest
        near = function(n, *(a + mp.mpf(10) ** -40 for a in parameters), z, zeroprec=1000)
        return mp.chop(near, 1e-32)

    return value


def legenp(n, m, z):
    """At the ends, mpmath multiplies 0 by a pole."""
    is_zero = z * z == 1 and all(mp.isint(k) and k > 0 for k in (n + 1, m))
    return mp.mpf(0) if is_zero else mp.legenp(n, m, z, zeroprec=400)


def hyperu(a, b, z):
    if mp.isint(a) and a <= 0:
        return z**-a * mp.hyper([a, a - b + 1], [], -1 / z, zeroprec=400)
    return mp.hyperu(a, b, z, zeroprec=400)


def regularized(a, b, z):
    with mp.extradps(60):
        moved = [x + mp.mpf(10) ** -40 for x in b]
        return mp.hyper(a, moved, z, zeroprec=1000) * mp.fprod(map(mp.rgamma, moved))


SAME_NAME = """exp log sqrt sin cos tan sinh cosh tanh cot coth sec csc sech csch asin acos atan
    asinh acosh atanh re im sign arg gamma factorial loggamma digamma beta erf erfc polylog
    legendre besselj besseli floor frac sinc acot acoth asec acsc atan2 erfi erfinv expint hankel1
    hankel2 airyai airybi betainc"""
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
    "bessely": mp.bessely,
    "ceiling": mp.ceil,
    "Mod": lambda a, b: a % b,
    "Heaviside": lambda z: (mp.sign(z) + 1) / 2,
    "rf": rf,
    "ff": lambda x, k: rf(x - k + 1, k),
    "factorial2": mp.fac2,
    "harmonic": harmonic,
    "bernoulli": lambda n, z: mp.bernpoly(int(n), z) if n >= 0 else 0,
    "stieltjes": stieltjes,
    "lowergamma": lowergamma,
    "uppergamma": mp.gammainc,
    "betainc_regularized": lambda *x: mp.betainc(*x, regularized=True),
    "Ei": mp.ei,
    "Si": mp.si,
    "Ci": mp.ci,
    "airyaiprime": lambda z: mp.airyai(z, derivative=1),
    "airybiprime": lambda z: mp.airybi(z, derivative=1),
    "hyperu": hyperu,
    "elliptic_k": mp.ellipk,
    "elliptic_e": mp.ellipe,
    "LambertW": mp.lambertw,
    "hermite": lambda n, z: mp.hermite(n, z, zeroprec=400),
    "hermite_prob": lambda n, z: mp.hermite(n, z / mp.sqrt(2), zeroprec=400) / 2 ** (n / 2),
    "chebyshevt": lambda n, z: mp.chebyt(n, z, zeroprec=400),
    "chebyshevu": lambda n, z: mp.chebyu(n, z, zeroprec=400) if n != -1 else mp.mpf(0),
    "laguerre": lambda n, z: mp.hyp1f1(-n, 1, z, zeroprec=400),
    "assoc_laguerre": by_limit(mp.laguerre),
    "gegenbauer": by_limit(mp.gegenbauer),
    "jacobi": by_limit(mp.jacobi),
    "assoc_legendre": legenp,
    "legenq": lambda *x: mp.legenq(*x, zeroprec=400),
}
CONSTANTS = {"I": mp.j, "pi": mp.pi, "E": mp.e, "EulerGamma": mp.euler, "Catalan": mp.catalan}


def call(name, *arguments):
    return _call(mp.mp.prec, name, *arguments)


@cache
def _call(_bits, name, *arguments):
    numbers = [x if x.imag else x.real for x in map(mp.mpmathify, arguments)]
    if name.startswith("hyper_"):
        p = int(name.split("_")[-2])
        if "regularized" in name:
            return regularized(numbers[:p], numbers[p:-1], numbers[-1])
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
