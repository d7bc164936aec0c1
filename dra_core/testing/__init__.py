"""Support for tests of code that uses DRA: builders, a manual clock, faults, invariants and a store contract.

Names load when first used, because pytest imports this package at the start of every run.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "builders": ("claim", "device_class", "group", "pod", "quota", "template"),
    "clock": ("ManualClock",),
    "contract": ("StoreContract",),
    "faults": ("FaultyApi",),
    "invariants": ("check_invariants",),
    "report": ("describe",),
    "write_log": ("Write", "WriteLog"),
}

if TYPE_CHECKING:
    from dra_core.testing.builders import claim, device_class, group, pod, quota, template
    from dra_core.testing.clock import ManualClock
    from dra_core.testing.contract import StoreContract
    from dra_core.testing.faults import FaultyApi
    from dra_core.testing.invariants import check_invariants
    from dra_core.testing.report import describe
    from dra_core.testing.write_log import Write, WriteLog
else:

    def __getattr__(name: str) -> object:
        home = next((home for home, names in _HOMES.items() if name in names), None)
        if home is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "FaultyApi",
    "ManualClock",
    "StoreContract",
    "Write",
    "WriteLog",
    "check_invariants",
    "claim",
    "describe",
    "device_class",
    "group",
    "pod",
    "quota",
    "template",
]
