"""The HTML report, in a real browser, and the notebooks, in a real kernel."""

import shutil
from pathlib import Path

import pytest
from beltrami.proofs import Result, Verdict, ledger
from beltrami.proofs.claims.claim import Outcome
from beltrami.proofs.report import mathml, page

from beltrami import proofs

NOTEBOOKS = sorted((Path(__file__).parents[3] / "notebooks").glob("*.ipynb"))


def test_every_formula_of_the_ledger_renders():
    for claim in ledger.claims().values():
        shown = Result(claim, Outcome(Verdict.CITED, "")).as_json()
        for latex in (*shown["latex"], *shown["symbols"], *shown["symbols"].values()):
            assert "\\" not in mathml(latex), (claim.id, latex)


def test_text_is_escaped():
    (result,) = proofs.check("ar.metric")
    tag = "<img src=x>"
    html = page([result.as_json() | {"id": tag, "note": tag, "latex": [rf"\text{{{tag}}}"]}])
    assert "<img" not in html


def test_a_folder_that_cannot_be_written_is_refused_at_once(beltrami, tmp_path):
    (tmp_path / "file").touch()
    run = beltrami("check", "--report", "file/report")
    assert run.returncode == 2
    assert "cannot write" in run.stderr


@pytest.mark.slow
def test_the_page_in_a_browser(beltrami, tmp_path):
    from playwright.sync_api import sync_playwright

    patterns = ("ar.eigenfunction", "ar.metric", "ar.radial", "(34)", "(9)")
    assert beltrami("check", *patterns, "--report", "report").returncode == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, events = browser.new_page(offline=True), []
        tab.on("request", lambda request: events.append(request.url))
        tab.on("pageerror", events.append)
        address = (tmp_path / "report" / "index.html").as_uri()
        tab.goto(address)
        shown = tab.locator("article:visible")
        assert shown.first.get_attribute("data-verdict") == "refuted"
        assert shown.first.locator("math").first.bounding_box()["width"] > 100

        tab.select_option("[name=verdict]", "refuted")
        tab.select_option("[name=paper]", "wishart")
        assert [a.get_attribute("id") for a in shown.all()] == ["wishart.c-function.printed"]
        shown.get_by_role("link", name="wishart.c-function").first.click()
        assert tab.locator("article:target").is_visible()

        tab.fill("[name=words]", "(25)")
        assert [a.get_attribute("id") for a in shown.all()] == ["ar.metric"]
        tab.click("#graph summary")
        tab.hover("svg a[data-id='ar.radial']")
        assert tab.locator("svg path.lit").count() == 2
        tab.click("svg a[data-id='ar.radial']")
        assert tab.locator("article:target").get_attribute("id") == "ar.radial"
        assert events == [address]


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook(path, tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    assert "undecided" not in str([cell.outputs for cell in cells])
