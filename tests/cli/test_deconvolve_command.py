"""`beltrami deconvolve`, and the files that it reads."""

import json

import numpy as np
import pandas as pd
import pytest

from beltrami import BeltramiError, numeric
from beltrami.matrices import EXAMPLE, read_matrices, read_prices

RATES = pd.read_csv(EXAMPLE, index_col="date", parse_dates=True).loc[:"2011", ["USD", "JPY"]]


def prices(tmp_path, frame, save=None, **options):
    frame.to_csv(tmp_path / "p.csv", **(save or {}))
    return read_prices(tmp_path / "p.csv", **options)


@pytest.mark.parametrize(("period", "rule"), [("week", "W"), ("month", "ME")])
@pytest.mark.parametrize("holidays", ["shorten", "repeat"])
def test_the_matrices_are_covariances_times_their_df(tmp_path, period, rule, holidays):
    filled = RATES.asfreq("B").ffill() if holidays == "repeat" else RATES
    groups = [group for _, group in np.log(filled).diff().dropna().resample(rule)]
    samples = prices(tmp_path, RATES, period=period, holidays=holidays)
    assert samples.df.tolist() == [len(group) - 1 for group in groups]
    np.testing.assert_allclose(
        samples.matrices, [group.cov() * (len(group) - 1) for group in groups], 1e-9
    )


@pytest.mark.parametrize(
    ("frame", "save", "options"),
    [
        (RATES[::-1], {}, {}),
        (RATES, {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"}, {}),
        (RATES, {"date_format": "%m/%d/%y"}, {}),
        (RATES, {"date_format": "%d %b %Y"}, {"columns": ["usd", " Jpy"]}),
        (np.log(RATES).diff().dropna(), {}, {"returns": True}),
    ],
)
def test_spellings_of_one_file(tmp_path, frame, save, options):
    np.testing.assert_allclose(
        prices(tmp_path, frame, save, **options).matrices, prices(tmp_path, RATES).matrices, 1e-9
    )


def changed(row, value):
    frame = RATES.copy()
    frame.iloc[row, 1] = value
    return frame


@pytest.mark.parametrize(
    ("frame", "save", "message"),
    [
        (RATES.iloc[[0, 1, 2, 1]], {}, "line 5: the date 2010-01-05 is also on line 3"),
        (changed(7, 0), {}, "line 9: jpy = 0 is no price"),
        (changed(7, np.nan), {}, "line 9: jpy is empty: pass --skip-empty"),
        (RATES[:6], {"date_format": "%d/%m/%Y"}, "line 2: date = '04/01/2010' is ambiguous"),
        (RATES[:30], {}, "only 6 of 6 weeks"),
        (RATES[::5], {}, "with fewer than 3 returns"),
        (changed(slice(100, None), 130), {}, "would mislead: jpy stands still in 8"),
        (RATES.assign(JPY=2 / RATES.USD), {}, "move in step"),
    ],
)
def test_bad_prices(tmp_path, frame, save, message):
    with pytest.raises(BeltramiError, match=message):
        prices(tmp_path, frame, save)


def test_what_is_set_aside_is_counted(tmp_path):
    frame = changed(slice(9, 15), 130)
    frame.iloc[52, 0] = np.nan
    samples = prices(tmp_path, frame.drop(frame.index[200:210]), skip_empty=True)
    reasons = {reason.split()[-1]: count for reason, count in samples.set_aside.items()}
    assert reasons == {"days": 2, "returns": 1, "1e-12": 1}


@pytest.mark.parametrize(
    "text", ["2,1,3\n", "2,1,1,3\n", "id,y22,y11,y12\n7,3,2,1\n", "a;b;c\n2,0;1;3\n"]
)
def test_spellings_of_a_matrix(tmp_path, text):
    (tmp_path / "y.csv").write_text(text)
    assert read_matrices(tmp_path / "y.csv", 4).matrices.tolist() == [[[2, 1], [1, 3]]]


def test_a_bad_matrix_is_named_by_its_line(tmp_path):
    (tmp_path / "y.csv").write_text("y11,y12,y22,df\n2,1,3,4\n1,2,1,4\n")
    with pytest.raises(BeltramiError, match="line 3: the matrix is singular"):
        read_matrices(tmp_path / "y.csv")


def test_the_example(beltrami, tmp_path):
    run = beltrami(
        "deconvolve",
        "example",
        "--columns",
        "USD,JPY",
        "--json",
        "--out",
        "f.csv",
        "--plot",
        "f.png",
    )
    (largest, smallest), table = (
        json.loads(run.stdout)["modes"][0]["eigenvalues"],
        pd.read_csv(tmp_path / "f.csv"),
    )
    assert 3e-6 < smallest <= largest < 1e-4  # a day's move is about half a per cent
    assert table.loc[table.density.idxmax(), "a1"] == pytest.approx(largest, rel=0.2)
    assert (tmp_path / "f.png").stat().st_size > 10_000
    assert "bgn stands still" in beltrami("deconvolve", "example", "--columns", "USD,BGN").stderr


@pytest.mark.parametrize("m", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_an_array_of_matrices(beltrami, tmp_path, m):
    np.save(
        tmp_path / "y.npy", numeric.sample_wishart(10, 5 * np.eye(m), np.random.default_rng(0), 300)
    )
    run = beltrami("deconvolve", "y.npy", "--df", 10, "--json", "--plot", "f.svg", "--out", "f.csv")
    assert json.loads(run.stdout)["modes"][0]["eigenvalues"] == pytest.approx([5] * m, rel=0.2)
    assert "give --df" in beltrami("deconvolve", "y.npy").stderr


@pytest.mark.parametrize(
    "text",
    ['"1,200.5",$3,"1,000"', "1.200,5;3,0;1.000", "1\xa0200,5;3;1\xa0000", "1'200.5;3;1'000"],
)
def test_thousands_marks_that_leave_no_doubt(tmp_path, text):
    (tmp_path / "y.csv").write_text(text, encoding="utf-8")
    assert read_matrices(tmp_path / "y.csv", 4).matrices.tolist() == [[[1200.5, 3], [3, 1000]]]


def test_a_column_is_not_dropped_for_being_unreadable(tmp_path):
    with pytest.raises(BeltramiError, match=r"line 2: jpy = '133\.62 yen' is not a number"):
        prices(tmp_path, RATES.assign(JPY=RATES.JPY.astype(str) + " yen"))


def test_day_numbers_of_a_spreadsheet(tmp_path):
    serial = RATES.set_axis(pd.Index((RATES.index - pd.Timestamp("1899-12-30")).days, name="date"))
    assert prices(tmp_path, serial).notes == prices(tmp_path, RATES).notes
