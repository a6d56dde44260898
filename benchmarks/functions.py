"""The fast layer beside the best other tool, on one thread: python benchmarks/functions.py SEED"""

import os

os.environ.update(dict.fromkeys(["NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))

import sys
import time
import tracemalloc
from importlib.util import find_spec

import numpy as np
from beltrami.proofs import CATALOGUE
from common import duration, gsl_conical, header, row, timed
from obvious import OBVIOUS
from scipy.spatial.transform import Rotation
from statsmodels.tsa.innovations.arma_innovations import arma_loglike
from sympy.combinatorics import IntegerPartition

from beltrami import numeric, symbolic

rng = np.random.default_rng(int(sys.argv[1]))


def errors(name, points, *results):
    """The worst error of each result, against the larger of the value and its amplitude."""
    entry = CATALOGUE[name]
    expected = [entry.expected(point) for point in points]
    sizes = [max(abs(x).max(), entry.amplitude(*p)) for x, p in zip(expected, points, strict=True)]
    gaps = ([abs(a - b).max() for a, b in zip(got, expected, strict=False)] for got in results)
    return [f"{np.max(np.divide(gap, sizes)):.0e}" for gap in gaps]


def compare(work, peer, goal, ours, theirs, worst):
    ratio = theirs / ours
    row(
        work, duration(ours), peer, duration(theirs), f"{ratio:,.{int(ratio < 30)}f}×", goal, *worst
    )


def conical():
    n = 10**6
    sets = {
        "A": (rng.uniform(0, 50, n), 1 + 10 ** rng.uniform(-8, 4, n)),
        "B": (rng.uniform(0, 10, n), np.cosh(rng.uniform(0, 3, n))),
    }
    for label, (t, x) in sets.items():
        grid = t[:1000, None], x[:1000]
        for shape, goal, pair in (("1e6 points", "2×", (t, x)), ("1,000 × 1,000", "10×", grid)):
            flat = [a.ravel() for a in np.broadcast_arrays(*pair)]
            times, results = timed(
                lambda a=pair: numeric.conical_p(*a), lambda a=flat: gsl_conical(*a), seconds=3
            )
            points = list(zip(*(a[::1001] for a in flat), strict=True))
            worst = errors("conical_p", points, *(a.ravel()[::1001] for a in results))
            compare(f"`conical_p`, set {label}, {shape}", "GSL", goal, *np.divide(times, n), worst)


def wishart():
    for m, goal in ((2, "2×"), (3, "2×"), (10, "1×")):
        scale = numeric.sample_wishart(m + 9, np.eye(m), rng)
        point = numeric.sample_wishart(m + 5, scale, rng, 10**5), m + 5, scale
        times, results = timed(
            lambda a=point: numeric.wishart_logpdf(*a),
            lambda a=point: OBVIOUS["wishart_logpdf"](*a),
        )
        worst = errors("wishart_logpdf", [(y, *point[1:]) for y in point[0][:200]], *results)
        compare(f"`wishart_logpdf`, m = {m}, 1e5", "NumPy", goal, *np.divide(times, 1e5), worst)


def likelihood():
    pairs = np.sqrt(rng.uniform(0, 0.9, (10**5, 2))) * np.exp(
        1j * rng.uniform(0, np.pi, (10**5, 2))
    )
    roots = np.concatenate([pairs, pairs.conj()], axis=1)
    z, ar = numeric.sample_ar(roots[0], 1000, rng).real, -np.poly(roots[0])[1:].real
    calls = (lambda: numeric.log_likelihood(roots[0], z), lambda: arma_loglike(z, ar))
    (one, theirs, many), (ours, real, batch) = timed(
        *calls, lambda: numeric.log_likelihood(roots, z)
    )
    one, theirs = np.minimum([one, theirs], timed(*calls)[0])
    # For real coefficients and data, the complex likelihood is twice the real one plus N log 2.
    worst = errors("log_likelihood", [(roots[0], z)], [ours], [2 * real + 1000 * np.log(2)])
    compare("`log_likelihood`, AR(4), N = 1,000, one call", "statsmodels", "2×", one, theirs, worst)
    worst[:1] = errors("log_likelihood", [(xi, z) for xi in roots[:30]], batch)
    compare("The same, 1e5 root vectors", "statsmodels", "100×", many / 1e5, theirs, worst)


def spherical():
    n, (z, w) = 2000, np.polynomial.legendre.leggauss(64)
    turns = Rotation.random(n, rng=rng).as_matrix()
    y = (
        turns
        * (100 ** rng.random((n, 1, 1))) ** np.insert(rng.random((n, 1, 1)), [0, 1], [0, 1], -1)
        @ turns.mT
    )
    s = [-0.5, -0.5, 0.5] + 1j * rng.uniform(-5, 5, (n, 3))
    circle = np.pi * np.arange(64) / 64
    angles = np.stack(np.meshgrid(2 * circle, np.arccos(z), circle, indexing="ij"), -1)
    k, weights = (
        Rotation.from_euler("ZYZ", angles.reshape(-1, 3)).as_matrix(),
        np.tile(np.repeat(w, 64), 64),
    )
    first, last = k[..., 0] ** 2, k[..., 2] ** 2

    def rule(s, y):
        a = np.linalg.eigvalsh(y)
        powers = np.exp(s[0] * np.log(first @ a) + s[1] * np.log(last @ (1 / a)))
        return powers @ weights / (2 * 64**2) * a.prod() ** (s[1] + s[2])

    points = list(zip(s[:10], y, strict=False))
    (ours, theirs), results = timed(
        lambda: numeric.spherical_function(s, y), lambda: [rule(*x) for x in points]
    )
    worst = errors("spherical_function", points, *results)
    compare(
        "`spherical_function`, m = 3, \\|Im s\\| < 5",
        "64³ rule",
        "100×",
        ours / n,
        theirs / 10,
        worst,
    )


def zonal():
    work = "Zonal polynomials of degree 15, m = 5"
    symbolic.zonal_coefficients([1], 1)
    start = time.perf_counter()
    ours = {kappa: symbolic.zonal_coefficients(kappa, 5) for kappa in symbolic.partitions(15, 5)}
    middle = time.perf_counter()
    if not find_spec("jackpy"):
        return row(work, duration(middle - start), "jackpolynomials is not installed", *[""] * 5)
    from jackpy.jack import ZonalPol

    theirs = {kappa: ZonalPol(5, IntegerPartition(list(kappa))).as_dict() for kappa in ours}
    times = middle - start, time.perf_counter() - middle
    pairs = ((c, theirs[k][(*x, 0, 0, 0, 0)[:5]]) for k in ours for x, c in ours[k].items())
    same = all(abs(a - b) < 1e-12 * a for a, b in pairs)
    return compare(
        work, "jackpolynomials", "100×", *times, ["exact", "< 1e-12" if same else "DIFFERS"]
    )


def batch_of(entry, count):
    """Ordinary points of one shape, repeated up to the count."""
    points = list(entry.points("ordinary", 3000, int(sys.argv[1])))
    size = 2 if entry.name == "spherical_function" else 3
    alike = [x for x in points if entry.of_size(size)(*x)]
    alike = [x for x in alike if list(map(np.shape, x)) == list(map(np.shape, alike[0]))]
    columns = [np.resize(x, (count, *np.shape(x[0]))) for x in zip(*alike, strict=True)]
    shared = [a.name in ("df", "scale", "partition", "series") for a in entry.arguments]
    if entry.name == "zonal_polynomial":
        columns[0] = [np.array([2, 1])]
    return [x[0] if one else x for x, one in zip(columns, shared, strict=False)], alike[0]


def others():
    header(
        "Quantity",
        "One call",
        "1e5 points, each",
        "NumPy",
        "Ratio",
        "Worst error",
        "NumPy's",
        "NumPy's worst regime",
    )
    for name, entry in CATALOGUE.items():
        if name not in OBVIOUS:
            continue
        (batch, point), obvious = batch_of(entry, 10**5), OBVIOUS[name]
        (ours, theirs), _ = timed(
            lambda f=entry.fast, x=batch: f(*x), lambda f=obvious, x=batch: f(*x)
        )
        (one,), _ = timed(lambda f=entry.fast, x=point: f(*x), seconds=0.2)
        worst = {}
        for regime in (
            r for r in entry.regimes if not r.startswith("size_") and r != "repeated_roots"
        ):
            points = list(entry.points(regime, 20, int(sys.argv[1])))
            with np.errstate(all="ignore"):
                both = ([np.asarray(f(*x)) for x in points] for f in (entry.fast, obvious))
                worst[regime] = np.nan_to_num(
                    np.array(errors(name, points, *both), float), nan=np.inf, posinf=np.inf
                )
        regime = max(worst, key=lambda r, worst=worst: worst[r][1])
        times = map(duration, (one, ours / 1e5, theirs / 1e5))
        row(
            f"`{name}`",
            *times,
            f"{theirs / ours:.1f}×",
            *(f"{x:.0e}" for x in np.max([*worst.values()], 0)),
            f"`{regime}`",
        )


def memory():
    header("1e7 points", "Memory beyond input and output")
    for name in (
        "conical_p",
        "spectral_density",
        "power_function",
        "wishart_logpdf",
        "log_multigamma",
    ):
        batch, _ = batch_of(CATALOGUE[name], 10**7)
        batch = [np.real(x) for x in batch]  # which have to be converted
        tracemalloc.start()
        out = CATALOGUE[name].fast(*batch)
        row(f"`{name}`", f"{(tracemalloc.get_traced_memory()[1] - out.nbytes) / 1e6:.0f} MB")
        tracemalloc.stop()


header("Work", "Each", "Peer", "Each", "Ratio", "Goal", "Error", "Peer's")
for part in (conical, wishart, likelihood, spherical, zonal, others, memory):
    if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
        part()
