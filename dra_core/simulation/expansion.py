"""The pods that a workload stands for."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice

from dra_core.core.admission.fields import invalid
from dra_core.core.claims.names import candidate_names
from dra_core.core.workloads.spec import SPEC_PATHS, PodMaker, pod_maker
from dra_core.errors import DraError, Invalid
from dra_core.model.frozen import freeze
from dra_core.model.meta import Key, Object, ObjectMeta, OwnerReference, describe, describe_key
from dra_core.model.pod import Pod, PodSpec
from dra_core.model.struct import evolve

MAX_PODS = 500_000
"""How many pods all the workloads of one run may stand for."""

_STAND_FOR_ONE = {
    "DaemonSet": "stands for one pod here; a cluster runs one on each node",
    "CronJob": "stands for one pod here; a cluster runs a Job each time that it is due",
}
_JOBS = ("Job", "CronJob")


def check_size(objects: Iterable[Object]) -> None:
    """Refuses, before any work is done, workloads that stand for too many pods."""
    counts = [(max(_count(obj, maker), 0), obj) for obj in objects if (maker := pod_maker(obj))]
    if (total := sum(count for count, _ in counts)) > MAX_PODS:
        count, largest = max(counts, key=lambda each: each[0])
        field = "spec.parallelism" if largest.kind == "Job" else "spec.replicas"
        raise DraError(
            f"{describe(largest)}: {field}: with these {count:,}, the workloads stand for {total:,} pods; "
            f"the limit is {MAX_PODS:,}"
        )


def check_workload(obj: Object) -> None:
    """Raises `Invalid` for a count that the server refuses. The template is checked in the pods that it gives."""
    if maker := pod_maker(obj):
        path, fields = (
            ".".join(SPEC_PATHS[obj.kind]),
            ("parallelism", "completions") if obj.kind in _JOBS else ("replicas",),
        )
        counts = {f"{path}.{field}": getattr(maker, field) or 0 for field in fields}
        if causes := [
            invalid(at, count, "must be greater than or equal to 0") for at, count in counts.items() if count < 0
        ]:
            raise Invalid.of(obj.kind, obj.metadata.name, causes)


def remark(workload: Object) -> str | None:
    """What a reader would not expect of the workload's pods."""
    maker = pod_maker(workload)
    if maker is None:
        return None
    if not _count(workload, maker):
        return f"{describe_key(workload.key)} {'is suspended, so it ' if maker.suspend else ''}has no pods"
    return f"{describe_key(workload.key)} {_STAND_FOR_ONE[workload.kind]}" if workload.kind in _STAND_FOR_ONE else None


def pods_of(workload: Object, taken: Container[Key]) -> list[Pod]:
    """The pods of a stored workload. A name that Kubernetes would draw at random is none of `taken`."""
    maker = pod_maker(workload)
    if maker is None:
        return []
    meta, count = workload.metadata, _count(workload, maker)
    owner = OwnerReference(workload.api_version, workload.kind, meta.name, meta.uid, True, True)
    given, spec = maker.template.metadata, _with_volumes(maker)
    shared = ObjectMeta(
        namespace=meta.namespace,
        labels=given.labels,
        annotations=given.annotations,
        finalizers=given.finalizers,
        owner_references=(owner,),
    )
    if workload.kind == "StatefulSet":
        names = [f"{meta.name}-{maker.ordinals.start + ordinal}" for ordinal in range(count)]
    else:
        names = sorted(islice(_free_names(workload, taken), count))
    return [Pod("v1", evolve(shared, name=name), spec) for name in names]


def _count(workload: Object, maker: PodMaker) -> int:
    if workload.kind in _STAND_FOR_ONE:
        return 1
    if workload.kind != "Job":
        return maker.replicas
    if maker.suspend:
        return 0
    return maker.parallelism if maker.completions is None else min(maker.parallelism, maker.completions)


def _free_names(workload: Object, taken: Container[Key]) -> Iterator[str]:
    given = set()
    for name in candidate_names(f"{workload.metadata.name}-", describe_key(workload.key)):
        if name not in given and ("Pod", workload.key[1], name) not in taken:
            given.add(name)
            yield name


def _with_volumes(maker: PodMaker) -> PodSpec:
    """A StatefulSet's containers may mount volumes that only its `volumeClaimTemplates` define."""
    spec, names = maker.template.spec, [each.metadata.name for each in maker.volume_claim_templates]
    volumes = spec.extra.get("volumes") or ()
    if not names or not isinstance(volumes, tuple):
        return spec
    kept = [volume for volume in volumes if not isinstance(volume, dict) or volume.get("name") not in names]
    added = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in names]
    return evolve(spec, extra=freeze({**spec.extra, "volumes": added + kept}))
