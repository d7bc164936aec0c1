"""The shapes of `resource.k8s.io` `v1beta1` and `v1alpha3`, converted at the edge.

There, a request's fields lie in the request itself and not under `exactly`, and a device's fields under `basic`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from dra_core.model.frozen import FieldError
from dra_core.model.registry import BUILT_IN

Reshape = Callable[[Mapping[str, Any]], Mapping[str, Any]]

OLDER_VERSIONS = ("resource.k8s.io/v1beta1", "resource.k8s.io/v1alpha3")
ASK_FIELDS = ("deviceClassName", "selectors", "allocationMode", "count", "adminAccess", "tolerations", "capacity")


def _nest_request(request: Mapping[str, Any]) -> Mapping[str, Any]:
    if request.get("exactly") is not None:
        raise FieldError("this API version has no such field: put its fields in the request, or use v1", "exactly")
    ask = {key: request[key] for key in ASK_FIELDS if key in request}
    if not any(value not in (None, "", [], ()) and (key, value) != ("count", 0) for key, value in ask.items()):
        return request
    return {key: value for key, value in request.items() if key not in ask} | {"exactly": ask}


def _lifting(field: str) -> Reshape:
    def lift(item: Mapping[str, Any]) -> Mapping[str, Any]:
        inner = item.get(field)
        if not isinstance(inner, Mapping):
            return item
        return {key: value for key, value in item.items() if key != field} | dict(inner)

    return lift


def _lift_device(device: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in device:
        if key not in ("name", "basic"):
            raise FieldError("in this API version a device's fields lie under `basic`", str(key))
    lifted = _lifting("basic")(device)  # An empty `basic` stays, to come back even if all its fields are dropped.
    return lifted if lifted is device else {**lifted, "basic": {}}


def _nest_device(device: Mapping[str, Any]) -> Mapping[str, Any]:
    basic = {key: value for key, value in device.items() if key not in ("name", "basic")}
    return {key: value for key, value in device.items() if key not in basic} | ({"basic": basic} if basic else {})


# For the last step of a row's `reshaped`: how one item goes to the shape of v1, and back.
_ITEMS: dict[str, tuple[Reshape, Reshape]] = {
    "requests": (_nest_request, _lifting("exactly")),
    "devices": (_lift_device, _nest_device),
}


def to_v1_shape(data: Mapping[str, Any], api_version: str, kind: str, *, back: bool = False) -> Any:
    """`data` in the internal shape, or `back` from it. It is returned itself if it needs no change."""
    if api_version not in OLDER_VERSIONS or not (where := BUILT_IN[kind].reshaped):
        return data
    path = tuple(where.split("."))
    return _reshape(data, path, _ITEMS[path[-1]][back])


def from_v1_shape(data: dict[str, Any], api_version: str, kind: str) -> Any:
    return to_v1_shape(data, api_version, kind, back=True)


def _reshape(value: Any, path: tuple[str, ...], reshape: Reshape) -> Any:
    """Anything of the wrong type passes through, for the converter to report."""
    if path:
        if not isinstance(value, Mapping) or path[0] not in value:
            return value
        try:
            return {**value, path[0]: _reshape(value[path[0]], path[1:], reshape)}
        except FieldError as error:
            raise error.under(path[0]) from None
    if not isinstance(value, list | tuple):
        return value
    items: list[Any] = []
    try:
        for item in value:
            items.append(reshape(item) if isinstance(item, Mapping) else item)
    except FieldError as error:
        raise error.under(len(items)) from None
    return items
