"""The forms that a client can ask for in `Accept`: whole objects, their metadata alone, or a table."""

from collections.abc import Callable, Iterable
from datetime import datetime

import attrs

from dra_core.errors import BadRequest
from dra_core.model.meta import Object
from dra_core.server.columns import columns_of
from dra_core.server.resources import Resource
from dra_core.server.status import Json, refusal

_JSON_RANGES = ("application/json", "application/*", "*/*")


@attrs.frozen
class Form:
    """Whole objects."""

    def one(self, resource: Resource, obj: Object) -> Json:
        return resource.to_wire(obj)

    def many(self, resource: Resource, objects: Iterable[Object], metadata: Json) -> Json:
        head = self.empty(resource, metadata)
        return head | {"kind": self.list_kind(resource), "items": [self.one(resource, obj) for obj in objects]}

    def empty(self, resource: Resource, metadata: Json) -> Json:
        """What a bookmark carries."""
        return {"kind": resource.info.kind, "apiVersion": resource.api_version, "metadata": metadata}

    def list_kind(self, resource: Resource) -> str:
        return resource.list_kind


@attrs.frozen
class Metadata(Form):
    """What the garbage collector and controller-runtime's metadata caches ask for."""

    version: str

    def one(self, resource: Resource, obj: Object) -> Json:
        return self.empty(resource, resource.to_wire(obj)["metadata"])

    def empty(self, resource: Resource, metadata: Json) -> Json:
        return {"kind": "PartialObjectMetadata", "apiVersion": f"meta.k8s.io/{self.version}", "metadata": metadata}

    def list_kind(self, resource: Resource) -> str:
        return "PartialObjectMetadataList"


@attrs.frozen
class Table(Form):
    """What `kubectl get` prints. `row_form` is the form of the object that comes with each row, if one does."""

    version: str
    row_form: Form | None
    clock: Callable[[], datetime]

    def one(self, resource: Resource, obj: Object) -> Json:
        return self.many(resource, [obj], {"resourceVersion": obj.metadata.resource_version})

    def many(self, resource: Resource, objects: Iterable[Object], metadata: Json) -> Json:
        columns, now, form = columns_of(resource), self.clock().timestamp(), self.row_form
        rows = [
            {"cells": [column.cell(obj, now) for column in columns], "object": form and form.one(resource, obj)}
            for obj in objects
        ]
        return self.empty(resource, metadata) | {"columnDefinitions": [each.heading for each in columns], "rows": rows}

    def empty(self, resource: Resource, metadata: Json) -> Json:
        return {"kind": "Table", "apiVersion": f"meta.k8s.io/{self.version}", "metadata": metadata}


def negotiate(accept: str, include: str, clock: Callable[[], datetime]) -> Form:
    """The first form in `accept` that is served. `include` is the query's `includeObject`."""
    for option in (accept or "*/*").split(","):
        media_type, *pairs = (part.strip() for part in option.split(";"))
        parameters = dict(pair.partition("=")[::2] for pair in pairs)
        wanted, version = parameters.get("as"), parameters.get("v", "")
        if media_type.lower() not in _JSON_RANGES or (wanted and version not in ("v1", "v1beta1")):
            continue
        if wanted is None:
            return Form()
        if wanted in ("PartialObjectMetadata", "PartialObjectMetadataList"):
            return Metadata(version)
        if wanted == "Table":
            row_forms = {"": Metadata(version), "Metadata": Metadata(version), "Object": Form(), "None": None}
            if include not in row_forms:
                raise BadRequest(f"includeObject: expected Metadata, Object or None, got {include[:60]!r}")
            return Table(version, row_forms[include], clock)
    raise refusal(406, f"only application/json is served, and the request accepts {accept[:200]}")
