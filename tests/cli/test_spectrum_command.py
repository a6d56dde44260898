"""`beltrami spectrum`, and the files that it reads."""

import json

import numpy as np
import pytest

from beltrami import BeltramiError, numeric
from beltrami.readers.series import read_series

Z = np.array([1.5 + 2j, -0.25, 3 - 1j])


def read(tmp_path, text, columns=(), **options):
    (tmp_path / "z.csv").write_text(text, encoding="utf-8")
    return read_series(tmp_path / "z.csv", list(columns), False, None, options.get("date_format"))


@pytest.mark.parametrize(
    ("text", "interval"),
    [
        ("z\n1.5+2i\n-0.25\n3-1i\n", None),
        ("(1.5+2j)\n(-0.25+0j)\n(3-1j)\n", None),
        ("u,v\nm/s,m/s\n1.5,2\n-0.25,0\n3,-1\n", None),
        ("1.5,2\n-0.25,0\n\n3,-1\n", None),
        ("Buoy 7, 2020\n\nRe;IM\n1,5;2\n-0,25;0\n3;-1\n\n", None),
        ("t\tu\tv\n0\t1.5\t2\n0.5\t−0.25\t0\n\t\t\n1\t3\t-1\n", 0.5),
        ("Date,x,y\n2020-01-05,3,-1\n2020-01-03,-.25,0\n2020-01-01,1.5,2\n", 2),
        ("date,x,y\n12/1/2020,1.5,2\n13/1/2020,-.25,0\n14/1/2020,3,-1\n", 1),
        ('date,x,y\n"Jan 1, 2020",1.5,2\n"Jan 2, 2020",-.25,0\n"Jan 3, 2020",3,-1\n', 1),
        (
            "time,x,y\n2020-01-01T00:00Z,1.5,2\n2020-01-01T06:00Z,-.25,0\n2020-01-01T12:00Z,3,-1\n",
            0.25,
        ),
    ],
)
def test_spellings_of_one_series(tmp_path, text, interval):
    series = read(tmp_path, text)
    assert np.array_equal(series.values, Z)
    assert series.interval == interval


def test_a_wind_from_the_north_blows_south(tmp_path):
    np.testing.assert_allclose(
        read(tmp_path, "speed,direction\n2,0\n3,90\n").values, [-2j, -3], atol=1e-15
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,\n5,6\n", "line 3: y is empty: a gap"),
        ("x,y\n1,2\n,\n5,6\n", "line 3 is empty"),
        ("z\n1+2i\n\n3i\n", "line 3 is empty"),
        ("t,x,y\n1,1,2\n2,1,3\n3,1,2\n5,2,2\n", "line 5: t moves by 2, where the usual step is 1"),
        ("date,x,y\n1/2/2020,1,2\n1/3/2020,1,3\n", "line 2: date = '1/2/2020' is ambiguous"),
        ("date,x,y\n2020-01-01,1,2\nsoon,1,3\n", "line 3: date = 'soon' is not a date"),
        ("a,b,c\n1,2,3\n", "say which of the columns a, b, c"),
        ("speed,dir\n1,999\n", "line 2: .* not in degrees"),
        ("x,y\n1,2\n1,two\n", "line 3: y = 'two' is not a number"),
        ("x,y\n", "no rows"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(BeltramiError, match=message):
        read(tmp_path, text)


def test_the_command(beltrami, tmp_path):
    z = numeric.sample_ar([0.95 * np.exp(-2j * np.pi / 10), 0.3], 3000, np.random.default_rng(0))
    np.save(tmp_path / "z.npy", z)
    run = beltrami(
        "spectrum", "z.npy", "--interval", 3, "--json", "--out", "s.csv", "--plot", "s.png"
    )
    report = json.loads(run.stdout)
    assert report["order"] == 2
    for cycle in (report["roots"][0], report["peaks"][0]):
        assert 28 < cycle["period_interval"][0] < cycle["period"] < cycle["period_interval"][1] < 32
        assert cycle["frequency"] < 0
    table = np.genfromtxt(tmp_path / "s.csv", delimiter=",", names=True)
    assert np.trapezoid(table["spectrum"], table["frequency"]) == pytest.approx(z.var(), rel=0.02)
    assert (tmp_path / "s.png").stat().st_size > 10_000


def test_a_refusal_leaves_no_file(beltrami, tmp_path):
    (tmp_path / "z.csv").write_text("z\n" + "1\n2\n4\n" * 9)
    run = beltrami("spectrum", "z.csv", "--out", "s.csv")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("error: z.csv: the series is purely real")
    assert not (tmp_path / "s.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("order", range(3, 9))
def test_the_chandler_period(order):
    from astropy_iers_data import IERS_B_FILE

    x, y = np.loadtxt(IERS_B_FILE, usecols=(5, 6))[:23_376:30].T
    fit = numeric.fit_ar(x - 1j * y, order, detrend="linear", periods=[365.25 / 30])
    assert 428 < 30 * 2 * np.pi / np.angle(fit.roots[0]) < 440
