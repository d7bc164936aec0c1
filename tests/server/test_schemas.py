"""A field that a schema lacks is dropped from writes, so no real one may be missing."""

import pytest

from dra_core import Cluster, FeatureGates
from dra_core.server.columns import age
from dra_core.server.resources import served
from dra_core.server.schemas import OPEN, schema_of
from tests.server.conformance.case import BIN
from tests.server.conformance.objects import Kind, definition
from tests.support.live import require


def missing(ours, real, schemas, path):
    if reference := real.get("$ref") or real.get("allOf", [{}])[0].get("$ref"):
        real = schemas[reference.rpartition("/")[2]]
    if "items" in ours:
        yield from missing(ours["items"], real["items"], schemas, path)
    for name, inner in real.get("properties", {}).items():
        if name in ours.get("properties", {}):
            yield from missing(ours["properties"][name], inner, schemas, f"{path}.{name}")
        elif not ours.get(OPEN):
            yield f"{path}.{name}"


def test_every_field_of_the_real_server_is_known(control_plane):
    compared, lacking = 0, []
    documents = {}
    for resource in served(Cluster(gates=FeatureGates.for_version("1.34"))):
        if resource.root not in documents:
            documents[resource.root] = control_plane.request("GET", f"/openapi/v3/{resource.root}")
        code, document = documents[resource.root]
        schemas = document["components"]["schemas"] if code == 200 else {}
        for name, real in schemas.items():
            if name.endswith(f".{resource.api_version.rpartition('/')[2]}.{resource.info.kind}"):
                compared += 1
                lacking += missing(schema_of(resource), real, schemas, resource.kind)
    assert compared > 30
    assert lacking == []


@pytest.mark.live
def test_kubectl_explains_built_in_and_custom_kinds(case):
    require(BIN.exists(), f"kubectl in {BIN}")
    widgets = Kind("example.com/v1", "Widget", "widgets")
    crd = definition(widgets)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] = {"size": {"type": "integer"}}
    case.create(crd)
    assert "count\t<integer>" in case.kubectl("explain", "resourceclaim.spec.devices.requests.exactly")
    assert "size\t<integer>" in case.kubectl("explain", "widgets")


def test_an_age_is_spelt_as_kubectl_spells_it():
    wanted = {-5: "<invalid>", -1: "0s", 119: "119s", 120: "2m", 330: "5m30s", 7230: "120m", 11100: "3h5m"}
    wanted |= {47 * 3600: "47h", 76 * 3600: "3d4h", 400 * 86400: "400d", 731 * 86400: "2y1d"}
    assert {seconds: age(seconds) for seconds in wanted} == wanted
