"""The `dra-core` command."""

from dra_core.cli.program import main

__all__ = ["main"]
