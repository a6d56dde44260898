"""The designs of Section 5.2: their exact MISE, and the rules for the cut-off."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from beltrami.proofs.claims.plans import Numeric
from beltrami.proofs.ledger.wishart.symbols import new_chapter
from beltrami.proofs.ledger.writing import Twin, eq, lt
from beltrami.symbolic.language.notation import computed
from sympy import Rational

from beltrami import numeric

claim = chapter = new_chapter()
count, modes = sp.symbols("n k", positive=True)
DF, RUNS, CUTOFFS = 20, 160, np.arange(24, 46, 2)


def _law(k: float) -> Any:
    return numeric.MixingLaw(15, (2, 6)[: int(k)])


@cache
def _best(k: float, n: float) -> tuple[float, float]:
    """The least MISE at the cut-offs 24, 26, …, 44, and where it is."""
    mise = _law(k).mise(DF, n, CUTOFFS)
    return float(mise.min()), float(CUTOFFS[mise.argmin()])


@cache
def _errors(k: float, n: float, cutoff: float | str) -> Any:
    rng, law = np.random.default_rng([int(k), int(n)]), _law(k)
    fits = (
        numeric.fit_wishart_mixture(law.sample(DF, int(n), rng), DF, cutoff) for _ in range(RUNS)
    )
    return np.array([law.squared_error(fit) for fit in fits])


def _mean(values: Any) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))


DESIGN = r"_{#1\text{ modes},\ n = #2}"
best = computed(
    "MISE_best", r"\min_T \operatorname{MISE}" + DESIGN, np.vectorize(lambda k, n: _best(k, n)[0])
)
simulated = computed(
    "ISE_best",
    r"\operatorname{E}\operatorname{ISE}(T^*)" + DESIGN,
    lambda k, n: _mean(_errors(k, n, _best(k, n)[1])),
    simulated=True,
)
safe = computed(
    "ISE_safe",
    r"\operatorname{E}\operatorname{ISE}(T_{\rm safe})" + DESIGN,
    lambda k, n: _mean(_errors(k, n, "safe")),
    simulated=True,
)
worse = computed(
    "P_paper",
    r"\Pr\left[\operatorname{ISE}(\hat T) > 2 \operatorname{ISE}(T_{\rm safe})\right]" + DESIGN,
    lambda k, n: _mean(_errors(k, n, "paper") > 2 * _errors(k, n, "safe")),
    simulated=True,
)
UNIMODAL, BIMODAL = {modes: 1, count: 500}, {modes: 2, count: 1000}

claim(
    "mise.simulated",
    "Section 5.2",
    "The exact MISE of (22), relative to ‖f‖², is the mean of its simulated errors",
    eq(simulated(modes, count), Twin(1, 2) * best(modes, count)),
    Numeric(0.5, points=[UNIMODAL, BIMODAL], nodes=1),
    depends=["mise"],
    ours=True,
)
claim(
    "mise.rate",
    "Section 5.2; Theorem 4.1",
    "These smooth designs beat the logarithmic rate: four times the data take off 45% to 55%",
    [
        lt(Twin(Rational(9, 20), 1) * best(modes, 500), best(modes, 2000)),
        lt(best(modes, 2000), Rational(11, 20) * best(modes, 500)),
    ],
    Numeric(2, points=[{modes: 1}, {modes: 2}], nodes=1),
    depends=["mise"],
    ours=True,
)
claim(
    "cutoff.safe.simulated",
    "Section 5.1",
    "Minimising M₀ with a penalty on the variance gives a mean error within 1.6 times the best "
    "MISE",
    lt(safe(modes, count), Twin(Rational(8, 5), Rational(4, 5)) * best(modes, count)),
    Numeric(0.5, points=[UNIMODAL], nodes=1),
    depends=["criterion"],
    ours=True,
)
claim(
    "cutoff.paper.simulated",
    "Section 5.1",
    "Minimising M₀ alone, as the paper does, at least doubles the error in a share of the runs",
    lt(Twin(0, 1), worse(modes, count)),
    Numeric(0.5, points=[UNIMODAL], nodes=1),
    depends=["criterion"],
    ours=True,
)
