"""How the cut-off rules fare on the paper's designs: python benchmarks/cutoff.py SEED [RUNS]"""

import sys

import numpy as np
from common import header, row

from beltrami import numeric

seed, runs = int(sys.argv[1]), int((sys.argv[2:] or [1000])[0])
header(
    "Design",
    "N",
    "n",
    "Best MISE",
    "At T",
    "Safe: median",
    "Worst",
    "Paper's: median",
    "Worst",
    "Over 10",
)
for name, scales in (("unimodal", (2,)), ("bimodal", (2, 6))):
    for df, n in ((20, 500), (20, 1000), (20, 2000), (4, 52)):
        law, rng = numeric.MixingLaw(15, scales), np.random.default_rng([seed, len(scales), n])
        cutoffs = np.arange(1, 60, 0.5)
        mise, samples = law.mise(df, n, cutoffs), [law.sample(df, n, rng) for _ in range(runs)]
        safe, paper = (
            np.array([law.squared_error(numeric.fit_wishart_mixture(y, df, rule)) for y in ys])
            / mise.min()
            for rule, ys in (("safe", samples), ("paper", samples[: runs // 5]))
        )
        ratios = (f"{x:.3g}" for errors in (safe, paper) for x in (np.median(errors), errors.max()))
        row(
            name,
            str(df),
            f"{n:,}",
            f"{mise.min():.3f}",
            f"{cutoffs[mise.argmin()]:g}",
            *ratios,
            f"{np.mean(paper > 10):.0%}",
        )
