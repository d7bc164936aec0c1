"""The built-in kinds that make pods from a template: where the template is, and the fields beside it."""

from typing import Any

from dra_core.errors import Cause, ManifestError
from dra_core.model.converter import structure
from dra_core.model.frozen import NO_ITEMS, NO_MAP, FieldError, JsonMap, describe, format_path
from dra_core.model.meta import Object, ObjectMeta
from dra_core.model.pod import PodSpec
from dra_core.model.struct import Struct, blank, struct

SPEC_PATHS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "DaemonSet", "Job"), ("spec",)
    ),
    "CronJob": ("spec", "jobTemplate", "spec"),
}
"""For each kind, the path of the struct that holds `template`."""


@struct
class PodTemplateSpec(Struct):
    metadata: ObjectMeta = blank(ObjectMeta)
    spec: PodSpec = blank(PodSpec)
    extra: JsonMap = NO_MAP


@struct
class VolumeClaimTemplate(Struct):
    metadata: ObjectMeta = blank(ObjectMeta)
    extra: JsonMap = NO_MAP


@struct
class Ordinals(Struct):
    start: int = 0
    extra: JsonMap = NO_MAP


@struct
class PodMaker(Struct):
    """The fields that decide what pods a workload has. Each kind has only some of them."""

    template: PodTemplateSpec = blank(PodTemplateSpec)
    replicas: int = 1
    ordinals: Ordinals = blank(Ordinals)
    volume_claim_templates: tuple[VolumeClaimTemplate, ...] = NO_ITEMS
    parallelism: int = 1
    completions: int | None = None
    suspend: bool = False
    extra: JsonMap = NO_MAP


def pod_maker(obj: Object) -> PodMaker | None:
    """The part of a workload that makes pods, or None for any other kind.

    Raises:
        ManifestError: A field of that part has the wrong type.
    """
    path = SPEC_PATHS.get(obj.key[0])
    if path is None:
        return None
    spec: Any = obj.extra
    for depth, step in enumerate(path, 1):
        spec = spec.get(step)
        if spec is None:
            return blank(PodMaker)
        if not isinstance(spec, dict):
            raise _unreadable(obj, FieldError(f"expected a mapping, got {describe(spec)}", *path[:depth]))
    try:
        return structure(spec, PodMaker)
    except FieldError as error:
        raise _unreadable(obj, error.under(*path)) from None


def _unreadable(obj: Object, error: FieldError) -> ManifestError:
    field, name = format_path(error.path), obj.metadata.name
    message = f"{obj.kind} {name[:253]!r}: {field}: {error.cause}"
    return ManifestError(message, kind=obj.kind, name=name, causes=[Cause(field, error.cause)])
