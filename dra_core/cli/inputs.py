"""What a command works on: the files and the cluster that it was given, as existing state and as new objects."""

import argparse
import gc
import json
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from dra_core.cli.options import UsageError, gates_from
from dra_core.cli.terminal import Progress
from dra_core.core.gates.features import FeatureGates
from dra_core.errors import DraWarning, Forbidden, ManifestError
from dra_core.manifests.load import read_objects
from dra_core.model.clock import to_seconds
from dra_core.model.codec import to_manifest
from dra_core.model.converter import unstructure
from dra_core.model.kinds import KINDS
from dra_core.model.meta import Key, Object, describe_key, with_metadata

_FIXED_TIME = datetime(2026, 1, 1, tzinfo=UTC).timestamp()

# Claims come before pods and groups: were it otherwise, a claim made in between would seem to have lost its owner.
_LIVE_KINDS = ("ResourceClaim", "Pod", "PodGroup", "ResourceClaimTemplate", "ResourceQuota", "Workload")
_LIVE_CLUSTER_KINDS = ("DeviceClass", "Namespace")


class Inputs(NamedTuple):
    """Both lists are sorted, so that the order of files and documents cannot matter.

    Attributes:
        existing: Objects of a dump or of a cluster, to be taken as they are.
        new: Objects to create.
        live: Whether `existing` comes from a cluster, and so lacks nothing.
        now: The time at which to decide.
    """

    gates: FeatureGates
    existing: list[Object]
    new: list[Object]
    live: bool
    now: float


def warn(message: str) -> None:
    warnings.warn(message, DraWarning, stacklevel=2)


@contextmanager
def working() -> Iterator[Progress]:
    """Shows progress, and pauses the cycle collector, which would only walk a large dump again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with Progress() as progress:
            yield progress
    finally:
        if collecting:
            gc.enable()


def gather(args: argparse.Namespace, progress: Progress) -> Inputs:
    """Reads what the options of `plan` and `quota` name."""
    paths = [*args.paths, *args.files]
    if not args.cluster and (args.kubeconfig or args.context):
        raise UsageError("--kubeconfig and --context need --cluster")
    if not args.cluster and not paths:
        raise UsageError("nothing to read: give a file, a directory, - for standard input, or --cluster")
    gates = None if args.cluster else gates_from(args)
    objects = read_paths(paths, args.namespace, progress)
    existing: list[Object] = []
    new: list[Object] = []
    for obj in objects:
        (existing if is_existing(obj) else new).append(obj)
    existing = _one_of_each(existing)
    if gates is None:
        gates, found = _read_cluster(args, objects, progress)
        existing = sorted({obj.key: obj for obj in (*found, *existing)}.values(), key=lambda obj: obj.key)
    now = datetime.now(UTC).timestamp() if args.cluster else _just_after(existing)
    return Inputs(gates, existing, _in_order(new), args.cluster, now)


def read_paths(paths: Sequence[str], namespace: str | None, progress: Progress) -> list[Object]:
    """The objects of files, directories and standard input. Those that name no namespace get `namespace`, if any."""

    def on_object(obj: Object) -> None:
        if not obj.metadata.name and is_existing(obj):
            raise ManifestError(f"a {obj.kind} has a UID or a status, as in a dump, but no metadata.name")
        progress.step()

    objects = []
    for path in dict.fromkeys(paths):
        if not path:
            raise UsageError("a path is empty")
        if path == "-" and sys.stdin is None:
            raise UsageError("standard input is closed")
        progress.begin(f"Reading {path}")
        objects += read_objects(getattr(sys.stdin, "buffer", sys.stdin) if path == "-" else Path(path), on_object)
    if paths and not objects:
        warn("the input has no objects")
    return [_in_namespace(obj, namespace) for obj in objects] if namespace else objects


def _in_namespace(obj: Object, namespace: str) -> Object:
    return with_metadata(obj, namespace=namespace) if obj.key[1] and not obj.metadata.namespace else obj


def is_existing(obj: Object) -> bool:
    """Whether it has a UID or a status. The zeros and empty maps that `--dry-run=client` prints are no status."""
    if obj.metadata.uid:
        return True
    status = getattr(obj, "status", None)
    return _says_something(obj.extra.get("status") if status is None else unstructure(status))


def _says_something(value: Any) -> bool:
    return any(map(_says_something, value.values())) if isinstance(value, dict) else bool(value)


def _by_key(objects: Iterable[Object]) -> list[tuple[Key, list[Object]]]:
    groups: dict[Key, list[Object]] = defaultdict(list)
    for obj in objects:
        groups[obj.key].append(obj)
    return sorted(groups.items())


def _content(obj: Object) -> str:
    return json.dumps(to_manifest(obj), sort_keys=True)


def _in_order(objects: Iterable[Object]) -> list[Object]:
    """A named object that several files repeat, as they do a Namespace, counts once."""
    ordered: list[Object] = []
    for key, same in _by_key(objects):
        if len(same) > 1:
            same.sort(key=_content)
        ordered += dict.fromkeys(same) if key[2] and len(same) > 1 else same
    return ordered


def _one_of_each(objects: Iterable[Object]) -> list[Object]:
    chosen = []
    for key, same in _by_key(objects):
        if len(same) > 1 and len(set(same)) > 1:
            warn(f"{describe_key(key)} is in the dump more than once; the highest resourceVersion counts")
            same.sort(key=lambda obj: (obj.metadata.resource_version.zfill(20), _content(obj)))
        chosen.append(same[-1])
    return chosen


def _just_after(dump: Iterable[Object]) -> float:
    """A time that depends on the input alone, and at which all that is new is younger than all that exists."""
    stamps = {obj.metadata.creation_timestamp for obj in dump}
    return max((to_seconds(stamp) + 1 for stamp in stamps if stamp), default=_FIXED_TIME)


def _read_cluster(
    args: argparse.Namespace, given: list[Object], progress: Progress
) -> tuple[FeatureGates, list[Object]]:
    from dra_core.kube import KubernetesApi  # It needs an extra.

    named = {obj.key[1] for obj in given if obj.key[0] in KINDS and obj.key[1]}
    namespaces = sorted({args.namespace, *named}) if args.namespace else [None]
    found: list[Object] = []
    with KubernetesApi.from_kubeconfig(args.kubeconfig, args.context) as api:
        gates = gates_from(args, api.release)
        for kind in progress.over("Listing kinds:", _LIVE_KINDS):
            found += (obj for namespace in namespaces for obj in api.list(kind, namespace))
        for kind in _LIVE_CLUSTER_KINDS:
            try:
                found += api.list(kind)
            except Forbidden as error:
                warn(f"going on without any {kind}: {error.message}")
    return gates, found
