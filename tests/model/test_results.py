"""What decisions return is plain data: it compares, hashes and survives pickle."""

import pickle
from typing import get_args

import pytest

import dra_core
from dra_core import Dropped, FeatureGates, Key, Quantity, QuotaLine, QuotaVerdict
from dra_core.pods import RESET_RULES, ResetRule
from tests.support.manifests import GATES, claim, pod, quota, settled, template

TEMPLATE = "ResourceClaimTemplate"


def assert_is_value(result, expected):
    copy = pickle.loads(pickle.dumps(result))
    assert result == copy == expected
    assert hash(result) == hash(copy)


def test_a_verdict():
    verdict = dra_core.check_quota(claim(), settled(quota(claims=2)).view, GATES)
    line = QuotaLine("q", "count/resourceclaims.resource.k8s.io", Quantity(1), Quantity(0), Quantity(2))
    assert_is_value(verdict, QuotaVerdict((line,)))


def test_a_dropped_field():
    result = dra_core.drop_disabled_fields(pod(claims={"a": "c"}), FeatureGates.for_version("1.33"))
    assert_is_value(result.dropped, (Dropped("spec.resourceClaims", "DynamicResourceAllocation"),))


def test_a_plan():
    waiting = pod("p", {"a": "t", "b": "absent"}, namespace="default", uid="u")
    plan = dra_core.reconcile(waiting, dra_core.Snapshot([template()]), GATES)
    copy = pickle.loads(pickle.dumps(plan))
    assert (copy, hash(copy)) == (plan, hash(plan))
    assert copy != dra_core.Plan(plan.actions) and copy != dra_core.Plan(blocked=plan.blocked)
    (create,), (blocked,) = copy.actions, copy.blocked
    assert (type(create), create.entry, create.template) == (dra_core.Create, "a", (TEMPLATE, "default", "t"))
    assert (create.object.metadata.generate_name, create.object.metadata.controller.uid) == ("p-a-", "u")
    assert (blocked.entry, blocked.awaits) == ("b", (TEMPLATE, "default", "absent"))


def test_a_reset_rule():
    assert_is_value(RESET_RULES["create"], ResetRule(("status",)))


def test_a_key():
    key = dra_core.from_manifest(pod()).key
    assert_is_value(key, ("Pod", "default", "p"))
    assert tuple(map(type, key)) == get_args(Key)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.0, "1"),
        (-0.0, "0"),
        (1e-5, "0.00001"),
        (-1.5e-7, "-1.5e-7"),
        (1e16, "10000000000000000"),
        (1e21, "1e+21"),
        (2**63 - 1, "9223372036854775807"),
        (2**63, "9223372036854776000"),
        ('\\" 1.0 <', r'"\\\" 1.0 \u003c"'),
    ],
)
def test_parameters_are_spelled_as_the_server_spells_them(value, text):
    request = dra_core.Request("POST", "/", body={"parameters": {"b": value, "a": True}})
    assert request.encoded().decode() == f'{{"parameters":{{"a":true,"b":{text}}}}}'
