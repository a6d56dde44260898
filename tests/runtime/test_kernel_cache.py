"""Compiled kernels are kept only as long as all of their source stays the same."""

import shutil
import subprocess
import sys
from pathlib import Path

from beltrami import errors

HELPER = """
from beltrami.numeric.machine.batch import compiled
@compiled
def helper():
    return {}
"""
KERNEL = """
from beltrami.numeric.machine.batch import kernel
from beltrami.numeric.ar.prediction.helper import helper
@kernel
def answer():
    return helper()
"""
CODE = "from beltrami.numeric.spd.answer import answer as f; print(f(), len(f.stats.cache_hits))"


def test_a_change_in_a_helper_alone_compiles_the_kernel_again(tmp_path):
    package, ignore = tmp_path / "beltrami", shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(errors.__file__).parent, package, ignore=ignore)
    (package / "numeric" / "spd" / "answer.py").write_text(KERNEL)

    def value_and_hits(value):
        (package / "numeric" / "ar" / "prediction" / "helper.py").write_text(HELPER.format(value))
        output = subprocess.check_output([sys.executable, "-B", "-c", CODE], cwd=tmp_path)
        return tuple(map(int, output.split()))

    assert [value_and_hits(value) for value in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]
