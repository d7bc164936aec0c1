"""What it costs to start: `python -m benchmarks.startup`.

Imports are timed inside new interpreters, in turns, as processor time with the bytecode already cached.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pytest

ROUNDS = 15
TESTS = 500
DEPENDENCIES = "import attrs, cattrs, sortedcontainers"
IMPORTS = (
    ("", DEPENDENCIES),
    ("", "import dra_core"),
    ("", "import dra_core; dra_core.Cluster"),
    ("", "import dra_core; dra_core.Cluster()"),
    ("import pytest", "import dra_core.testing.plugin"),
)
SUITE = f"""
import pytest

@pytest.mark.parametrize("_", range({TESTS}))
def test_with(dra_cluster, _): pass

@pytest.mark.parametrize("_", range({TESTS}))
def test_without(_): pass
"""


def import_seconds(before, statement, cache):
    script = f"import time\n{before}\nstart = time.process_time()\n{statement}\nprint(time.process_time() - start)"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    return float(subprocess.check_output([sys.executable, "-c", script], env=environment))


class SetupTimer:
    def __init__(self):
        self.seconds = {"test_with": [], "test_without": []}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item):
        start = time.perf_counter()
        yield
        self.seconds[item.originalname].append(time.perf_counter() - start)


def fixture_seconds():
    """What asking for `dra_cluster` adds to a test's setup, pytest's own work included."""
    timer = SetupTimer()
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "test_fixture.py")).write_text(SUITE)
        assert pytest.main([str(path), "-p", "no:terminal", "-p", "no:cacheprovider"], plugins=[timer]) == 0
    return median(timer.seconds["test_with"]) - median(timer.seconds["test_without"])


def main():
    with tempfile.TemporaryDirectory() as cache:
        _warm_up, *rounds = (
            {statement: import_seconds(before, statement, cache) for before, statement in IMPORTS}
            for _ in range(1 + ROUNDS)
        )
    for _, statement in IMPORTS:
        seconds = median(times[statement] for times in rounds)
        ratio = median(times[statement] / times[DEPENDENCIES] for times in rounds)
        print(f"{statement:<40} {seconds * 1000:7.2f} ms  {ratio:5.2f} x the dependencies")
    print(f"{'a fresh dra_cluster':<40} {fixture_seconds() * 1000:7.2f} ms")


if __name__ == "__main__":
    main()
