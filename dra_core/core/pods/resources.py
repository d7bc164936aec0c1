"""Arithmetic on resource lists, and a pod's totals. No function changes a list, and any may return one it was given."""

from collections.abc import Callable

from dra_core.core.gates.features import FeatureGates
from dra_core.model.frozen import NO_MAP, FrozenDict
from dra_core.model.pod import Container, PodSpec, ResourceList, Resources
from dra_core.model.quantity import rounded_to_milli

CPU_AND_MEMORY = ("cpu", "memory")
HUGE_PAGES = "hugepages-"
"""The prefix of a huge page resource. The page size follows it."""


def add(a: ResourceList, b: ResourceList) -> ResourceList:
    """The sum, name by name."""
    if not a or not b:
        return a or b
    return FrozenDict({**a, **{name: a[name] + amount if name in a else amount for name, amount in b.items()}})


def maximum(a: ResourceList, b: ResourceList) -> ResourceList:
    """The greater amount of each name. On a tie `a` wins, which decides the spelling."""
    if not a or not b:
        return a or b
    greater = {name: amount for name, amount in b.items() if name not in a or a[name] < amount}
    return FrozenDict({**a, **greater}) if greater else a


def rounded(amounts: ResourceList) -> ResourceList:
    """Each amount rounded up to a multiple of `1m`, as on every write. The same list if none changes."""
    for amount in amounts.values():
        if rounded_to_milli(amount) is not amount:
            return FrozenDict({name: rounded_to_milli(each) for name, each in amounts.items()})
    return amounts


def is_sidecar(init_container: Container) -> bool:
    """Whether an init container keeps running beside the containers."""
    return init_container.restart_policy == "Always"


def container_total(spec: PodSpec, list_of: Callable[[Container], ResourceList]) -> ResourceList:
    """The most that a pod's containers need at any one time, where `list_of` says what one needs.

    Containers and sidecars run together. A plain init container runs beside the sidecars declared before it.
    """
    total: ResourceList = NO_MAP
    for container in spec.containers:
        total = add(total, list_of(container))
    if not spec.init_containers:
        return total
    sidecars: ResourceList = NO_MAP
    starting: ResourceList = NO_MAP
    for container in spec.init_containers:
        amounts = list_of(container)
        if is_sidecar(container):
            total, sidecars = add(total, amounts), add(sidecars, amounts)
        else:
            starting = maximum(starting, add(amounts, sidecars))
    return maximum(total, starting)


def pod_level_resources(spec: PodSpec, gates: FeatureGates | None) -> Resources | None:
    """`spec.resources`, if it has an amount and PodLevelResources is on, as it is taken to be without `gates`."""
    resources = spec.resources
    if (resources.requests or resources.limits) and (gates is None or gates.enabled("PodLevelResources")):
        return resources
    return None
