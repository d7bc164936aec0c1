"""A clock that moves only when told to."""

from datetime import UTC, datetime, timedelta
from threading import Lock

from dra_core.model.clock import Instant, to_seconds
from dra_core.model.native import native

_START = datetime(2026, 1, 1, tzinfo=UTC)


class ManualClock:
    """A `clock` for a `Cluster`: calling it gives the time, which stands still until it is moved.

    Args:
        start: A `datetime` (UTC if it is naive), RFC 3339 text, or seconds since the epoch.
    """

    def __init__(self, start: Instant | str = _START) -> None:
        self._lock = Lock()
        self._now = _as_datetime(start)

    def __call__(self) -> datetime:
        """The time, in UTC."""
        return self._now

    def advance(self, by: float | timedelta) -> datetime:
        """Moves forward by a number of seconds or a `timedelta`, and returns the new time."""
        step = by if isinstance(by, timedelta) else timedelta(seconds=native(by))
        if step < timedelta():
            raise ValueError(f"cannot advance by {step.total_seconds():g} seconds: to go back, use set()")
        with self._lock:
            self._now += step
            return self._now

    def set(self, to: Instant | str) -> datetime:
        """Moves to any time, earlier or later, and returns it."""
        with self._lock:
            self._now = _as_datetime(to)
            return self._now

    def __reduce__(self) -> tuple[type["ManualClock"], tuple[datetime]]:
        """A lock does not pickle."""
        return type(self), (self._now,)

    def __repr__(self) -> str:
        return f"ManualClock({self._now.isoformat()!r})"


def _as_datetime(instant: Instant | str) -> datetime:
    return datetime.fromtimestamp(to_seconds(instant), UTC)
