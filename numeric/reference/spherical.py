"""The spherical function for m ≥ 3, by two routes.

One integrates over the sphere, by the recursion that the ledger checks. The other follows Opdam's
function G along y = I + t·diag(c) with Taylor series, and bounds every error. For m = 3 the result
is the smallest ball that holds both, so it is narrow only where they agree.
"""

import math
from functools import cache
from itertools import combinations, permutations

from flint import acb, acb_mat, arb, ctx, fmpq, fmpq_mat

from beltrami import errors
from beltrami.runtime.precision import working_precision

# Beyond these, the integral is left out, and the equation is refused.
MAX_NODES, MAX_PHASE = 300, 5000


def _shc(z: arb) -> arb:
    return acb(0, z).sinc().real


def by_integral(r: list[acb], x: list[arb], nodes: int) -> acb:
    """F_r at three log-eigenvalues, by Gauss's rule in the height and the midpoint rule around.

    The eigenvalues ν of diag(x) compressed to v's complement solve Σ vⱼ² ∏_{k≠j} (ν − xₖ) = 0.
    """
    half, total, mu = fmpq(1, 2), acb(0), r[0] - r[1]
    around = [arb.cos_pi_fmpq(fmpq(2 * k + 1, 4 * nodes)) ** 2 for k in range(nodes)]
    for k in range(nodes):
        height, weight = arb.legendre_p_root(2 * nodes, k, weight=True)
        for cos2 in around:
            v = height**2, (1 - height**2) * cos2, (1 - height**2) * (1 - cos2)
            removed = v[0] * x[0] + v[1] * x[1] + v[2] * x[2]
            middle = (x[0] + x[1] + x[2] - removed) / 2
            product = v[0] * x[1] * x[2] + v[1] * x[0] * x[2] + v[2] * x[0] * x[1]
            u = abs(middle**2 - product).mid().sqrt()
            between = math.prod(_shc((nu - z) / 2) for nu in (middle + u, middle - u) for z in x)
            legendre = acb((1 - u.cosh()) / 2).hypgeom_2f1(half - mu, half + mu, 1, abc=True)
            growth = (r[2] * removed + (r[0] + r[1]) * middle).exp()
            total += weight * growth * legendre * _shc(u) / arb(between).sqrt()
    return total / nodes


@cache
def _jumps(m: int) -> list[fmpq_mat]:
    """For each j, ½ Σ_{i<j} (1 − (ij)) on functions of the order of the eigenvalues."""
    orders = list(permutations(range(m)))
    jumps = [fmpq_mat(len(orders), len(orders)) for _ in range(m)]
    for w, order in enumerate(orders):
        for i, j in combinations(range(m), 2):
            other = tuple(order[j if k == i else i if k == j else k] for k in range(m))
            jumps[j][w, w] += fmpq(1, 2)
            jumps[j][w, orders.index(other)] -= fmpq(1, 2)
    return jumps


@cache
def _resolvent(m: int, n: int) -> fmpq_mat:
    total = sum(_jumps(m)[1:], _jumps(m)[0])
    return (total + n * total**0).inv()


def _taylor(g: acb_mat, kappa: list[acb], c: list[arb], t: arb, h: arb, terms: int) -> acb_mat:
    """G(t + h), from t G′ = Σⱼ (κⱼcⱼt − jumpⱼ) G/(1 + cⱼt), with the eigenvalues in each order."""
    m, orders = len(c), list(permutations(range(len(c))))
    size, zero = len(orders), 0 * g
    # The terms with the denominator 1 + cₖt are (drift·t − jump) G.
    drifts, jumps = ([acb_mat(size, size) for _ in c] for _ in range(2))
    for w, order in enumerate(orders):
        for j, k in enumerate(order):
            drifts[k][w, w] = kappa[j] * c[k] / (1 + c[k] * t)
            for v in range(size):
                jumps[k][w, v] = _jumps(m)[j][w, v] / (1 + c[k] * t)
    now, past = [d * t - j for d, j in zip(drifts, jumps, strict=True)], [d * h for d in drifts]
    ratios = [h * x / (1 + x * t) for x in c]
    term, before, quotients, total = g, zero, [zero] * m, g
    for n in range(terms):
        known = [a * before - q * x for a, q, x in zip(past, quotients, ratios, strict=True)]
        if n and t == 0:
            term = acb_mat(_resolvent(m, n)) * sum(known, zero)
        total += term if n else zero
        quotients = [q + a * term for q, a in zip(known, now, strict=True)]
        before = term
        if t != 0:
            term = (sum(quotients, zero) - term * n) * (h / (t * (n + 1)))
    return total


