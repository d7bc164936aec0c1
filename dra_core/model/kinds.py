"""The built-in kinds: their API group, their name in URLs, their scope, and the releases that serve each version."""

from typing import NamedTuple
from urllib.parse import quote

RESOURCE_GROUP = "resource.k8s.io"
SCHEDULING_GROUP = "scheduling.k8s.io"


class Served(NamedTuple):
    """An API version, and the first and last minor release that serve it."""

    version: str
    first: int = 0
    last: int = 10**6


class KindInfo(NamedTuple):
    """What the API says of a kind. `versions` starts with the preferred one."""

    kind: str
    group: str
    plural: str
    namespaced: bool = True
    versions: tuple[Served, ...] = (Served("v1"),)

    @property
    def resource(self) -> str:
        """The name in messages and quotas, such as `resourceclaims.resource.k8s.io`."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    def served(self, minor: int) -> list[str]:
        """The values of `apiVersion` that release 1.`minor` serves, the preferred one first."""
        return [self.api_version(v.version) for v in self.versions if v.first <= minor <= v.last]

    def newest(self, minor: int) -> str:
        """The preferred `apiVersion` of a release, or the oldest of all if the release predates the kind."""
        for served in self.versions:
            if served.first <= minor:
                break
        return self.api_version(served.version)

    def api_version(self, version: str) -> str:
        return f"{self.group}/{version}" if self.group else version


_DRA = (Served("v1", 34), Served("v1beta2", 33), Served("v1beta1", 32), Served("v1alpha3", 31, 33))
_CLASSIC_DRA = (Served("v1alpha2", 27, 30), Served("v1alpha1", 26, 26))
_GROUPS = (Served("v1beta1", 37), Served("v1alpha3", 37), Served("v1alpha2", 36, 36))

KINDS = {
    info.kind: info
    for info in (
        KindInfo("Pod", "", "pods"),
        KindInfo("Namespace", "", "namespaces", False),
        KindInfo("ResourceQuota", "", "resourcequotas"),
        KindInfo("ResourceClaim", RESOURCE_GROUP, "resourceclaims", True, _DRA + _CLASSIC_DRA),
        KindInfo("ResourceClaimTemplate", RESOURCE_GROUP, "resourceclaimtemplates", True, _DRA + _CLASSIC_DRA),
        KindInfo("DeviceClass", RESOURCE_GROUP, "deviceclasses", False, _DRA),
        KindInfo("ResourceSlice", RESOURCE_GROUP, "resourceslices", False, (*_DRA, Served("v1alpha2", 30, 30))),
        KindInfo("ResourceClass", RESOURCE_GROUP, "resourceclasses", False, _CLASSIC_DRA),
        KindInfo("PodGroup", SCHEDULING_GROUP, "podgroups", True, _GROUPS),
        KindInfo("Workload", SCHEDULING_GROUP, "workloads", True, (*_GROUPS, Served("v1alpha1", 35, 35))),
        KindInfo("PriorityClass", SCHEDULING_GROUP, "priorityclasses", False),
        KindInfo("Node", "", "nodes", False),
        KindInfo("Event", "", "events"),
        KindInfo("ConfigMap", "", "configmaps"),
        KindInfo("Secret", "", "secrets"),
        KindInfo("Service", "", "services"),
        KindInfo("ServiceAccount", "", "serviceaccounts"),
        KindInfo("PodTemplate", "", "podtemplates"),
        KindInfo("ReplicationController", "", "replicationcontrollers"),
        KindInfo("Deployment", "apps", "deployments"),
        KindInfo("ReplicaSet", "apps", "replicasets"),
        KindInfo("StatefulSet", "apps", "statefulsets"),
        KindInfo("DaemonSet", "apps", "daemonsets"),
        KindInfo("Job", "batch", "jobs"),
        KindInfo("CronJob", "batch", "cronjobs"),
    )
}


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def qualified_kind(api_version: str, kind: str) -> str:
    """A kind's name in keys: bare if it is built in, else with its group, so Kueue's Workload is not taken for ours."""
    group, info = group_of(api_version), KINDS.get(kind)
    return kind if not group or (info and info.group == group) else f"{kind}.{group}"


def kind_info(kind: str) -> KindInfo:
    """The row of a qualified kind. One that is not built in gets the usual plural."""
    if kind in KINDS:
        return KINDS[kind]
    bare, _, group = kind.partition(".")
    name = bare.lower()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return KindInfo(bare, group, f"{name[:-1]}ies")
    return KindInfo(bare, group, name + ("es" if name.endswith(("s", "x")) else "s"))


def scope(kind: str, namespace: str) -> str:
    """The namespace in an object's key: none for a cluster-scoped kind, and `default` if a namespaced one has none."""
    info = KINDS.get(kind)
    if info is None:
        return namespace
    return (namespace or "default") if info.namespaced else ""


def url_path(
    api_version: str, kind: str | KindInfo, namespace: str = "", name: str = "", subresource: str | None = None
) -> str:
    """The URL path of a collection, an object or a subresource. Every part stays one segment, whatever it holds."""
    group, _, version = api_version.rpartition("/")
    parts = ["apis", group, version] if group else ["api", version]
    parts += ["namespaces", namespace] if namespace else []
    parts += [(kind_info(kind) if isinstance(kind, str) else kind).plural, name, subresource or ""]
    return "".join(f"/{_segment(part)}" for part in parts if part)


def _segment(text: str) -> str:
    return text.replace(".", "%2E") if text in (".", "..") else quote(text, safe="", errors="backslashreplace")
