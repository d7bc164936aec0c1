"""`dra-core serve` as a process."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import count
from threading import Timer

import pytest

from dra_core import Cluster
from dra_core.stores import SqliteStore
from tests.server.conformance.objects import CLAIMS, GPU_QUOTA, MAPS, PODS, claim, manifest, pod, quota, template
from tests.support.command import run
from tests.support.running import Running, eventually


@contextmanager
def serving(kubeconfig, *args):
    command = [sys.executable, "-m", "dra_core.cli", "serve", "--kubeconfig-out", kubeconfig, *args]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("serving Kubernetes"), process.stderr.read()
            yield process
        finally:
            process.kill()


def test_sigterm_amid_writes_loses_nothing_acknowledged(tmp_path, reach):
    config, db, file = tmp_path / "config", tmp_path / "db", tmp_path / "claim.json"
    file.write_text(json.dumps(claim("c", namespace="team")))
    with serving(config, "--db", db, file) as process:
        case, acknowledged = reach(config), set()
        case.watch(MAPS)
        with suppress(OSError, HTTPException):
            for number in count():
                acknowledged.add(case.create(manifest(MAPS, f"m{number}"))["metadata"]["name"])
                if number == 5:
                    Timer(0.05, process.terminate).start()
        assert (process.wait(30), process.stderr.read(), config.exists()) == (0, "", False)
    with serving(config, "--db", db, file):
        listed = reach(config).request
        assert {each["metadata"]["name"] for each in listed("GET", case.path(MAPS)).body["items"]} >= acknowledged
        assert len(listed("GET", f"{CLAIMS.root}/resourceclaims").body["items"]) == 1


def test_dra_core_run_makes_the_claims_of_a_served_cluster(tmp_path, reach):
    config = tmp_path / "config"
    with serving(config, "--kubernetes", "1.34", "--no-claim-controller"):
        case = reach(config)
        case.create(template())
        case.create(pod("early", "t"))
        assert case.items(CLAIMS) == []
        with Running(tmp_path / "log", "--kubeconfig", config) as controller:
            controller.ready()
            case.create(pod("late", "t"))
            assert case.generated("early") != case.generated("late")
            case.patch(PODS, "early/status", {"status": {"phase": "Succeeded"}})
            eventually(lambda: len(case.items(CLAIMS)) == 1)
            assert controller.terminate() == 0


def test_a_refused_manifest_is_named_and_nothing_is_written(tmp_path):
    config, db = tmp_path / "config", tmp_path / "db"
    ran = run("serve", "--kubeconfig-out", config, "--db", db, claim("big", 2), quota("q", {GPU_QUOTA: "1"}))
    assert (ran.status, config.exists()) == (2, False)
    assert "ResourceClaim default/big is refused" in ran.err
    with SqliteStore(db) as store:
        assert Cluster(store).dump() == []


@pytest.mark.parametrize("option", [("--port", "65536"), ("--kubernetes", "newest")])
def test_a_bad_option_is_refused(tmp_path, option):
    ran = run("serve", "--kubeconfig-out", tmp_path / "config", *option)
    assert ran.status == 2
    assert option[1] in ran.err
