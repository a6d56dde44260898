"""The docs' commands run as they are written, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A `text` block shows a command after "$ ", and then some of its output.
COMMANDS = [
    pytest.param(page, kind, block, id=f"{page.stem}-{k}")
    for page in PAGES
    for k, (kind, block) in enumerate(
        re.findall(r"```(sh|text)\n(.*?)```", page.read_text("utf-8"), re.S)
    )
    if (kind == "sh" and "pip install" not in block) or block.startswith("$ ")
]


@pytest.mark.slow
@pytest.mark.parametrize(("page", "kind", "block"), COMMANDS)
def test_commands(page, kind, block, tmp_path):
    for folder in ("examples", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    steps = re.split(r"^\$ ", block, flags=re.M)[1:] if kind == "text" else block.splitlines()
    for command, *shown in map(str.splitlines, steps):
        run = subprocess.run(
            command, shell=True, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert run.returncode in ((0, 1) if " validate " in command else (0,)), run.stderr
        assert "Traceback" not in run.stderr
        assert set(shown) - {"…"} <= set(run.stdout.splitlines()) | {""}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [x.lower().replace(" ", "-") for x in headings]
