"""`beltrami check`."""

import sys
from collections import Counter
from typing import Annotated, Any

import typer

from beltrami.cli.output import (
    Json,
    Report,
    prepare_folder,
    print_json,
    print_table,
    progress_bar,
    styled,
    write_file,
)


def check(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(help="FILE.toml; or an id, a part of one, a glob, or a label like '(34)'."),
    ] = None,
    as_json: Json = False,
    deep: Annotated[bool, typer.Option("--deep", help="Go on to larger sizes.")] = False,
    timeout: Annotated[
        float | None, typer.Option(help="Seconds for each claim: 60 for yours, 300 in the ledger.")
    ] = None,
    report: Report = None,
) -> None:
    """Check the claims of both papers, or your own from files."""
    from beltrami import proofs
    from beltrami.proofs.claims.runner import FORMAT_VERSION
    from beltrami.runtime.workers import make_room

    make_room()
    if report:
        prepare_folder(report)
    with progress_bar("Checking") as progress:
        results = proofs.check(*patterns or (), deep=deep, seconds=timeout, progress=progress)
    # Writing out all the formulas takes seconds, so a summary does without.
    claims = [result.as_json() for result in results if report or as_json]
    if report:
        from beltrami.proofs.report import page

        write_file(report / "index.html", page(claims))
    if as_json:
        print_json({"format_version": FORMAT_VERSION, "claims": claims})
    elif len(results) == 1:
        _print_claim(results[0].as_json())
    else:
        _print_summary(results)
    errors = dict.fromkeys(result.outcome.details.get("error") for result in results)
    for error in filter(None, errors):
        print(f"error: {error}", file=sys.stderr)
    raise typer.Exit(2 if any(errors) else 0 if all(result.holds for result in results) else 1)


def _print_summary(results: list[Any]) -> None:
    def row(result: Any) -> tuple[Any, ...]:
        claim, verdict = result.claim, styled(result.verdict, result.holds)
        pointer = f"; corrected in {claim.correction}" if claim.correction else ""
        return claim.id, "".join(claim.at[:1]), verdict, result.outcome.evidence + pointer

    header, rows = ("claim", "at", "verdict", "evidence"), list(map(row, results))
    shown = [k for k in range(4) if any(cells[k] for cells in rows)]
    print_table([header[k] for k in shown], [[cells[k] for k in shown] for cells in rows])
    counts = Counter(result.verdict for result in results)
    tally = ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common())
    print(f"\n{len(results)} claims: {tally}.")
    if twins := [twin.verdict for result in results for twin in result.twins]:
        print(f"{twins.count('refuted')} of {len(twins)} twins refuted.")
    undecided = [result.claim.id for result in results if result.verdict == "undecided"]
    failed = [r.claim.id for r in results if not r.holds and r.claim.id not in undecided]
    for names, one, many in (
        (failed, "does not hold", "do not hold"),
        (undecided, "is undecided", "are undecided"),
    ):
        if names:
            print(f"{len(names)} {one if len(names) == 1 else many}: {', '.join(names)}")
    if not (failed or undecided):
        errors = " Each refuted claim is a known error in a paper." if counts["refuted"] else ""
        print(f"All hold.{errors}")


def _print_claim(claim: dict[str, Any]) -> None:
    print(f"{claim['id']}: {claim['verdict']}, {claim['evidence']}\n{claim['title']}\n")
    witness = claim.get("witness", {})
    fields = {
        "at": ", ".join(claim.get("at", ())),
        "statement": "\n".join(claim["statement"]),
        "where": ", ".join([f"{x}: {d}" for x, d in claim["where"].items()] + claim["assume"]),
        "witness": ", ".join(f"{x} = {value}" for x, value in witness.get("at", {}).items()),
        "left side": witness.get("left"),
        "right side": witness.get("right"),
        "difference": witness.get("difference"),
        "correction": claim.get("correction"),
        "steps": "\n".join(
            f"{s['name']} ({s['reason']}):\n  {s['text']}" for s in claim.get("steps", ())
        ),
        "lemmas": ", ".join(claim.get("lemmas", ())),
        "not zero": ", ".join(claim.get("nonzero", ())),
        "depends on": ", ".join(claim["depends"]),
        "twins": "\n".join(
            f"{'; '.join(t['statement'])}\n  {t['verdict']}: {t['evidence']}"
            for t in claim["twins"]
        ),
        "note": claim.get("note"),
    }
    for name, text in fields.items():
        if text:
            print(f"{name:<12}" + text.replace("\n", "\n" + " " * 12))
