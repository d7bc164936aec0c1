"""A time after which the code in one context may send no more requests. Leader election sets it."""

import math
import time
from contextvars import ContextVar

from attrs import define, field

from dra_core.errors import Unavailable


@define
class Deadline:
    """Its owner may move it from another thread.

    Attributes:
        at: When sending stops, on the monotonic clock.
        grace: How much longer a request that was sent may take.
        urgent: Whether requests go ahead of the client's own rate limit.
    """

    at: float
    grace: float = 0.0
    urgent: bool = False
    _closed: bool = field(default=False, init=False)

    def left(self) -> float:
        """The seconds until it passes."""
        return 0.0 if self._closed else self.at - time.monotonic()

    def extend(self, to: float) -> None:
        """Has no effect once it has passed."""
        if self.left() > 0:
            self.at = to

    def close(self) -> None:
        self._closed = True


DEADLINE: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def time_for_request() -> float:
    """How long a request that is sent now may take. Raises `Unavailable` if it may not be sent."""
    if (deadline := DEADLINE.get()) is None:
        return math.inf
    if (left := deadline.left()) <= 0:
        raise Unavailable("the request was not sent, because the Lease was not renewed in time")
    return left + deadline.grace
