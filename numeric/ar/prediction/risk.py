"""The risk (2) by simulation: blocks of replications, shared out, kept and summed up."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

import numba
import numpy as np
from beltrami.numeric.ar.geometry import risk_gain
from beltrami.numeric.ar.prediction.evidence import Prior
from beltrami.numeric.ar.prediction.fit import MAX_ORDER, checked_prior
from beltrami.numeric.ar.prediction.replications import Design, run_block
from beltrami.numeric.ar.roots import in_disc
from beltrami.numeric.machine.batch import Array
from beltrami.numeric.machine.inputs import Estimate, number, require, whole
from numpy.typing import ArrayLike

from beltrami import errors

# A κ, a κ with its truncation radius, or "plug-in".
Estimator = float | tuple[float, float] | str
PLUG_IN, FOLDS, MAX_REPLICATIONS, MAX_MODULUS = "plug-in", 4, 10**7, 0.999
# Kept blocks of another version of the simulation are not read.
VERSION = 2


def _prior(estimator: Estimator, order: int) -> Prior | None:
    if isinstance(estimator, str):
        errors.require_known("estimator", estimator, [PLUG_IN])
        return None
    kappa, radius = estimator if isinstance(estimator, tuple | list) else (estimator, None)
    return checked_prior(kappa, radius, order)


def _regress(blocks: dict[int, Array], contrast: Array) -> Estimate:
    """The mean of a sum of the losses, less the part that the controls explain.

    Each fold of the blocks is corrected with slopes from the others, which leaves no bias.
    """
    if len(blocks) < FOLDS:
        return Estimate(np.nan, np.nan)
    grams, k = np.array([blocks[n] for n in sorted(blocks)]), len(contrast)
    total, (first, second) = grams.sum(axis=0), np.zeros(2)
    for fold in (grams[n::FOLDS].sum(axis=0) for n in range(FOLDS)):
        rest = total - fold
        unit = np.sqrt(np.maximum(rest.diagonal()[k:], 1e-300))
        normal, right = rest[k:, k:] / np.outer(unit, unit), rest[k:, :k] @ contrast / unit
        slopes = np.linalg.lstsq(normal, right, 1e-9)[0] / unit
        residual = np.concatenate([contrast, [0], -slopes[1:]])
        first, second = first + fold[k] @ residual, second + residual @ fold @ residual
    count = total[k, k]
    return Estimate(
        first / count, np.sqrt(max(second / count - (first / count) ** 2, 0) / (count - 1))
    )


class Risks:
    """What `simulate_risk` returns. Each result has the batch shape of the roots."""

    def __init__(self, designs: list[Design], shape: tuple[int, ...]) -> None:
        self._designs, self._shape = designs, shape
        self.files: set[Path] = set()  # those of the checkpoint that it rests on
        self._blocks: dict[Design, dict[int, Array]] = {design: {} for design in designs}

    @property
    def replications(self) -> Any:
        """How many series were simulated for each process."""
        counts = [len(self._blocks[d]) * d.block_size for d in self._designs]
        return np.reshape(counts, self._shape)[()]

    def _loss(self, estimator: Estimator) -> Array:
        design = self._designs[0]
        if (prior := _prior(estimator, len(design.roots))) not in design.estimators:
            raise errors.refusal(
                "the estimator", "is not one of those that were simulated", (), estimator
            )
        return np.asarray(np.eye(len(design.estimators))[design.estimators.index(prior)])

    def _mean(self, contrast: Array) -> Estimate:
        pairs = np.array([_regress(self._blocks[design], contrast) for design in self._designs])
        return Estimate(*(x.reshape(self._shape)[()] for x in pairs.T))

    def risk(self, estimator: Estimator) -> Estimate:
        """The mean divergence (3) from the true spectrum, which is about p/N."""
        return self._mean(self._loss(estimator))

    def gain(self, estimator: Estimator, over: Estimator) -> Estimate:
        """N² times the risk of `over` less that of `estimator`, on the same series."""
        return self._mean(self._designs[0].length ** 2 * (self._loss(over) - self._loss(estimator)))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate_risk`. `risks` holds what was finished."""

    def __init__(self, risks: Risks) -> None:
        self.risks = risks


def _file(folder: Path, design: Design, block: int) -> Path:
    digest = hashlib.sha256(repr((VERSION, design)).encode()).hexdigest()
    return folder / f"{digest[:24]}-{block}.npy"


