"""Draw the fast layer's error in each regime: python benchmarks/accuracy.py SEED FILE.png"""

import sys

import numpy as np
from beltrami.proofs import CATALOGUE
from matplotlib.figure import Figure

FLOOR = 1e-17

figure = Figure(figsize=(13, 13), layout="constrained")
for axes, entry in zip(
    figure.subplots(-(-len(CATALOGUE) // 4), 4, sharex=True).flat, CATALOGUE.values(), strict=False
):
    share = 0
    for k, regime in enumerate(entry.regimes):
        errors, budgets = [], []
        for point in entry.points(regime, 120, int(sys.argv[1])):
            expected = entry.expected(point)
            if np.isfinite(expected).all():
                size = max(abs(expected).max(), entry.amplitude(*point), 1e-300)
                error, allowed = (
                    abs(entry.fast(*point) - expected),
                    entry.budget.allowed(abs(expected)[()], *point),
                )
                share = max(share, np.max(error / (allowed + 5e-324)))
                errors.append(max(error.max() / size, FLOOR))
                budgets.append(np.max(allowed) / size)
        axes.plot(budgets, [k] * len(budgets), "|", color="tab:orange")
        axes.plot(errors, [k] * len(errors), ".", color="tab:blue", alpha=0.4)
    axes.set_title(f"{entry.name}\n{share:.0%} of its budget", fontsize=10)
    axes.set(xscale="log", xlim=(FLOOR / 2, 1e-9), ylim=(len(entry.regimes) - 0.5, -0.5))
    axes.set_yticks(range(len(entry.regimes)), entry.regimes, fontsize=8)
figure.supxlabel("Error (blue) and budget (orange), over the larger of the value and its amplitude")
figure.savefig(sys.argv[2], dpi=80)
