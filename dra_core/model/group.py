"""The kinds of `scheduling.k8s.io` through which pods share claims."""

from dra_core.model.frozen import NO_ITEMS, NO_MAP, JsonMap
from dra_core.model.meta import Object, ObjectMeta
from dra_core.model.pod import Entry, EntryStatus
from dra_core.model.struct import Struct, blank, struct


@struct
class PodGroupSpec(Struct):
    resource_claims: tuple[Entry, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class PodGroupStatus(Struct):
    resource_claim_statuses: tuple[EntryStatus, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class PodGroup(Object):
    """Pods that are scheduled together. They can share claims under a single reservation."""

    api_version: str = "scheduling.k8s.io/v1beta1"
    metadata: ObjectMeta = blank(ObjectMeta)
    spec: PodGroupSpec = blank(PodGroupSpec)
    status: PodGroupStatus = blank(PodGroupStatus)
    extra: JsonMap = NO_MAP
    kind = "PodGroup"


@struct
class PodGroupTemplate(Struct):
    name: str = ""
    resource_claims: tuple[Entry, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class WorkloadSpec(Struct):
    pod_group_templates: tuple[PodGroupTemplate, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class Workload(Object):
    """Templates for PodGroups. By itself it causes nothing: see `pod_group_from`."""

    api_version: str = "scheduling.k8s.io/v1beta1"
    metadata: ObjectMeta = blank(ObjectMeta)
    spec: WorkloadSpec = blank(WorkloadSpec)
    extra: JsonMap = NO_MAP
    kind = "Workload"
