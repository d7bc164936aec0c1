"""ResourceQuota."""

from dra_core.model.frozen import NO_ITEMS, NO_MAP, JsonMap
from dra_core.model.meta import Object, ObjectMeta
from dra_core.model.pod import ResourceList
from dra_core.model.struct import Struct, blank, struct


@struct
class ScopeExpression(Struct):
    scope_name: str = ""
    operator: str = ""
    values: tuple[str, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class ScopeSelector(Struct):
    match_expressions: tuple[ScopeExpression, ...] = NO_ITEMS
    extra: JsonMap = NO_MAP


@struct
class ResourceQuotaSpec(Struct):
    hard: ResourceList = NO_MAP
    scopes: tuple[str, ...] = NO_ITEMS
    scope_selector: ScopeSelector = blank(ScopeSelector)
    extra: JsonMap = NO_MAP


@struct
class ResourceQuotaStatus(Struct):
    hard: ResourceList = NO_MAP
    used: ResourceList = NO_MAP
    extra: JsonMap = NO_MAP


@struct
class ResourceQuota(Object):
    """Limits on what the objects of one namespace may use together."""

    api_version: str = "v1"
    metadata: ObjectMeta = blank(ObjectMeta)
    spec: ResourceQuotaSpec = blank(ResourceQuotaSpec)
    status: ResourceQuotaStatus = blank(ResourceQuotaStatus)
    extra: JsonMap = NO_MAP
    kind = "ResourceQuota"
