"""The steps of a write in which kinds differ."""

from typing import Generic, TypeVar

from dra_core.core.admission.fields import Causes
from dra_core.core.gates.features import FeatureGates
from dra_core.core.view import View
from dra_core.model.meta import Object

T = TypeVar("T", bound=Object)


class Strategy(Generic[T]):
    """One kind's rules, in the order in which a write meets them. The base class is for kinds that have none.

    A step that changes nothing returns the very object it was given, and so for each part of it. Later steps
    skip a part that `is` the stored one.
    """

    def serves(self, subresource: str, gates: FeatureGates) -> bool:
        return False

    def default(self, new: T, old: T | None, gates: FeatureGates) -> T:
        """Fills in defaults. `old` is the stored object, None on create."""
        return new

    def reset(self, new: T, old: T | None, subresource: str | None, gates: FeatureGates) -> T:
        """Takes back whatever this write may not set. Disabled fields are dropped next."""
        return new

    def derive(self, new: T, old: T | None, subresource: str | None, gates: FeatureGates) -> T:
        """Sets what the server computes from the result of dropping, such as `metadata.generation`."""
        return new

    def validate(self, new: T, old: T | None, subresource: str | None, view: View, gates: FeatureGates) -> Causes:
        """Every fault outside the metadata that all kinds share."""
        return iter(())
