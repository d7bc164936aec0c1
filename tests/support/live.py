"""What to do when a test needs a real server whose binaries are not installed."""

import os

import pytest


def require(present, what):
    """Skips the test unless `present` is true. With DRA_CORE_REQUIRE_LIVE=1, as in CI, fails it instead."""
    if present:
        return
    if os.environ.get("DRA_CORE_REQUIRE_LIVE") == "1":
        pytest.fail(f"DRA_CORE_REQUIRE_LIVE=1, but this test needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")
