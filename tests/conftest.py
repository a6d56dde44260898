import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

# The tests themselves run on all cores.
threadpool_limits(1)

# The first example of a test may include compiling a kernel, so there is no deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def beltrami(tmp_path):
    """Run the command as a user would, in an empty folder."""

    def run(*words, **options):
        command = [sys.executable, "-m", "beltrami", *map(str, words)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", env=os.environ, **options
        )

    return run