def by_equation(r: list[acb], a: list[arb]) -> acb:
    """F_r at rising eigenvalues, as the mean of G over their orders.

    A series is cut by Cauchy's bound, with G bounded on its disc by Gronwall's lemma. The jumps
    only average, so an error grows no faster than the largest Re Σ κⱼcⱼ/(1 + cⱼt).
    """
    m, size, mean = len(a), math.factorial(len(a)), sum(r) / len(r)
    kappa = [z - mean + fmpq(m - 1 - 2 * j, 4) for j, z in enumerate(r[::-1])]
    c = [arb(0), *(x / a[0] - 1 for x in a[1:])]
    speed, pairs = max(abs(z).upper() for z in kappa), m * (m - 1) // 2
    rates, widest = sorted(z.real.upper() for z in kappa), c[-1].upper() + arb(2) ** -ctx.prec
    if speed * widest.log1p() > MAX_PHASE:
        raise errors.refusal(
            "s", f"must have |s| log(condition number) below {MAX_PHASE} for m > 2"
        )
    g, error, t = acb_mat(size, 1, [1] * size), arb(0), arb(0)
    goal = ctx.prec * math.log(2) + pairs * float(widest.log1p()) / 2
    while t < 1:
        reach = min(arb(0.7), 20 / speed).mid()
        if t == 0:
            radius = (reach / widest).lower()
            bound = -(m * speed + pairs) * (-widest * radius).log1p()
        else:
            radius = min((0.85 * t).lower(), (reach * (t + 1 / widest)).lower())
            shrunk = ((1 + x * t) / (1 + x * (t - radius)) for x in c)
            bound = pairs * (t / (t - radius)).log() + speed * arb(math.prod(shrunk)).log()
        end = min(arb(float(t + radius * 0.4)), arb(1))
        ratio = (end - t) / radius
        terms = 2 + int((goal + float(bound)) / -float(ratio.log()))
        tail = max(abs(z).upper() for z in g.entries()) * bound.exp() * ratio**terms / (1 - ratio)
        with working_precision(ctx.prec + terms):
            g = _taylor(g, kappa, c, t, end - t, terms)
        error *= math.prod(
            ((1 + x * end) / (1 + x * t)) ** z for x, z in zip(c, rates, strict=True)
        )
        error += tail + max((z.real.rad() + z.imag.rad()).upper() for z in g.entries())
        g, t = g.mid(), end
    spread = arb(0, error.upper())
    return (sum(g.entries()) / size + acb(spread, spread)) * (mean * arb(math.prod(a)).log()).exp()


def spherical(r: list[acb], y: fmpq_mat, digits: int) -> acb:
    """h_s(y), with rⱼ = sⱼ + … + s_m + (m − 2j + 1)/4."""
    with working_precision(2 * ctx.prec + 200):
        roots = sorted(y.charpoly().complex_roots(), key=lambda root: root[0].real.mid())
        a = [root.real for root, count in roots for _ in range(count)]
    length = float((a[-1] / a[0]).log())
    # The waves cancel more on a longer path, and a second try would cost several times as much.
    with working_precision(bits := ctx.prec + int(min(length, 20))):
        value = by_equation(r, a)
        if len(a) == 3:
            waves = max(float(abs(p - q)) for p, q in combinations(r, 2))
            each_bit = 0.04 + 0.025 * length + 0.05 * length**0.5
            nodes = 2 + int((bits - 24) * each_bit + 0.45 * waves * length)
            if nodes <= MAX_NODES and digits <= 60:
                value = value.union(by_integral(r, [x.log() for x in a], nodes))
    return value
