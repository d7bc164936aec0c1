"""The form of a row in the table of gated fields, and the few behaviours that a row can name beyond removing a path."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from dra_core.core.gates.history import NEWEST, OLDEST
from dra_core.core.gates.paths import REMOVE, Path, expand, field_of, items_of

ABBREVIATIONS = {
    "$CONTAINER": "spec.{initContainers,containers,ephemeralContainers}[]",
    "$STATUS": "status.{initContainerStatuses,containerStatuses,ephemeralContainerStatuses}[]",
    "$PROBE": "$CONTAINER.{livenessProbe,readinessProbe,startupProbe}",
    "$HOOK": "$CONTAINER.lifecycle.{postStart,preStop}",
    "$SPREAD": "spec.topologySpreadConstraints[]",
    "$TERM": "spec.affinity.{podAffinity,podAntiAffinity}.{requiredDuringSchedulingIgnoredDuringExecution[],"
    "preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm}",
    "$VOLUME": "spec.volumes[]",
    "$SOURCE": "$VOLUME.projected.sources[]",
    "$REQUEST": "spec.devices.requests[]",
    "$ASK": "$REQUEST.{exactly,firstAvailable[]}",
    "$RESULT": "status.allocation.devices.results[]",
    "$DEVICE": "spec.devices[]",
}

SELF, EACH, NEVER = "self", "each", ""
"""What counts as use: the row's own paths; each of them for itself alone; nothing."""


def since(minor: int) -> frozenset[int]:
    return frozenset(range(minor, NEWEST + 1))


def until(minor: int) -> frozenset[int]:
    return frozenset(range(OLDEST, minor + 1))


def only(minor: int) -> frozenset[int]:
    return frozenset({minor})


class Quirk(NamedTuple):
    """How a row departs from plain removal.

    Attributes:
        note: The departure in a sentence, for the manual.
        spares: Given a path and its value, whether the match is neither dropped nor use.
        value: What takes the place of a match.
        prune: How many of a match's parents go too, if left empty.
        widen: Given the object and the paths that matched, the paths to drop in their place.
    """

    note: str = ""
    spares: Callable[[Path, Any], bool] = lambda path, value: False
    value: Any = REMOVE
    prune: int = 0
    widen: Callable[[Any, list[Path]], Iterator[Path]] = lambda obj, paths: iter(paths)


class Row(NamedTuple):
    """In `releases`, `paths` are dropped if one of `gates` is off and the old object has nothing at `in_use`.

    The first three are lists separated by spaces. `self` in `in_use` stands for `paths`.
    """

    gates: str
    paths: str
    in_use: str = SELF
    releases: frozenset[int] = since(OLDEST)
    quirk: Quirk = Quirk()

    def split(self) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        """The groups of plain patterns that stand or fall together, each with the patterns that are use of it."""
        paths = _patterns(self.paths)
        if self.in_use == EACH:
            return [((path,), (path,)) for path in paths]
        return [(paths, _patterns(" ".join(self.paths if word == SELF else word for word in self.in_use.split())))]


@cache
def _patterns(text: str) -> tuple[str, ...]:
    while "$" in text:
        text = re.sub(r"\$[A-Z]+", lambda name: ABBREVIATIONS[name[0]], text)
    return tuple(expand(text))


def _volumes_and_their_mounts(pod: Any, images: list[Path]) -> Iterator[Path]:
    yield from (path[:-1] for path in images)
    spec, doomed = field_of(pod, "spec"), {path[-2] for path in images}
    names = {field_of(volume, "name") for index, volume in enumerate(items_of(spec, "volumes")) if index in doomed}
    for group in ("initContainers", "containers", "ephemeralContainers"):
        for index, container in enumerate(items_of(spec, group)):
            for position, mount in enumerate(items_of(container, "volumeMounts")):
                if (name := field_of(mount, "name")) and name in names:
                    yield "spec", group, index, "volumeMounts", position


_APPARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/"

APPARMOR_KEYS = Quirk(
    f"Only the keys that start with `{_APPARMOR_PREFIX}`.",
    spares=lambda path, _: not str(path[-1]).startswith(_APPARMOR_PREFIX),
)
SIDECARS_STAY = Quirk(
    "`restartPolicy: Always` on an init container is neither dropped nor use.",
    spares=lambda path, value: path[1] == "initContainers" and path[-1] == "restartPolicy" and value == "Always",
)
BECOMES_DEFAULT = Quirk(
    "The value becomes `Default`, which does not count as using the feature.",
    spares=lambda _, value: value == "Default",
    value="Default",
)
EMPTY_HOOK_GOES = Quirk("A hook left empty goes too, and then a `lifecycle` left empty.", prune=2)
EMPTY_LIFECYCLE_GOES = Quirk("A `lifecycle` left empty goes too.", prune=1)
WHOLE_VOLUME_GOES = Quirk("The whole volume goes, and every mount of it.", widen=_volumes_and_their_mounts)