def _fill(
    risks: Risks,
    wanted: dict[Design, int],
    executor: Executor,
    folder: Path | None,
    progress: Callable[[int, int], None],
) -> None:
    """Bring each design up to its number of blocks."""
    jobs = {}
    try:
        for block in range(max(wanted.values())):
            for design, count in wanted.items():
                if block < count and block not in risks._blocks[design]:
                    if folder and (file := _file(folder, design, block)).exists():
                        risks._blocks[design][block] = np.load(file)
                        risks.files.add(file)
                    else:
                        jobs[executor.submit(run_block, design, block)] = design, block
        total = sum(wanted.values())
        for done, job in enumerate(as_completed(jobs), total - len(jobs) + 1):
            design, block = jobs[job]
            risks._blocks[design][block] = gram = job.result()
            if folder:
                np.save(draft := _file(folder, design, block).with_suffix(".part.npy"), gram)
                risks.files.add(draft.replace(_file(folder, design, block)))
            progress(done, total)
    except KeyboardInterrupt:
        raise Interrupted(risks) from None
    finally:
        for job in jobs:
            job.cancel()


def limiting_gain(roots: ArrayLike, estimator: Estimator, over: Estimator) -> Any:
    """The limit of N² times the risk of `over` less that of `estimator`, inside their radii.

    It is the difference of their `risk_gain`s. The plug-in is p²/2 worse than κ = −1, by (33).

    >>> print(limiting_gain([0.5, 0.1], -1, over="plug-in"))
    2.0
    """
    p = in_disc("roots", roots).size
    priors = _prior(estimator, p), _prior(over, p)
    first, second = (
        risk_gain(roots, x.kappa) if x else risk_gain(roots, -1) - p * p / 2 for x in priors
    )
    return first - second


def simulate_risk(
    roots: ArrayLike,
    length: int,
    estimators: Sequence[Estimator] = (-1, 0, PLUG_IN),
    *,
    replications: int = 4096,
    standard_error: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    checkpoint: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Risks:
    """The risk (2) of estimators of the spectrum from `length` values, in the paper's model.

    An estimator is a κ, a pair of κ and a truncation radius, or "plug-in". `roots` may be a batch.
    With `standard_error`, replications go on until the gain of the first estimator over each other
    one has at most that. Finished blocks are kept in the folder `checkpoint`, and read back from
    it. The result depends on the `seed`, and not on the `executor`.

    >>> gain, error = simulate_risk([0.5], 1000, [-1, 0]).gain(-1, over=0)
    >>> bool(abs(gain - 5 / 3) < 3 * error + 0.03)  # 2 − |ξ|²/(1 − |ξ|²) in the limit
    True
    """
    xi = in_disc("roots", roots)
    p = whole("the order", xi.size, 1, MAX_ORDER)
    rule = f"must have a modulus of at most {MAX_MODULUS}"
    require(abs(xi.array) <= MAX_MODULUS, "roots", rule, xi.array)
    priors = tuple(dict.fromkeys(_prior(estimator, p) for estimator in estimators))
    if not (priors and len(xi.rows)):
        raise errors.refusal("the roots and the estimators", "must not be empty")
    length, seed = whole("length", length, 2 * p, 10**7), whole("seed", seed, 0, 2**63)
    replications, goal = whole("replications", replications, 1, MAX_REPLICATIONS), np.inf
    if standard_error is not None:
        goal = number("standard_error", standard_error, "must be positive", lambda x: x > 0)
    # Turning the circle changes no risk.
    turned = abs(xi.rows) + 0j if p == 1 else xi.converted()
    designs = [Design(tuple(row), length, priors, seed) for row in turned.round(15).tolist()]
    risks, size = Risks(designs, xi.batch), designs[0].block_size
    least = max(FOLDS, 256 * p.bit_length() // size, -(-replications // size))
    wanted, folder = dict.fromkeys(risks._blocks, least), Path(checkpoint) if checkpoint else None
    contrasts = length**2 * (np.eye(len(priors))[1:] - np.eye(len(priors))[0])
    with ExitStack() as stack:
        executor = executor or stack.enter_context(
            ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)
        )
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        while any(len(risks._blocks[design]) < count for design, count in wanted.items()):
            _fill(risks, wanted, executor, folder, progress)
            for design, blocks in risks._blocks.items():
                worst = max((_regress(blocks, c).standard_error for c in contrasts), default=0)
                if worst > goal:
                    growth = np.clip((worst / goal) ** 2, 1.25, 3)
                    wanted[design] = min(
                        int(np.ceil(len(blocks) * growth)), MAX_REPLICATIONS // size
                    )
    return risks
