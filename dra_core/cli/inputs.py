"""What a command works on: the files and the cluster that it was given, as existing state and as new objects."""

import argparse
import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dra_core.cli.options import UsageError, gates_from
from dra_core.cli.terminal import Progress
from dra_core.core.gates.features import FeatureGates
from dra_core.errors import Forbidden, ManifestError
from dra_core.manifests.load import read_objects
from dra_core.model.meta import Object, with_metadata
from dra_core.model.registry import BUILT_IN
from dra_core.simulation.advice import warn
from dra_core.simulation.inputs import Inputs, is_existing

# Claims come before pods and groups: were it otherwise, a claim made in between would seem to have lost its owner.
_LIVE_KINDS = ("ResourceClaim", "Pod", "PodGroup", "ResourceClaimTemplate", "ResourceQuota", "Workload")
_LIVE_CLUSTER_KINDS = ("DeviceClass", "Namespace")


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
    return Inputs.of(objects, gates) if gates else Inputs.of(objects, *_read_cluster(args, objects, progress))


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


def _read_cluster(
    args: argparse.Namespace, given: list[Object], progress: Progress
) -> tuple[FeatureGates, list[Object]]:
    from dra_core.kube import KubernetesApi  # It needs an extra.

    named = {obj.key[1] for obj in given if BUILT_IN[obj.key[0]].bare and obj.key[1]}
    namespaces = sorted({args.namespace, *named}) if args.namespace else [None]
    found: list[Object] = []
    with KubernetesApi.from_kubeconfig(args.kubeconfig, args.context) as api:
        gates = gates_from(args, api.release)
        for kind in progress("Listing kinds:", _LIVE_KINDS):
            found += (obj for namespace in namespaces for obj in api.list(kind, namespace))
        for kind in _LIVE_CLUSTER_KINDS:
            try:
                found += api.list(kind)
            except Forbidden as error:
                warn(f"going on without any {kind}: {error.message}")
    return gates, found
