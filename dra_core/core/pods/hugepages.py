"""Huge page sizes, and the one that an `emptyDir` volume gets."""

from dra_core.core.pods.resources import HUGE_PAGES
from dra_core.errors import ManifestError
from dra_core.model.meta import describe_key
from dra_core.model.pod import Pod
from dra_core.model.quantity import Quantity

_MEDIUM = "HugePages"


def page_size(text: str) -> Quantity | None:
    """The size that follows `hugepages-` or `HugePages-`. None unless it is a positive whole number of bytes."""
    try:
        size = Quantity(text)
    except ValueError:
        return None
    return size if size > 0 and size.value.denominator == 1 else None


def hugepage_size(pod: Pod, medium: str) -> Quantity | None:
    """The page size of a volume with this medium, in a pod that has its defaults."""
    if medium != _MEDIUM and not medium.startswith(f"{_MEDIUM}-"):
        return None
    names = (name for each in pod.spec.containers + pod.spec.init_containers for name in each.resources.requests)
    sizes = (page_size(name.removeprefix(HUGE_PAGES)) for name in names if name.startswith(HUGE_PAGES))
    requested = sorted({size for size in sizes if size is not None})
    if medium == _MEDIUM:
        if len(requested) == 1:
            return requested[0]
        fault = "needs the pod to request exactly one page size"
    elif (size := page_size(medium.removeprefix(f"{_MEDIUM}-"))) is None:
        fault = "must end in a page size, as HugePages-2Mi does"
    elif size in requested:
        return size
    else:
        fault = f"needs a container that requests {HUGE_PAGES}{size}"
    listed = ", ".join(map(str, requested)) or "none"
    message = f"{describe_key(pod.key)}: emptyDir.medium {medium!r} {fault}; requested sizes: {listed}"
    raise ManifestError(message, kind=pod.kind, name=pod.metadata.name)
