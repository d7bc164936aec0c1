"""Checks an install without extras: it has three dependencies, does its job, and names a missing extra."""

import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path

import dra_core
from dra_core import testing

assert Path(dra_core.__file__).is_relative_to(sys.prefix)
assert resources.files("dra_core").joinpath("py.typed").is_file()
installed = {each.name.lower().replace("_", "-") for each in metadata.distributions()}
assert installed - {"pip", "setuptools", "typing-extensions"} == {"dra-core", "attrs", "cattrs", "sortedcontainers"}

cluster = dra_core.Cluster()
cluster.create(testing.template("one-gpu"))
cluster.create(testing.pod("trainer", templates={"gpu": "one-gpu"}))
cluster.settle()
assert cluster.schedule("trainer", "node-1")
name = dra_core.claim_name(cluster.get("Pod", "trainer"), "gpu")
assert cluster.get("ResourceClaim", name).status.reserved_for[0].name == "trainer"

command = [Path(sys.prefix, "bin", "dra-core"), "plan", "-"]
refusal = subprocess.run(command, input="apiVersion: v1\nkind: Pod\n", capture_output=True, text=True)
assert refusal.returncode == 2 and "extra" in refusal.stderr, refusal
print(f"dra-core {metadata.version('dra-core')} works with its three dependencies")
