"""`dra-core drop` and `dra-core gates`."""

import json

from dra_core import load_manifests
from tests.support.command import GENERATED, manifest, pod_spec, run

POD = manifest("Pod", "p", pod_spec(GENERATED))


def test_a_dropped_field_is_named_with_its_gate_and_fails_the_run():
    ran = run("drop", "--kubernetes", "1.32", POD)
    assert ran.status == 1
    assert "Pod default/p spec.resourceClaims DynamicResourceAllocation" in ran.words
    assert run("drop", "--kubernetes", "1.34", POD)[:2] == (0, "Kubernetes 1.34 drops nothing from 1 object.\n")


def test_yaml_output_is_the_manifests_that_are_left():
    ran = run("drop", "--kubernetes", "1.32", "-o", "yaml", POD)
    assert load_manifests(ran.out) == load_manifests(json.dumps(manifest("Pod", "p", pod_spec())))
    assert ran.status == 1 and "spec.resourceClaims" in ran.err


def test_an_update_keeps_what_the_old_object_uses(tmp_path):
    (tmp_path / "old.json").write_text(json.dumps(manifest("Pod", "p", pod_spec(GENERATED), namespace="default")))
    other = manifest("Pod", "other", pod_spec(GENERATED))
    ran = run("drop", "--kubernetes", "1.32", "--old", tmp_path / "old.json", "-o", "json", POD, other)
    assert [each["name"] for each in ran.json["dropped"]] == ["other"]


def test_gates_are_listed_with_their_stage_and_state():
    ran = run("gates", "--kubernetes", "1.34", "--feature-gates", "DRAExtendedResource=true")
    assert "DRAExtendedResource alpha on (changed)" in ran.words
    listed = {gate["name"]: gate for gate in run("gates", "--kubernetes", "1.32", "-o", "json").json["gates"]}
    assert (listed["DynamicResourceAllocation"]["enabled"], "DRAExtendedResource" in listed) == (False, False)


def test_unknown_gates_and_newer_releases_are_warnings_but_a_bad_value_is_an_error():
    ran = run("gates", "--kubernetes", "1.99", "--feature-gates", "DRAAdminAcces=true", "--feature-gates", "Foo=true")
    assert ran.status == 0
    assert "did you mean DRAAdminAccess?" in ran.err and "newer than" in ran.err
    assert run("gates", "--feature-gates", "DRAAdminAccess=maybe").status == 2


def test_an_object_that_has_no_name_yet_is_shown_by_its_prefix():
    unnamed = POD | {"metadata": {"generateName": "train-"}}
    assert "Pod default/train-* spec.resourceClaims" in run("drop", "--kubernetes", "1.32", unnamed).words
    assert "Pod default/train-*: spec" in run("drop", "--kubernetes", "1.32", "-o", "yaml", unnamed).err
    assert repr(load_manifests(json.dumps(unnamed))[0]) == "<Pod default/train-*>"
