"""The simulated risk: against plain averages, however the work is split, and when it is stopped."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from beltrami.numeric import simulate_risk

from beltrami import numeric

ROOTS, ESTIMATORS = [[0.5], [-0.8j]], [-1, (1, 0.99), "plug-in"]


def results(risks):
    return np.array([risks.risk(-1), *(risks.gain(-1, other) for other in ESTIMATORS[1:])])


@pytest.mark.parametrize(
    ("roots", "count"), [([0.7j], 600), pytest.param([0.5, -0.4j], 200, marks=pytest.mark.slow)]
)
def test_against_plain_averages_over_fits(roots, count):
    omega, losses = np.linspace(0, 2 * np.pi, 256, endpoint=False), []
    for z in numeric.sample_ar(roots, 20, np.random.default_rng(5), count):
        fits = [numeric.fit_ar(z, len(roots), kappa, 1, False, tolerance=0.1) for kappa in (-1, 0)]
        ratios = numeric.spectral_density(roots, omega) / [fit.spectrum(omega) for fit in fits]
        losses.append(np.mean(ratios - 1 - np.log(ratios), axis=1))
    risks = simulate_risk(roots, 20, [-1, 0], replications=1024)
    for (value, error), plain in (
        (risks.risk(-1), np.dot(losses, [1, 0])),
        (risks.gain(-1, 0), np.dot(losses, [-400, 400])),
    ):
        spread = plain.std() / np.sqrt(count)
        assert abs(value - plain.mean()) < 3.5 * np.hypot(error, spread)
        assert error < spread


@pytest.mark.slow
def test_standard_errors_are_the_spread_over_seeds():
    value, error = np.transpose(
        [simulate_risk([0.8], 30, [-1, 0], seed=k).gain(-1, 0) for k in range(24)]
    )
    assert 0.6 < value.std(ddof=1) / error.mean() < 1.5


def test_the_split_of_the_work_changes_nothing():
    expected = results(simulate_risk(ROOTS, 30, ESTIMATORS, standard_error=0.1))
    assert np.all(expected[1:, 1] <= 0.1)
    for pool in (ThreadPoolExecutor(1), ProcessPoolExecutor(2)):
        with pool:
            assert np.array_equal(
                results(simulate_risk(ROOTS, 30, ESTIMATORS, standard_error=0.1, executor=pool)),
                expected,
            )


@pytest.mark.slow
@pytest.mark.parametrize("roots", [ROOTS, [0.5, -0.4j]])
def test_on_a_dask_cluster(roots):
    from distributed import Client

    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        spread = simulate_risk(
            roots, 30, ESTIMATORS, replications=512, executor=client.get_executor()
        )
    assert np.array_equal(
        results(spread), results(simulate_risk(roots, 30, ESTIMATORS, replications=512))
    )


def test_an_interrupted_run_keeps_its_work(tmp_path):
    def stop(done, total):
        if done == 10:
            raise KeyboardInterrupt

    options = {"replications": 8192, "checkpoint": tmp_path}
    with pytest.raises(KeyboardInterrupt) as stopped:
        simulate_risk(ROOTS, 30, ESTIMATORS, progress=stop, **options)
    assert stopped.value.risks.replications.sum() == 10 * 1024
    rest = []
    resumed = simulate_risk(
        ROOTS, 30, ESTIMATORS, progress=lambda done, _: rest.append(done), **options
    )
    assert rest == list(range(11, 17))
    assert np.array_equal(
        results(resumed), results(simulate_risk(ROOTS, 30, ESTIMATORS, replications=8192))
    )


def test_the_command(beltrami, tmp_path):
    words = ["risk", "--length=120", "--roots=0.5", "--against=jeffreys", "--json"]
    words += ["--out=r.csv", "--plot=r.png"]
    assert "truncation radius" in beltrami(*words).stderr
    (point,) = json.loads(beltrami(*words, "--radius", 0.99).stdout)["points"]
    assert point["gain over κ = 1, |ξ| < 0.99"] == pytest.approx(4.51, abs=0.2)
    assert point["limit over κ = 1, |ξ| < 0.99"] == 4
    assert {path.name for path in tmp_path.iterdir()} == {"r.csv", "r.png"}


@pytest.mark.slow
def test_ctrl_c_stops_the_command_cleanly(tmp_path):
    command = [
        sys.executable,
        "-m",
        "beltrami",
        *["risk", "--length", "30", "--roots", "0.5", "--replications", "1000000"],
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background hands down an ignored SIGINT.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as run:
        while len(list(tmp_path.glob("*/*.npy"))) < 8 and run.poll() is None:
            time.sleep(0.1)
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=30)
    assert run.returncode == 130
    assert "±" in out
    assert "Traceback" not in err
    assert len(list(tmp_path.glob("*/*.npy"))) >= 8
