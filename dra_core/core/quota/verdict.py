"""The answer to "does it fit?", as data."""

import attrs

from dra_core.model.quantity import Quantity


@attrs.frozen
class QuotaLine:
    """What a write would add under one name of one quota.

    Attributes:
        quota: The name of the ResourceQuota.
        name: The name that it limits, such as `requests.cpu`.
        requested: What the write adds, always above zero.
        used: What the quota's status shows before the write, or zero if it shows nothing.
        hard: The limit.
    """

    quota: str
    name: str
    requested: Quantity
    used: Quantity
    hard: Quantity

    @property
    def exceeded(self) -> bool:
        """Whether the write would go over the limit."""
        return self.used + self.requested > self.hard


@attrs.frozen
class QuotaVerdict:
    """Whether quota admits a write. It is true if so.

    Attributes:
        lines: Each name that the write adds to, in each quota that applies, sorted by quota and name.
        message: The text of the server's 403, or None if the write is admitted.
        quota: The name of the quota that the message is about, or None.
    """

    lines: tuple[QuotaLine, ...] = ()
    message: str | None = None
    quota: str | None = None

    @property
    def allowed(self) -> bool:
        """Whether every quota admits the write."""
        return self.message is None

    def __bool__(self) -> bool:
        return self.message is None
