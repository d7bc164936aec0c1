"""Definitions and custom resources get the answers that Kubernetes 1.34.3 gave."""

import json
import sys

import pytest

import dra_core
from dra_core.core.admission.custom.definition import DefinitionStrategy, unmodelled
from dra_core.core.admission.custom.formats import compiled
from dra_core.core.admission.custom.reading import read_definition
from dra_core.core.admission.custom.resource import custom_strategy
from dra_core.errors import NotServed
from tests.custom import inputs
from tests.custom.record import ANSWERS, answer

pytest.importorskip("re2")

RECORDED = json.loads(ANSWERS.read_text())
GATES = dra_core.FeatureGates.for_version("1.34")
# Where the server quotes its own regular expressions, Go values or links, we use other words.
OWN_WORDS = ("DNS-1035", "name part must", '[{"Name"', "https://", "parsing regexp", "storage migration")


def admit(strategy, manifest, old=None, subresource=None, others=()):
    new = dra_core.from_manifest(manifest)
    if old:
        new = dra_core.from_manifest(manifest | {"metadata": manifest["metadata"] | {"generation": 1}})
    new = strategy.reset(strategy.default(new, old, GATES), old, subresource, GATES)
    new = strategy.derive(new, old, subresource, GATES)
    if causes := list(strategy.validate(new, old, subresource, dra_core.Snapshot(others), GATES)):
        raise dra_core.Invalid.of(new.kind, new.metadata.name, causes)
    return new


def check(recorded, *write):
    try:
        ours = answer(200, dra_core.to_manifest(admit(*write)))
    except dra_core.ApiError as error:
        ours = answer(error.code, error.to_status())
    for theirs, cause in zip(recorded.get("causes", ()), ours.get("causes", ()), strict=False):
        if any(words in theirs[2] for words in OWN_WORDS):
            cause[2] = theirs[2]
    assert ours == recorded


def defined(manifest):
    return admit(DefinitionStrategy(), manifest)


def cases(section, given):
    return pytest.mark.parametrize(("given", "recorded"), list(zip(given, RECORDED[section], strict=True)))


@pytest.fixture(scope="module")
def strategies():
    return {"Widget": custom_strategy(defined(inputs.WIDGETS)), "Gadget": custom_strategy(defined(inputs.GADGETS))}


@cases("definitions", inputs.DEFINITIONS)
def test_definition(given, recorded):
    check(recorded, DefinitionStrategy(), given)


@cases("redefinitions", inputs.REDEFINITIONS)
def test_redefinition(given, recorded):
    check(recorded, DefinitionStrategy(), given, defined(inputs.definition()))


@cases("creates", inputs.CREATES)
def test_create(given, recorded, strategies):
    check(recorded, strategies[given[0]], inputs.custom(*given))


@cases("updates", inputs.UPDATES)
def test_update(given, recorded, strategies):
    kind, old, new, subresource = given
    stored = dra_core.from_manifest(inputs.custom(kind, old | {"metadata": {"generation": 1}}))
    check(recorded, strategies[kind], inputs.custom(kind, new), stored, subresource)


def test_each_version_has_its_own_rules():
    versions = [inputs.version(), inputs.version("v2", inputs.struct()), inputs.version("v3", served=False)]
    strategy = custom_strategy(defined(inputs.definition(versions=versions)))
    v1, v2, v3 = (inputs.custom("Thing", {"apiVersion": f"{inputs.GROUP}/v{n}", "a": 1}) for n in (1, 2, 3))
    assert (admit(strategy, v1).extra, admit(strategy, v2).extra) == ({"a": 1}, {})
    with pytest.raises(NotServed, match="served versions: v1, v2"):
        admit(strategy, v3)


def test_a_kind_has_one_definition():
    second = inputs.with_names(plural="others") | {"metadata": {"name": f"others.{inputs.GROUP}"}}
    with pytest.raises(dra_core.Invalid, match="already in use by things"):
        admit(DefinitionStrategy(), second, others=[defined(inputs.definition())])


@pytest.mark.parametrize("spec", [None, 1, {"names": []}, inputs.with_field({"type": "array"})["spec"]])
def test_a_definition_that_was_never_validated_defines_nothing(spec):
    crd = dra_core.from_manifest(inputs.definition() | {"spec": spec})
    assert read_definition(crd) is None
    assert "defines no kind" in unmodelled(crd)[0]


def test_what_is_not_modelled_is_listed():
    assert unmodelled(defined(inputs.definition())) == []
    crd = inputs.with_field(inputs.TEXT | {"format": "isbn", "x-kubernetes-validations": [{"rule": "self != ''"}]})
    webhook = {"clientConfig": {"url": "https://example.com"}, "conversionReviewVersions": ["v1"]}
    crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
    rules, formats, conversion = unmodelled(defined(crd))
    assert "x-kubernetes-validations" in rules and "isbn" in formats and "webhook" in conversion


def test_patterns_are_listed_without_the_extra(monkeypatch, request):
    monkeypatch.setitem(sys.modules, "re2", None)
    compiled.cache_clear()
    request.addfinalizer(compiled.cache_clear)
    [gap] = unmodelled(defined(inputs.with_field(inputs.TEXT | {"pattern": "a"})))
    assert "dra-core[api]" in gap
